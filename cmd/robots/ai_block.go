package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/robots/robots/cmd/robots/internal/aiblock"
	"github.com/robots/robots/cmd/robots/internal/atomicfile"
	"github.com/robots/robots/internal/printable"
	"github.com/robots/robots/internal/sniff"
)

// aiBlock runs "robots ai -block". It prints the edited file or, if write is set,
// rewrites the file.
func (a *app) aiBlock(ctx context.Context, purpose, source string, write bool) error {
	group, err := aiblock.GroupFor(purpose)
	if err != nil {
		return err
	}
	if write && (source == "-" || isURL(source)) {
		return errors.New("-w needs a local file; without -w, the result is printed")
	}
	src, err := a.readRobotsText(ctx, source)
	if err != nil {
		return err
	}
	if kind := sniff.KindOf(src); write && kind != sniff.RobotsTxt {
		return fmt.Errorf("%s was not changed; it does not look like a robots.txt, but like %s", source, kind)
	}

	files, err := parseInEveryDialect(source, src)
	if err != nil {
		return err
	}
	edited, notes, err := group.Block(src, files)
	if err != nil {
		return fmt.Errorf("%s: %s", sourceName(source), strings.TrimPrefix(err.Error(), "edit: "))
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if !write {
		a.printFile(edited)
	} else if err := atomicfile.Replace(source, src, edited); err != nil {
		return err
	}
	for _, note := range notes {
		a.note(note)
	}
	return nil
}

// printFile writes a file to standard output byte for byte. Only on a terminal are
// control characters escaped.
func (a *app) printFile(text []byte) {
	if !a.terminal {
		_, _ = a.stdout.Write(text) // app.run reports a failed write.
		return
	}
	plain := strings.NewReplacer("\r\n", "\n", "\r", "\n", "\t", " ").Replace(string(text))
	for line := range strings.Lines(plain) {
		fmt.Fprintln(a.stdout, printable.String(strings.TrimSuffix(line, "\n")))
	}
}
