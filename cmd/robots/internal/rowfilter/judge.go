package rowfilter

import (
	"errors"
	"fmt"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/archive"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/origin"
	"github.com/robots/robots/internal/printable"
	"github.com/robots/robots/internal/status"
	"github.com/robots/robots/usage"
)

// cacheSize limits the memory of the sites that are ready for queries.
const cacheSize = 192 << 20

// A site holds the rules of one origin.
type site struct {
	rules     []*robots.Rules      // for each agent, in its own dialect
	training  *usage.TrainingRules // nil without Filter.Training
	oversized bool                 // the end of its robots.txt was not read
	refused   bool                 // its robots.txt was answered with 401, 403 or 451
}

// judge returns the zero Rejection if row may be kept, or one with the reason
// refused if that is only so because the site did not show its robots.txt.
func (f *Filter) judge(row []byte) Rejection {
	url, err := f.urls.find(row, f.Field)
	if err != nil {
		return unreadable("", err)
	}
	s, err := f.siteOf(url)
	if errors.Is(err, archive.ErrUnknown) {
		return Rejection{URL: url, Reason: Unknown, Detail: strings.TrimPrefix(err.Error(), "archive: ")}
	}
	if err != nil {
		return unreadable(url, err)
	}

	for i, rules := range s.rules {
		switch d := rules.Explain(url); {
		case d.Allowed:
		case d.Reason == robots.MatchedRule:
			return Rejection{URL: url, Reason: Disallowed, Crawler: agent.Name(f.Agents[i]), Line: d.Line}
		default:
			return Rejection{URL: url, Reason: Undecided, Crawler: agent.Name(f.Agents[i]), Detail: d.Reason.String()}
		}
	}
	if s.refused {
		return Rejection{Reason: refused}
	}
	if s.training == nil {
		return Rejection{}
	}
	switch d := s.training.Explain(url); {
	case d.Allowed && s.oversized:
		// A crawler may ignore the rest of the file, but an opt-out there still counts.
		return Rejection{URL: url, Reason: Undecided, Detail: "robots.txt is larger than the size limit"}
	case d.Allowed:
		return Rejection{}
	case d.Reason == usage.RobotsUnread, d.Reason == usage.URLUnread:
		return Rejection{URL: url, Reason: Undecided, Detail: "the rules on training are too complex for this URL"}
	default:
		return Rejection{URL: url, Reason: Reason(d.Reason), Crawler: d.Crawler, Line: d.Line}
	}
}

func unreadable(url string, err error) Rejection {
	return Rejection{URL: url, Reason: Unreadable, Detail: err.Error()}
}

// siteOf returns the rules for url. Unknown sites are not remembered, because their
// number grows with the input.
func (f *Filter) siteOf(url string) (site, error) {
	name, _, _ := origin.Split(url) // It is used as written, which spares each row its parsing.
	if s, ok := f.sites.Get(name); ok {
		return s, nil
	}
	if _, err := origin.Of(url); err != nil {
		return site{}, fmt.Errorf("%s is not a URL: %w", printable.Quote(origin.Redact(url), 100), err)
	}

	// The file is read in each dialect that is needed.
	files := make(map[robots.Dialect]*robots.File)
	for _, crawler := range f.Agents {
		files[robots.DialectFor(crawler)] = nil
	}
	if f.Training {
		files[robots.RFC9309] = nil
	}
	s, size := site{}, len(name)
	for dialect := range files {
		c, err := f.Archive.Lookup(url, dialect)
		if err != nil {
			return site{}, err
		}
		files[dialect], s.oversized, s.refused = c.File, c.Oversized, status.IsRefused(c.Status)
		size += c.File.Footprint()
	}
	for _, crawler := range f.Agents {
		s.rules = append(s.rules, files[robots.DialectFor(crawler)].For(crawler))
	}
	if f.Training {
		s.training = usage.NewTrainingRules(files[robots.RFC9309], f.Agents...)
	}
	f.sites.Set(strings.Clone(name), s, size)
	f.sites.Trim(cacheSize)
	return s, nil
}
