// Package rowfilter keeps the rows of a data set that saved robots.txt files allow.
package rowfilter

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/robots/robots/archive"
	"github.com/robots/robots/internal/lru"
	"github.com/robots/robots/usage"
)

// A Filter holds the settings of a job. It is not safe for concurrent use.
type Filter struct {
	Archive     *archive.Archive
	Agents      []string // each must be allowed to fetch a row's URL
	Training    bool     // the row must also pass usage.TrainingRules
	Field       string   // the key of the URL in a JSON row; dots lead into objects
	KeepUnknown bool

	Rejected func(Rejection) // must be set

	// Progress, if set, is called before each read of the input. The read may wait, and
	// whoever writes the input may be waiting for the output, so it should flush that.
	Progress func(Counts)

	urls  urlFinder
	sites lru.Map[string, site]
}

// A Reason says why a row was dropped.
type Reason string

// The reasons.
const (
	Disallowed      = Reason(usage.AgentBlocked)
	CrawlerBlocked  = Reason(usage.CrawlerBlocked)
	TrainingRefused = Reason(usage.TrainingRefused)

	Undecided  Reason = "undecided"  // the URL or the robots.txt is past a limit
	Unknown    Reason = "unknown"    // the site has no usable capture
	Unreadable Reason = "unreadable" // the row gives no URL

	refused Reason = "refused" // the row is kept; see Counts.KeptRefused
)

// Reasons lists the reasons in the order of a report.
var Reasons = []Reason{Disallowed, CrawlerBlocked, TrainingRefused, Undecided, Unknown, Unreadable}

// A Rejection describes a dropped row.
type Rejection struct {
	Row     int    `json:"row"` // the line of the input, from 1
	URL     string `json:"url"`
	Reason  Reason `json:"reason"`
	Crawler string `json:"crawler"`
	Line    int    `json:"line"` // of robots.txt, or 0
	Detail  string `json:"detail,omitempty"`
}

// Counts tells what became of the rows. A blank line is not a row.
type Counts struct {
	Rows, Kept  int
	KeptUnknown int // of those that were kept
	KeptRefused int // of those that were kept: robots.txt was answered with 401, 403 or 451
	Dropped     map[Reason]int
}

// Run copies the rows that may be kept from in, which may be gzipped, to out. After an
// error, out has the rows that were whole.
func (f *Filter) Run(ctx context.Context, in io.Reader, out io.Writer) (Counts, error) {
	counts := Counts{Dropped: make(map[Reason]int)}
	rows, err := newRowReader(readerFunc(func(p []byte) (int, error) {
		if f.Progress != nil {
			f.Progress(counts)
		}
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		return in.Read(p)
	}))
	if err != nil {
		return counts, fmt.Errorf("cannot read the rows: %w", err)
	}

	for number := 1; ; number++ {
		row, err := rows.next()
		var r Rejection
		switch {
		case errors.Is(err, io.EOF):
			return counts, nil
		case errors.Is(err, errLongRow):
			r = unreadable("", err)
		case err != nil:
			return counts, fmt.Errorf("cannot read row %d or any after it: %w", number, err)
		case len(bytes.TrimSpace(row)) == 0:
			continue
		default:
			r = f.judge(row)
		}

		counts.Rows++
		switch {
		case r.Reason == Unknown && f.KeepUnknown:
			counts.KeptUnknown++
		case r.Reason == refused:
			counts.KeptRefused++
		case r.Reason != "":
			counts.Dropped[r.Reason]++
			r.Row = number
			f.Rejected(r)
			continue
		}
		counts.Kept++
		if _, err := out.Write(row); err != nil {
			return counts, err
		}
	}
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }
