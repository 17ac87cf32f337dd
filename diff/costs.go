package diff

// workLimit is the work that one comparison may do, which takes a few seconds.
// It and the costs are in the units of pathsearch.Budget, about a nanosecond.
const workLimit = 2e9

// What each step outside the path search costs.
const (
	// Each change is charged for, which limits the size of a Result.
	costChange     = 10_000
	costChangeByte = 20

	costSkipRecord  = 3    // passing over a record while looking for others
	costValue       = 1000 // formatting and sorting one value
	costValueByte   = 20
	costMatchSignal = 200 // matching one signal line's path, or adding one of its answers
)
