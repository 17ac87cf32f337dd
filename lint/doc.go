// Package lint finds the mistakes in a robots.txt, says what crawlers will do
// about each, and corrects those that leave no doubt. docs/lint.md lists the checks.
//
// It reads the file with the same scanner and matcher as package robots, so it
// reports what that package does.
package lint

// A map of the source:
//
//	lint.go       Check, Finding and Severity
//	checks.go     the table of checks, and how they are run
//	document.go   the file as the checks see it: lines, groups and parsed rules
//	crawlers.go   classes of crawlers that obey the same rules
//	fix.go        Fix, which applies fixes in rounds
//	effect.go     the review of each fix: is it safe, in need of review, or harmful?
//	trial.go      the comparison of verdicts before and after a fix
//
// Each of the other files holds the checks on one subject, with their codes and
// their rows of the table. To add a check, add a row and a function to one of them,
// and run "go test ./lint -update" to rewrite the table in docs/lint.md.
