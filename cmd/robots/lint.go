package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"

	"github.com/robots/robots/cmd/robots/internal/atomicfile"
	"github.com/robots/robots/lint"
)

const lintHelp = `Usage: robots lint [-fix] [-ignore CODE]... [-fail-on SEVERITY] [-github]
                   SOURCE...

Finds the mistakes in a robots.txt. A SOURCE is a file, - for standard input, or
a URL. By default, warnings and errors make the exit status 1, and hints do not.
The comment "# lint:ignore CODE" silences a code on one line of the file.

Examples:
  robots lint public/robots.txt
  robots lint -fix public/robots.txt
  robots lint -github -ignore site-blocked staging/robots.txt
  robots lint -json https://example.com
`

// A lintRun holds the settings of one run of robots lint.
type lintRun struct {
	*app
	config lint.Config
	fix    bool
	failOn lint.Severity

	json, github bool // the format; without either, the output is for people
}

func (a *app) lint(ctx context.Context, args []string) error {
	r := &lintRun{app: a}
	flags := flag.NewFlagSet("lint", flag.ContinueOnError)
	out := formatFlags(flags, false)
	flags.BoolVar(&r.github, "github", false, "print annotations for GitHub Actions")
	flags.BoolVar(&r.fix, "fix", false, "rewrite each file with the fixes that leave no doubt, and report what remains")
	failOnFlag(flags, &r.failOn)
	ignoreFlag(flags, &r.config.Ignore, lint.Codes(), "neither report nor fix")
	sources, err := a.parse(flags, args, lintHelp)
	if err != nil {
		return err
	}
	r.json = out.json

	switch {
	case len(sources) == 0:
		return errors.New("lint needs a file, - or a site's URL")
	case r.fix && (slices.Contains(sources, "-") || slices.ContainsFunc(sources, isURL)):
		return errors.New("-fix rewrites a file, so it cannot take - or a URL")
	case r.json && r.github:
		return errors.New("choose one of -json and -github")
	}
	for _, source := range sources {
		if ctx.Err() != nil {
			break
		}
		r.lintSource(ctx, source)
	}
	return nil
}

func (r *lintRun) lintSource(ctx context.Context, source string) {
	src, err := r.loadSource(ctx, source)
	if err != nil {
		r.fail(err)
		return
	}
	if r.fix {
		src = r.fixFile(ctx, source, src)
	}
	findings := r.config.Check(src)
	for _, f := range findings {
		if f.Severity >= r.failOn {
			r.raiseStatus(found)
		}
	}
	r.printFindings(source, findings)
}

// fixFile rewrites a file and reports the changes. It returns what the file holds
// afterwards, which is src if nothing was or could be written.
func (r *lintRun) fixFile(ctx context.Context, path string, src []byte) []byte {
	result, err := r.config.Fix(src)
	if err != nil {
		r.fail(fmt.Errorf("%s: %s", path, strings.TrimPrefix(err.Error(), "lint: ")))
		return src
	}
	if ctx.Err() != nil {
		return src
	}
	if err := atomicfile.Replace(path, src, result.Text); err != nil {
		r.fail(err)
		return src
	}
	if len(result.Changes) > 0 {
		r.printFixes(path, result)
	}
	if result.Effect.Incomplete {
		r.note(path + ": the search reached its limit, so the fixes may affect paths that are not listed")
	}
	return result.Text
}
