// Package aiblock edits a robots.txt so that it blocks the AI crawlers of one purpose.
package aiblock

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/edit"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/printable"
	"github.com/robots/robots/internal/record"
	"github.com/robots/robots/internal/statement"
)

// A Group is the crawlers of one purpose.
type Group struct {
	names []string // for training, the policy token comes first
	title string
}

var titles = map[robots.CrawlerPurpose]string{
	robots.PurposeTraining: "Block the crawlers that collect content to train AI.",
	robots.PurposeAISearch: "Block the crawlers that index pages for AI answers.",
	robots.PurposeUser:     "Block the AI agents that fetch a page when a person asks.",
}

// GroupFor returns the crawlers with a purpose.
func GroupFor(purpose string) (Group, error) {
	want := robots.CrawlerPurpose(ascii.ToLower(purpose))
	g := Group{title: titles[want]}
	if g.title == "" {
		return Group{}, fmt.Errorf("-block takes %s, %s or %s, not %q",
			robots.PurposeTraining, robots.PurposeAISearch, robots.PurposeUser, purpose)
	}
	if want == robots.PurposeTraining {
		g.names = append(g.names, agent.PolicyToken)
	}
	for _, c := range robots.KnownCrawlers() {
		if c.Purpose == want {
			g.names = append(g.names, c.Name)
		}
	}
	return g, nil
}

// explanations says what the names do that look like crawlers and are not.
var explanations = map[string]string{
	agent.PolicyToken:   "refuses training to any crawler that reads this token.",
	"Google-Extended":   "stops Gemini's training and grounding, not Google Search.",
	"Applebot-Extended": "stops Apple's training, not its search.",
}

// Block closes the site to each crawler of g that could fetch something. It returns the edited
// text, and notes that tell the site's owner what has changed. The files are src as each
// dialect reads it.
func (g Group) Block(src []byte, files map[robots.Dialect]*robots.File) (edited []byte, notes []string, err error) {
	rulesFor := func(name string) *robots.Rules { return files[robots.DialectFor(name)].For(name) }
	names := slices.DeleteFunc(slices.Clone(g.names), func(name string) bool { return blocksEverything(rulesFor(name)) })
	if len(names) == 0 {
		return src, []string{"nothing to change; these crawlers are all blocked already"}, nil
	}

	var explained, remarks []string
	consentLine := 0 // the line under "*" that says yes to training
	for _, name := range names {
		if text := explanations[name]; text != "" {
			explained = append(explained, name+" "+text)
		}
		switch rules := rulesFor(name); {
		case rules.Agent() == agent.Star:
			consentLine = cmp.Or(consentLine, trainingConsent(name, rules))
		case ascii.EqualFold(rules.Agent(), name) && slices.ContainsFunc(rules.List(), opensPaths):
			remarks = append(remarks, describeLoss(name, rules))
		}
		if caveat := agent.Lookup(name).Caveat(); caveat != "" {
			remarks = append(remarks, caveat)
		}
	}
	notes = slices.Concat([]string{"blocked " + strings.Join(names, ", ")}, explained, remarks)
	if consentLine > 0 {
		const format = "line %d of the original still says yes to training for other crawlers; change it if you mean no"
		notes = append(notes, fmt.Sprintf(format, consentLine))
	}
	edited, err = block(src, strings.Join(append([]string{g.title}, explained...), "\n"), names)
	return edited, notes, err
}

// block returns src with the site closed to the named crawlers.
func block(src []byte, comment string, names []string) ([]byte, error) {
	f, err := edit.Parse(src)
	if err != nil {
		return nil, err
	}
	if err := f.DisallowAllTogether(comment, names...); err != nil {
		return nil, err
	}

	// A crawler's own group must not keep a yes to training.
	edited, err := robots.Parse(f.Bytes())
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		if trainingConsent(name, edited.For(name)) > 0 {
			if err := f.SetUsage(name, edit.Training, robots.No); err != nil {
				return nil, err
			}
		}
	}
	return f.Bytes(), nil
}

// describeLoss names the Allow rules that a crawler loses. It must have at least one.
func describeLoss(name string, rules *robots.Rules) string {
	lost := slices.DeleteFunc(rules.List(), func(r robots.Rule) bool { return !opensPaths(r) })
	message := fmt.Sprintf("%s loses the rule on line %d, %s", name, lost[0].Line, printable.Short(lost[0].String(), 100))
	if len(lost) > 1 {
		message += fmt.Sprintf(", and %d more", len(lost)-1)
	}
	return message
}

// trainingConsent returns the number of the first line in rules that says yes to
// training. It returns 0 if there is none, or if name is not a training crawler.
func trainingConsent(name string, rules *robots.Rules) int {
	crawler, _ := robots.LookupCrawler(name)
	if crawler.Purpose != robots.PurposeTraining {
		return 0
	}
	for line := range rules.SignalLines() {
		if statement.ReadLine(line.Key, line.Value, line.RefusalsOnly).Summary().Answers[statement.Training] == statement.Yes {
			return line.Line
		}
	}
	return 0
}

// blocksEverything reports whether rules disallow every path and make no exception.
func blocksEverything(rules *robots.Rules) bool {
	list := rules.List()
	coversSite := slices.ContainsFunc(list, func(r robots.Rule) bool { return record.MatchesEveryPath(r.Pattern) })
	// In the Yandex dialect an empty Disallow overrules "Disallow: /".
	return coversSite && !slices.ContainsFunc(list, opensPaths) && !rules.Allowed("/")
}

func opensPaths(r robots.Rule) bool { return r.Allow && r.Pattern != "" }
