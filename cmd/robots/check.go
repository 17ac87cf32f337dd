package main

import (
	"context"
	"errors"
	"flag"
	"iter"
	"strconv"

	"github.com/robots/robots"
	"github.com/robots/robots/fetch"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/inspect"
	"github.com/robots/robots/internal/origin"
	"github.com/robots/robots/internal/printable"
)

const checkHelp = `Usage: robots check [-agent NAME]... [-file ROBOTS] [URL...]

Tells whether robots.txt allows each URL, and by which line. Without -file it
downloads each site's robots.txt. Without URLs it reads them from standard input.

Examples:
  robots check -file robots.txt -agent Googlebot -agent YandexBot /cart /news
  robots check -agent Googlebot https://example.com/page
  robots check -agent Googlebot -csv < urls.txt > verdicts.csv
`

// A checkRow is the verdict on one URL for one agent.
type checkRow struct {
	Agent   string         `json:"agent"`
	URL     string         `json:"url"`
	Allowed bool           `json:"allowed"`
	Verdict verdict        `json:"verdict"`
	Line    int            `json:"line"`
	Rule    string         `json:"rule"`
	Reason  string         `json:"reason"`
	Group   string         `json:"group"`
	Dialect robots.Dialect `json:"dialect"`

	grounds string
}

// A reader is a crawler and the dialect in which it reads.
type reader struct {
	agent   string
	dialect robots.Dialect
}

func (r reader) decide(f *robots.File, url string) checkRow {
	d := f.For(r.agent).Explain(url)
	return checkRow{r.agent, origin.Redact(url), d.Allowed, verdictOf(d), d.Line, d.Rule.String(), d.Reason.String(), d.Agent, r.dialect, grounds(d)}
}

func (a *app) check(ctx context.Context, args []string) error {
	flags := flag.NewFlagSet("check", flag.ContinueOnError)
	agents, out := agentsFlag(flags, "*"), formatFlags(flags, true)
	var file *string
	flags.Func("file", "use this `ROBOTS` file for every URL; - is standard input", func(s string) error {
		file = &s
		return nil
	})
	var dialect *robots.Dialect
	flags.Func("dialect", "read the file as `NAME` does: rfc9309, google or yandex (default: by agent)", func(s string) error {
		dialect = new(robots.Dialect)
		return dialect.UnmarshalText([]byte(s))
	})
	args, err := a.parse(flags, args, checkHelp)
	if err != nil {
		return err
	}
	if err := out.check(); err != nil {
		return err
	}
	if len(*agents) == 0 {
		*agents = []string{agent.Star}
	}
	var readers []reader
	for _, name := range *agents {
		r := reader{name, robots.DialectFor(name)}
		if dialect != nil {
			r.dialect = *dialect
		}
		readers = append(readers, r)
	}

	var rows iter.Seq[[]checkRow]
	if file != nil {
		rows, err = a.checkFile(ctx, *file, readers, args)
	} else {
		rows, err = a.checkLive(ctx, readers, args)
	}
	if err == nil {
		a.writeCheck(rows, out)
	}
	return err
}

func (a *app) checkFile(ctx context.Context, source string, readers []reader, args []string) (iter.Seq[[]checkRow], error) {
	if source == "-" && len(args) == 0 {
		return nil, errors.New("with -file -, the URLs must be arguments")
	}
	src, err := a.readSource(ctx, source)
	if err != nil {
		return nil, err
	}
	files := make(map[robots.Dialect]*robots.File)
	for _, r := range readers {
		if files[r.dialect] == nil {
			if files[r.dialect], err = parseSource(source, src, r.dialect); err != nil {
				return nil, err
			}
		}
	}
	urls, err := a.readURLs(args, true)
	return func(yield func([]checkRow) bool) {
		for _, url := range urls {
			var rows []checkRow
			for _, r := range readers {
				rows = append(rows, r.decide(files[r.dialect], url))
			}
			if !yield(rows) {
				return
			}
		}
	}, err
}

func (a *app) checkLive(ctx context.Context, readers []reader, args []string) (iter.Seq[[]checkRow], error) {
	urls, err := a.readURLs(args, false)
	if err != nil {
		return nil, err
	}
	clients, err := inspect.NewClients(fetch.Config{})
	if err != nil {
		return nil, err
	}
	pool := inspect.Pool{Workers: 32, PerOrigin: 1, Progress: a.progressOf(len(urls))}
	return inspect.Map(ctx, pool, urls, func(ctx context.Context, i int) (rows []checkRow) {
		for _, r := range readers {
			got, err := clients[r.dialect].Robots(ctx, urls[i])
			if err != nil {
				cause := err.Error()
				if e, ok := errors.AsType[*fetch.UnreachableError](err); ok {
					cause = e.Cause
				}
				rows = append(rows, checkRow{
					Agent: r.agent, URL: origin.Redact(urls[i]), Verdict: unreachable, Reason: cause, Dialect: r.dialect,
					grounds: "(" + printable.String(cause) + ")",
				})
				continue
			}
			row := r.decide(got.File, urls[i])
			if got.Status >= 400 {
				row.Reason = "robots.txt answers " + strconv.Itoa(got.Status)
				row.grounds = "(" + row.Reason + ")"
			}
			rows = append(rows, row)
		}
		return rows
	}), nil
}

func (a *app) writeCheck(all iter.Seq[[]checkRow], out *format) {
	if out.csv {
		a.writeCSV("agent", "url", "allowed", "verdict", "line", "rule", "reason")
	}
	table := [][]string{{"VERDICT", "AGENT", "URL", "LINE", "RULE"}}
	for rows := range all {
		for _, r := range rows {
			a.raiseStatus(map[verdict]status{blocked: found, unreachable: failed}[r.Verdict])
			line := strconv.Itoa(r.Line)
			switch {
			case out.json:
				a.clearProgress()
				writeJSON(a, r)
			case out.csv:
				a.clearProgress()
				a.writeCSV(r.Agent, r.URL, strconv.FormatBool(r.Allowed), string(r.Verdict), line, r.Rule, r.Reason)
			default:
				if r.Line == 0 {
					line = "-"
				}
				table = append(table, []string{string(r.Verdict), printable.String(agent.Name(r.Agent)), printable.String(r.URL), line, r.grounds})
			}
		}
	}
	if a.clearProgress(); len(table) > 1 {
		a.writeTable(table)
	}
}
