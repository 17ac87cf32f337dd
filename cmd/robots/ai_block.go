package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/cmd/robots/internal/atomicfile"
	"github.com/robots/robots/edit"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/printable"
	"github.com/robots/robots/internal/sniff"
	"github.com/robots/robots/internal/statement"
)

// aiBlock runs "robots ai -block". It prints the edited file or, if write is set,
// rewrites the file.
func (a *app) aiBlock(ctx context.Context, purpose, source string, write bool) error {
	names, err := agentsToBlock(purpose)
	if err != nil {
		return err
	}
	if write && (source == "-" || isURL(source)) {
		return errors.New("-w needs a local file; without -w, the result is printed")
	}
	src, err := a.readSource(ctx, source)
	if err != nil {
		return err
	}
	if kind := sniff.KindOf(src); write && kind != sniff.RobotsTxt {
		return fmt.Errorf("%s was not changed; it does not look like a robots.txt, but like %s", source, kind)
	}

	edited, blocked, err := blockAgents(source, src, names)
	if err != nil {
		return err
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	switch {
	case !write:
		a.printFile(edited)
	case !bytes.Equal(edited, src):
		err := atomicfile.Replace(source, edited)
		if err != nil {
			return err
		}
	}
	a.reportBlocked(blocked)
	return nil
}

// agentsToBlock returns the names of the crawlers with a purpose. For training,
// the policy token comes first.
func agentsToBlock(purpose string) ([]string, error) {
	want := robots.CrawlerPurpose(ascii.ToLower(purpose))
	var names []string
	switch want {
	case robots.PurposeTraining:
		names = append(names, agent.PolicyToken)
	case robots.PurposeAISearch, robots.PurposeUser:
	default:
		return nil, fmt.Errorf("-block takes %s, %s or %s, not %q",
			robots.PurposeTraining, robots.PurposeAISearch, robots.PurposeUser, purpose)
	}
	for _, c := range robots.KnownCrawlers() {
		if c.Purpose == want {
			names = append(names, c.Name)
		}
	}
	return names, nil
}

// A blockedAgent is an agent that -block has shut out.
type blockedAgent struct {
	name       string
	lostAllows []robots.Rule // the Allow rules that its own groups had

	// othersConsent is the number of a line under "*" that says yes to training.
	// It still does so to the crawlers that are not blocked. It is 0 if there is none.
	othersConsent int
}

// blockAgents closes the site to each of the named agents that could fetch
// something. It returns the edited text and those agents.
func blockAgents(source string, src []byte, names []string) ([]byte, []blockedAgent, error) {
	before := make(map[robots.Dialect]*robots.File)
	for _, d := range []robots.Dialect{robots.RFC9309, robots.Google, robots.Yandex} {
		parsed, err := parseSource(source, src, d)
		if err != nil {
			return nil, nil, err
		}
		before[d] = parsed
	}
	f, err := edit.Parse(src)
	if err != nil {
		return nil, nil, err
	}

	var blocked []blockedAgent
	for _, name := range names {
		rules := before[robots.DialectFor(name)].For(name)
		if blocksEverything(rules) {
			continue
		}
		err := f.DisallowAll(name)
		consent := trainingConsent(name, rules)
		if err == nil && consent > 0 {
			// The crawler's group must not keep or copy a yes to training.
			err = f.SetUsage(name, edit.Training, robots.No)
		}
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %s", sourceName(source), strings.TrimPrefix(err.Error(), "edit: "))
		}
		b := blockedAgent{name: name}
		if rules.Agent() == agent.Star {
			b.othersConsent = consent
		}
		if ascii.EqualFold(rules.Agent(), name) {
			b.lostAllows = slices.DeleteFunc(rules.List(), func(r robots.Rule) bool { return !opensPaths(r) })
		}
		blocked = append(blocked, b)
	}
	return f.Bytes(), blocked, nil
}

// trainingConsent returns the number of the first line in rules that says yes to
// training. It returns 0 if there is none, or if name is not a training crawler.
func trainingConsent(name string, rules *robots.Rules) int {
	crawler, _ := robots.LookupCrawler(name)
	if crawler.Purpose != robots.PurposeTraining {
		return 0
	}
	for line := range rules.SignalLines() {
		_, text := statement.CutPath(line.Value)
		answer := statement.Summarize(statement.FieldOf(line.Key), text).Answers[statement.Training]
		if answer == statement.Yes && !line.RefusalsOnly {
			return line.Line
		}
	}
	return 0
}

// blocksEverything reports whether rules disallow every path and make no exception.
func blocksEverything(rules *robots.Rules) bool {
	list := rules.List()
	// In the Yandex dialect an empty Disallow overrules "Disallow: /".
	return slices.ContainsFunc(list, matchesEveryPath) && !slices.ContainsFunc(list, opensPaths) && !rules.Allowed("/")
}

func matchesEveryPath(r robots.Rule) bool {
	return r.Pattern != "" && strings.Trim(strings.TrimPrefix(r.Pattern, "/"), "*") == ""
}

func opensPaths(r robots.Rule) bool { return r.Allow && r.Pattern != "" }

// reportBlocked says on standard error what -block has done.
func (a *app) reportBlocked(blocked []blockedAgent) {
	if len(blocked) == 0 {
		a.note("nothing to change; these crawlers are all blocked already")
		return
	}
	var names []string
	for _, b := range blocked {
		names = append(names, b.name)
	}
	a.note("blocked " + strings.Join(names, ", "))

	for _, b := range blocked {
		if n := len(b.lostAllows); n > 0 {
			first := b.lostAllows[0]
			message := fmt.Sprintf("%s loses the rule on line %d, %s", b.name, first.Line, printable.Short(first.String(), 100))
			if n > 1 {
				message += fmt.Sprintf(", and %d more", n-1)
			}
			a.note(message)
		}
		if caveat := agent.Lookup(b.name).Caveat(); caveat != "" {
			a.note(caveat)
		}
	}
	i := slices.IndexFunc(blocked, func(b blockedAgent) bool { return b.othersConsent > 0 })
	if i >= 0 {
		const format = "line %d of the original still says yes to training for other crawlers; change it if you mean no"
		a.note(fmt.Sprintf(format, blocked[i].othersConsent))
	}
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
