package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"strings"

	"github.com/robots/robots/internal/printable"
	"github.com/robots/robots/lint"
)

const lintHelp = `Usage: robots lint SOURCE...

Finds the mistakes in a robots.txt. A SOURCE is a file, - for standard input, or
a site's URL. Hints alone do not change the exit status.

Examples:
  robots lint public/robots.txt
  robots lint -json https://example.com
`

type lintRow struct {
	File string `json:"file"`
	lint.Finding
}

func (a *app) lint(ctx context.Context, args []string) error {
	flags := flag.NewFlagSet("lint", flag.ContinueOnError)
	out := formatFlags(flags, false)
	sources, err := a.parse(flags, args, lintHelp)
	if err != nil {
		return err
	}
	if len(sources) == 0 {
		return errors.New("lint needs a file, - or a site's URL")
	}
	for _, source := range sources {
		src, err := a.readSource(ctx, source)
		if err != nil {
			a.fail(err)
			continue
		}
		name := sourceName(source)
		for _, f := range lint.Check(src) {
			if f.Severity > lint.Hint {
				a.raiseStatus(found)
			}
			if out.json {
				writeJSON(a, lintRow{name, f})
			} else {
				a.writeFinding(name, f)
			}
		}
	}
	return nil
}

func (a *app) writeFinding(file string, f lint.Finding) {
	fmt.Fprintf(a.stdout, "%s:%d:%d: %s: %s [%s]\n",
		printable.String(file), f.Line, f.Column, a.paint(severityColours[f.Severity], f.Severity.String()), f.Message, f.Code)
	for line := range strings.Lines(strings.ReplaceAll(f.Fix, "\t", " ")) {
		fmt.Fprintf(a.stdout, "    fix: %s\n", a.paint(green, printable.Short(strings.TrimSuffix(line, "\n"), 500)))
	}
}
