package pathsearch

// What each step costs. One unit is very roughly a nanosecond. Work is counted
// and not timed, so that results are the same on every machine.
const (
	// Compiling includes the first queries, which the matcher answers by a scan.
	costCompileRule = 2000
	costCompileByte = 40

	costKeep     = 500 // putting a rule or a layout in an index, or looking it up there
	costStep     = 15  // extending a layout by one byte, or passing a rule in a headIndex
	costCopyByte = 2   // copying one byte of a glob

	// A query also costs the steps that the matcher counts for it.
	costQuery     = 100
	costQueryByte = 10
)

// A Budget limits the work of any number of searches.
type Budget struct {
	// Left is the work that may still be done, in units of about a nanosecond.
	Left int

	// Unsure is set when a search could not decide although there was work left.
	// That takes rules that use every possible filler, a path near the length
	// limit, a query that passes the matcher's own work limit, or a rule with
	// dot segments that resolve to a blocked path.
	Unsure bool
}

// NewBudget returns a Budget for the given amount of work.
func NewBudget(work int) *Budget { return &Budget{Left: work} }

// Spend charges for work, and reports whether any budget is left.
func (b *Budget) Spend(work int) bool {
	b.Left = max(b.Left-work, 0)
	return !b.Exhausted()
}

// Exhausted reports whether the budget is used up.
func (b *Budget) Exhausted() bool { return b.Left <= 0 }

// Incomplete reports whether any search on this budget may have missed a path.
func (b *Budget) Incomplete() bool { return b.Exhausted() || b.Unsure }
