package main

import (
	"context"
	"fmt"
	"iter"
	"strconv"

	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/origin"
	"github.com/robots/robots/internal/printable"
)

// writeCheck writes the rows of each URL, sets the exit status, and ends with a
// count on standard error.
func (a *app) writeCheck(ctx context.Context, results iter.Seq[[]checkRow], out *format, onlyBlocked bool) {
	if out.csv {
		a.writeCSV("agent", "url", "allowed", "verdict", "line", "rule", "reason", "clean")
	}
	var table checkTable
	tally := checkTally{verdicts: make(map[verdict]int)}
	reportedSites := make(map[string]bool)
	for rows := range results {
		tally.add(rows)
		for _, r := range rows {
			switch {
			case onlyBlocked && r.Verdict == unreachable:
				// The row is left out, but it must not pass for an allowed one.
				site, _ := origin.Of(r.URL)
				if !reportedSites[site] {
					reportedSites[site] = true
					a.note(site + "/robots.txt is unreachable: " + r.Reason)
				}
			case onlyBlocked && r.Verdict == allowed:
			case out.json:
				a.clearProgress()
				writeJSON(a, r)
			case out.csv:
				a.clearProgress()
				a.writeCSV(r.Agent, r.URL, strconv.FormatBool(r.Allowed), string(r.Verdict), strconv.Itoa(r.Line), r.Rule, r.Reason, r.Clean)
			default:
				table.add(r)
			}
		}
	}
	a.clearProgress()
	if len(table.rows) > 0 {
		a.writeTable(table.withHeader())
	}
	a.raiseStatus(tally.status())
	// After an interrupt or a failed write, a count would look like a result.
	if a.stdout.Flush() == nil && ctx.Err() == nil && tally.urls > 0 {
		a.note(tally.String())
	}
}

// A checkTable holds the rows for text output, which must all be known to align them.
type checkTable struct {
	rows     [][]string
	hasClean bool
}

func (t *checkTable) add(r checkRow) {
	line := "-"
	if r.Line > 0 {
		line = strconv.Itoa(r.Line)
	}
	cells := []string{string(r.Verdict), printable.String(agent.Name(r.Agent)), printable.String(r.URL), line, r.cause}
	if r.Clean != "" {
		t.hasClean = true
		cells = append(cells, printable.String(r.Clean))
	}
	t.rows = append(t.rows, cells)
}

func (t *checkTable) withHeader() [][]string {
	header := []string{"VERDICT", "AGENT", "URL", "LINE", "RULE"}
	if t.hasClean {
		header = append(header, "AFTER CLEAN-PARAM")
	}
	return append([][]string{header}, t.rows...)
}

// A checkTally counts the verdicts of a run.
type checkTally struct {
	urls, agents int
	verdicts     map[verdict]int
}

// add counts the rows of one URL.
func (t *checkTally) add(rows []checkRow) {
	t.urls++
	t.agents = len(rows)
	for _, r := range rows {
		t.verdicts[r.Verdict]++
	}
}

func (t *checkTally) status() exitStatus {
	switch {
	case t.verdicts[unreachable] > 0:
		return failed
	case t.verdicts[blocked] > 0:
		return found
	}
	return clean
}

// String returns a line such as "checked 3 URLs: 2 allowed, 1 blocked".
func (t *checkTally) String() string {
	text := "checked " + counted(t.urls, "URL")
	if t.agents > 1 {
		text += " for " + counted(t.agents, "crawler")
	}
	text += fmt.Sprintf(": %d allowed, %d blocked", t.verdicts[allowed], t.verdicts[blocked])
	if n := t.verdicts[unreachable]; n > 0 {
		text += fmt.Sprintf(", %d unreachable", n)
	}
	return text
}
