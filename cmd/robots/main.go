package main

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/printable"
)

// A status is an exit status. The greatest that a run has earned counts.
type status int

const (
	clean status = iota
	found
	failed
)

// An app is one run of the command.
type app struct {
	stdin  io.Reader
	stdout *bufio.Writer
	stderr io.Writer

	interactive bool // standard input is a terminal
	colour      bool
	progress    bool // there is a terminal to show it on

	progressShown bool
	status        status
}

func main() {
	isTerminal := func(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }
	a := &app{
		stdin:       os.Stdin,
		stdout:      bufio.NewWriter(os.Stdout),
		stderr:      os.Stderr,
		interactive: isTerminal(os.Stdin),
		colour:      wantsColour(isTerminal(os.Stdout), os.Getenv),
		progress:    isTerminal(os.Stderr) && os.Getenv("TERM") != "dumb",
	}
	os.Exit(int(a.run(context.Background(), os.Args[1:])))
}

func (a *app) run(ctx context.Context, args []string) status {
	if len(args) == 0 {
		usage(a.stderr)
		return failed
	}
	if args[0] == "help" && len(args) > 1 {
		args = []string{args[1], "-h"}
	}
	var err error
	switch i := slices.IndexFunc(commands, func(c command) bool { return c.name == args[0] }); {
	case i >= 0:
		err = commands[i].run(a, ctx, args[1:])
	case slices.Contains([]string{"help", "-h", "-help", "--help"}, args[0]):
		usage(a.stdout)
	default:
		err = fmt.Errorf("unknown command %q; try robots -h", args[0])
	}
	a.clearProgress()
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		a.fail(err)
	}
	if err := a.stdout.Flush(); err != nil {
		a.fail(err)
	}
	return a.status
}

func (a *app) raiseStatus(s status) { a.status = max(a.status, s) }

// note writes a line to standard error.
func (a *app) note(message string) {
	a.clearProgress()
	a.stdout.Flush()
	fmt.Fprintln(a.stderr, "robots:", printable.String(strings.TrimPrefix(strings.TrimPrefix(message, "robots: "), "fetch: ")))
}

// fail reports a part of the job that could not be done. The rest goes on.
func (a *app) fail(err error) {
	a.note(err.Error())
	a.raiseStatus(failed)
}

// parse parses flags wherever they stand before any "--", and returns the other
// arguments. For -h it prints help and the flags, and returns flag.ErrHelp.
func (a *app) parse(flags *flag.FlagSet, args []string, help string) ([]string, error) {
	flags.SetOutput(io.Discard)
	var rest []string
	for len(args) > 0 {
		if err := flags.Parse(args); errors.Is(err, flag.ErrHelp) {
			fmt.Fprint(a.stdout, help, "\nFlags:\n")
			flags.SetOutput(a.stdout)
			flags.PrintDefaults()
			return nil, err
		} else if err != nil {
			return nil, fmt.Errorf("%w; try robots %s -h", err, flags.Name())
		}
		used := len(args) - flags.NArg()
		if flags.NArg() == 0 || used > 0 && args[used-1] == "--" {
			return append(rest, flags.Args()...), nil
		}
		rest, args = append(rest, flags.Arg(0)), flags.Args()[1:]
	}
	return rest, nil
}

// agentsFlag defines -agent, which may be repeated.
func agentsFlag(flags *flag.FlagSet, byDefault string) *[]string {
	var agents []string
	flags.Func("agent", "answer for the crawler called `NAME`; may be repeated (default "+byDefault+")", func(s string) error {
		switch name := agent.Name(s); {
		case name == "" || strings.Contains(name, ":"):
			return errors.New("not a crawler's name")
		case strings.HasPrefix(s[strings.Index(s, name)+len(name):], ","):
			return errors.New("give -agent once for each crawler")
		}
		agents = append(agents, s)
		return nil
	})
	return &agents
}
