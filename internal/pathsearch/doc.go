// Package pathsearch answers questions about all paths at once: whether two sets
// of rules ever disagree, and whether a rule ever decides a path. A "yes" comes
// with a path that shows it. A "no" is a proof, unless [Budget.Incomplete]
// reports true.
//
// The files are:
//
//	budget.go       the limit on work, and what each step costs
//	rules.go        rules compiled for searching
//	layout.go       the few paths that need to be tried, and why they are enough
//	search.go       the search for a path that given rules decide
//	headindex.go    an index of the rules that can share a path with a given one
//	differences.go  do two sets of rules disagree?
//	outcomes.go     does a rule decide any path?
//	overlaps.go     in which combinations can some patterns match?
package pathsearch
