package syntax

import "github.com/robots/robots/internal/dialect"

// A Tracker follows the structure of a file from line to line. Every [Scanner]
// has one, so the parser, the linter and the editor agree on that structure.
//
// A group is a list of User-agent lines and the rules after them. Only a rule ends
// the list (RFC 9309, 2.2). An agent block is a part of that list which no record
// of [BlockScope], such as Crawl-delay, interrupts:
//
//	User-agent: a     group 0, block 0
//	Crawl-delay: 5    for block 0, so for a only
//	User-agent: b     group 0, block 1
//	Disallow: /x      for group 0, so for a and b
//	User-agent: c     group 2, block 2
//
// User-agent lines are counted from 0, and a group or a block has the number of
// its first User-agent line.
type Tracker struct {
	Agents int32 // the number of User-agent lines so far
	Group  int32 // the current group, or NoGroup
	Block  int32 // the current agent block, or NoGroup

	// InMarkup reports whether a line has started with "<" since the last
	// User-agent line or rule. Junk and Unknown lines are then part of an HTML page.
	// Known records are read all the same.
	InMarkup bool

	groupOpen bool // a User-agent line would join the current group
	blockOpen bool // a User-agent line would join the current block
}

// NoGroup is the group and the block of the lines above the first User-agent line.
const NoGroup = -1

// NewTracker returns a Tracker for the start of a file.
func NewTracker() Tracker { return Tracker{Group: NoGroup, Block: NoGroup} }

// StartsGroup reports whether the latest User-agent line is the first of its group.
func (t *Tracker) StartsGroup() bool { return t.Group == t.Agents-1 }

// StartsBlock reports whether the latest User-agent line is the first of its block.
func (t *Tracker) StartsBlock() bool { return t.Block == t.Agents-1 }

// EndAgentList makes the next User-agent line start a new group.
func (t *Tracker) EndAgentList() { t.groupOpen = false }

// Add advances t past a record of the given kind.
func (t *Tracker) Add(kind Kind) {
	switch {
	case kind.IsRule():
		t.addRule()
	case kind == UserAgent:
		t.addAgent()
	case kind.Spec().Scope == BlockScope:
		t.blockOpen = false
	}
}

func (t *Tracker) addRule() { t.groupOpen, t.InMarkup = false, false }

func (t *Tracker) addAgent() {
	if !t.groupOpen {
		t.Group = t.Agents
	}
	if !t.groupOpen || !t.blockOpen {
		t.Block = t.Agents
	}
	t.Agents++
	t.groupOpen, t.blockOpen, t.InMarkup = true, true, false
}

// addLine advances t past any line. Inside HTML it turns an extension record into
// an Unknown line.
func (t *Tracker) addLine(l *Line, traits *dialect.Traits) {
	switch {
	case l.Kind == Junk || l.Kind == Unknown:
		t.InMarkup = t.InMarkup || l.Text[l.KeyStart] == '<'
	case t.InMarkup && l.Kind.Spec().Extension:
		l.Kind = Unknown
	default:
		t.Add(l.Kind)
	}
	if traits.GapEndsAgents && l.Kind != UserAgent && l.Kind != Junk {
		t.EndAgentList()
	}
}
