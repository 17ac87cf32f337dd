// Package bench measures robots beside github.com/temoto/robotstxt, and on
// hostile files. It is a module of its own so that users of robots inherit
// nothing from it. From the repository's root:
//
//	go -C bench test -bench .
//
// docs/performance.md explains the figures.
package bench
