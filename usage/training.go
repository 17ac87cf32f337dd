package usage

import (
	"encoding/binary"
	"fmt"
	"slices"
	"sync"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/printable"
	"github.com/robots/robots/internal/statement"
	"github.com/robots/robots/internal/syntax"
)

// TrainingRules tell from a robots.txt alone which of a site's URLs may go into
// training data. Few sites state a general no; most opt out by blocking a crawler
// such as GPTBot or CCBot. So a URL passes only if, for each of the caller's agents
// and for every known crawler with [robots.PurposeTraining],
//
//   - the crawler may fetch the URL, and
//   - neither a signal line nor the policy token says no to training.
//
// That is the answer of [Check] and [Result.MayUse] for all those crawlers. A crawler
// without a group of its own obeys "*", so a Disallow or a no there counts even if
// the caller's agent has its own group. A group for a crawler's former name, such as
// anthropic-ai, counts too.
//
// TrainingRules cannot be changed and are safe for concurrent use. The zero value
// allows nothing.
type TrainingRules struct {
	file    *robots.File
	readers []reader

	tooComplex bool // see maxSignalBytes
}

// A reader is a crawler that stands for all those to which the same lines apply.
type reader struct {
	name  string
	rules *robots.Rules
	own   bool // it is one of the caller's agents

	// needsCheck is false if no statement can refuse training to the crawler. That
	// is so on most sites, where a query then costs no more than matching the rules.
	needsCheck bool
}

// maxSignalBytes limits the signal lines that one query reads. A line counts once
// for each reader.
const maxSignalBytes = 256 << 10

var trainingCrawlers = sync.OnceValue(func() (names []string) {
	for _, c := range robots.KnownCrawlers() {
		if c.Purpose == robots.PurposeTraining {
			names = append(names, c.Name)
		}
	}
	return names
})

// NewTrainingRules prepares a site's robots.txt for many queries. The agents are the
// names under which the caller collects or uses the data; there may be none.
//
// If the site has no robots.txt, give an empty file such as new(robots.File). Nil
// means that it could not be read, and allows nothing. All crawlers read the file in
// the dialect in which it was parsed.
func NewTrainingRules(file *robots.File, agents ...string) *TrainingRules {
	t := &TrainingRules{file: file}
	if file == nil {
		return t
	}
	token := tokenRules(file)
	var keys []string // of the lines that the readers cover
	signalBytes := 0
	add := func(name string, own bool) {
		rules := file.For(name)
		key := linesKey(rules)
		if slices.Contains(keys, key) {
			return
		}
		keys = append(keys, key)

		r := reader{name: agent.Name(name), rules: rules, own: own, needsCheck: token.Agent() != ""}
		for _, line := range signalLines(rules, token) {
			signalBytes += len(line.Key) + len(line.Value)
			// A line with a path also refuses a URL that takes too much work to match.
			l := statement.ReadLine(line.Key, line.Value, true)
			r.needsCheck = r.needsCheck || l.Path != "" || l.Summary().Answers[statement.Training] == statement.No
		}
		t.readers = append(t.readers, r)
	}
	for _, name := range agents {
		add(name, true)
	}
	for _, name := range trainingCrawlers() {
		add(name, false)
	}
	for _, name := range agent.FormerNames {
		if file.For(name).Agent() != agent.Star {
			add(name, false)
		}
	}
	t.tooComplex = signalBytes > maxSignalBytes
	return t
}

// linesKey returns a string that is equal for Rules with the same rules and signal lines.
func linesKey(rules *robots.Rules) string {
	if rules.Agent() == agent.Star {
		return agent.Star // Most files have no other group, and need not be read.
	}
	var key []byte
	for line := range rules.GroupLines() {
		if line.Key == syntax.Allow.Key() || line.Key == syntax.Disallow.Key() {
			key = binary.BigEndian.AppendUint32(key, uint32(line.Line))
		}
	}
	for line := range rules.SignalLines() {
		key = binary.BigEndian.AppendUint32(key, uint32(line.Line))
	}
	return string(key)
}

// Allowed reports whether the document at url may be used for training. The url is
// absolute, or a path and query, as for [robots.Rules.Allowed].
func (t *TrainingRules) Allowed(url string) bool { return t.Explain(url).Allowed }

// Explain is like [TrainingRules.Allowed], and also gives the reason, the crawler and
// the line. Of several reasons it gives the first: a rule against one of the caller's
// agents, then one against a training crawler, then a no to training.
func (t *TrainingRules) Explain(url string) TrainingDecision {
	switch {
	case t.file == nil:
		return TrainingDecision{Reason: RobotsUnread}
	case url == "":
		return TrainingDecision{Reason: URLUnread}
	}
	for _, r := range t.readers {
		d := r.rules.Explain(url)
		switch {
		case d.Reason == robots.Unreachable, d.Reason == robots.FileIgnored:
			return TrainingDecision{Reason: RobotsUnread}
		case d.Allowed:
		case d.Reason != robots.MatchedRule:
			return TrainingDecision{Reason: URLUnread}
		case r.own:
			return TrainingDecision{Reason: AgentBlocked, Crawler: r.name, Line: d.Line}
		default:
			return TrainingDecision{Reason: CrawlerBlocked, Crawler: r.name, Line: d.Line}
		}
	}
	if t.tooComplex {
		return TrainingDecision{Reason: RobotsUnread}
	}
	for _, r := range t.readers {
		if !r.needsCheck {
			continue
		}
		result := Check(Input{Agent: r.name, URL: url, Robots: t.file})
		if result.MayUse(Training) {
			continue
		}
		for _, e := range result.Evidence {
			if e.Use == Training && e.Says == robots.No && e.Counted {
				return TrainingDecision{Reason: TrainingRefused, Crawler: r.name, Line: e.Line}
			}
		}
		return TrainingDecision{Reason: URLUnread}
	}
	return TrainingDecision{Allowed: true}
}

// A TrainingDecision is the verdict of [TrainingRules] on one URL.
type TrainingDecision struct {
	Allowed bool           `json:"allowed"`
	Reason  TrainingReason `json:"reason,omitempty"`  // empty if the URL is allowed
	Crawler string         `json:"crawler,omitempty"` // the first crawler to which the line applies
	Line    int            `json:"line,omitempty"`    // the deciding line of robots.txt, or 0
}

// String describes d in a line that is safe to log.
func (d TrainingDecision) String() string {
	switch {
	case d.Allowed:
		return "allowed"
	case d.Line == 0:
		return printable.String(string(d.Reason))
	}
	return printable.String(fmt.Sprintf("%s: line %d, for %s", d.Reason, d.Line, d.Crawler))
}

// A TrainingReason says why a URL may not be used for training.
type TrainingReason string

// The reasons.
const (
	// AgentBlocked means that one of the caller's agents may not fetch the URL.
	AgentBlocked TrainingReason = "disallowed"
	// CrawlerBlocked means that a known training crawler may not fetch the URL.
	CrawlerBlocked TrainingReason = "training-crawler-disallowed"
	// TrainingRefused means that a signal line or the policy token says no.
	TrainingRefused TrainingReason = "training-refused"
	// RobotsUnread means that the robots.txt is unreachable, is too large for its
	// dialect, or has more than 256 KiB of signal lines for all the crawlers together.
	RobotsUnread TrainingReason = "robots-unread"
	// URLUnread means that the URL is not valid, or takes too much work to match.
	URLUnread TrainingReason = "url-unread"
)
