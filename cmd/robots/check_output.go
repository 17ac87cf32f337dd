package main

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/robots/robots/internal/printable"
)

// A checkWriter is one run of check. It writes each row as it comes.
type checkWriter struct {
	*app
	out         format
	onlyBlocked bool
	agents      []checkedAgent

	rows, blocked, unreachable int

	table   table
	noted   map[string]bool
	waiting []checkRow // room for the rows of one batch of a live check
}

func (w *checkWriter) write(r *checkRow) {
	if w.rows == 0 && w.out.csv {
		w.writeCSV("agent", "url", "allowed", "verdict", "line", "rule", "reason", "clean")
	}
	w.rows++
	switch r.verdict {
	case blocked:
		w.blocked++
	case unreachable:
		w.unreachable++
	case allowed:
	}
	switch d := &r.decision; {
	case w.onlyBlocked && r.verdict != blocked:
	case w.out.json:
		w.newObject().
			text("agent", r.agent.name).text("url", r.url).literal("allowed", strconv.FormatBool(d.Allowed)).text("verdict", string(r.verdict)).
			int("line", d.Line).text("rule", d.Rule.String()).text("reason", r.reason()).text("group", d.Agent).
			text("dialect", r.agent.dialect.String()).optional("clean", r.clean).optional("caveat", r.agent.caveat).
			writeTo(w.stdout)
	case w.out.csv:
		w.writeCSV(r.agent.name, r.url, strconv.FormatBool(d.Allowed), string(r.verdict), strconv.Itoa(d.Line), d.Rule.String(), r.reason(), r.clean)
	default:
		w.addToTable(r)
	}
}

func (r *checkRow) reason() string {
	if r.remark != "" {
		return r.remark
	}
	return r.decision.Reason.String()
}

// finish sets the exit status. If the job is complete, it ends with a count on standard
// error. Otherwise a count would look like a result.
func (w *checkWriter) finish(isComplete bool) {
	w.startTable()
	urls := w.rows / len(w.agents)
	summary := fmt.Sprintf("checked %s: %d allowed, %d blocked", forCrawlers(urls, len(w.agents)), w.rows-w.blocked-w.unreachable, w.blocked)
	if w.unreachable > 0 {
		w.raiseStatus(failed)
		summary += fmt.Sprintf(", %d unreachable", w.unreachable)
	} else if w.blocked > 0 {
		w.raiseStatus(found)
	}
	if w.stdout.Flush() == nil && isComplete && urls > 0 {
		w.note(summary)
	}
}

// measuredRows is how many rows decide the widths of the table's columns. A wider cell
// in a later row pushes the rest of that row to the right.
const measuredRows = 1000

// A tableRow has cells that are safe to print. The last is the URL after Clean-param.
type tableRow [6]string

// A table is the state of the text output.
type table struct {
	first    []tableRow // the rows that wait to be measured
	widths   []int      // nil until then
	hasClean bool       // the last column has a title
}

func (w *checkWriter) addToTable(r *checkRow) {
	line, cause := "-", ""
	if r.decision.Line > 0 {
		line = strconv.Itoa(r.decision.Line)
	}
	if r.remark != "" {
		cause = "(" + printable.String(r.remark) + ")"
	} else {
		cause = causeOf(r.decision)
	}
	row := tableRow{
		w.paint(verdictColours[r.verdict], string(r.verdict)), r.agent.label,
		w.readable(printable.String(r.url)), line, w.readable(cause), w.readable(printable.String(r.clean)),
	}
	t := &w.table
	if t.widths == nil {
		t.first, t.hasClean = append(t.first, row), t.hasClean || r.clean != ""
		if len(t.first) == measuredRows {
			w.startTable()
		}
		return
	}
	if r.clean != "" && !t.hasClean {
		row[5] = "after Clean-param: " + row[5]
	}
	w.writeTableRow(&row)
}

// startTable measures and writes the rows that are waiting, if there are any.
func (w *checkWriter) startTable() {
	t := &w.table
	if len(t.first) == 0 {
		return
	}
	header := tableRow{"VERDICT", "AGENT", "URL", "LINE", "RULE"}
	if t.hasClean {
		header[5] = "AFTER CLEAN-PARAM"
	}
	rows := append([]tableRow{header}, t.first...)
	t.first, t.widths = nil, make([]int, len(header))
	widest := min(72, cmp.Or(w.width/2, 72)) // a longer cell does not widen its column
	for _, row := range rows {
		for i, cell := range row {
			if n := columns(cell); n <= widest {
				t.widths[i] = max(t.widths[i], n)
			}
		}
	}
	for _, row := range rows {
		w.writeTableRow(&row)
	}
}

func (w *checkWriter) writeTableRow(row *tableRow) {
	last := len(row) - 1
	if row[last] == "" {
		last--
	}
	line := w.stdout.AvailableBuffer()
	for i, cell := range row[:last] {
		line = append(append(line, cell...), strings.Repeat(" ", max(w.table.widths[i]-columns(cell), 0)+2)...)
	}
	line = append(line, row[last]...)
	if w.width > 0 {
		w.writeLine("%s", line)
		return
	}
	_, _ = w.stdout.Write(append(line, '\n'))
}
