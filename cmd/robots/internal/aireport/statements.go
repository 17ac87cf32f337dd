package aireport

import (
	"fmt"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/printable"
	"github.com/robots/robots/usage"
)

// A Statement is the general answer on one topic. Its strings are safe to print.
type Statement struct {
	Topic, Answer string
	Details       []string // the lines behind the answer, and the exceptions to it
}

// A use tells how to show one of the three uses.
type use struct {
	use    usage.Use
	topic  string
	answer func(*usage.Result) robots.Preference
}

// uses lists the uses in the order of the report.
var uses = []use{
	{usage.Training, "Training", func(r *usage.Result) robots.Preference { return r.Training }},
	{usage.AIInput, "AI input", func(r *usage.Result) robots.Preference { return r.AIInput }},
	{usage.Search, "Search", func(r *usage.Result) robots.Preference { return r.Search }},
}

// statements describes the general result. The tokenException is a rule of the
// policy token that gives another path the opposite answer, or the zero Rule.
func (r *Report) statements(tokenException robots.Rule) []Statement {
	var all []Statement
	for _, u := range uses {
		s := Statement{Topic: u.topic, Answer: u.answer(&r.general.usage).String()}
		for _, e := range r.general.usage.Evidence {
			if e.Use == u.use {
				s.Details = append(s.Details, describe(e))
			}
		}
		if u.use == usage.Training && tokenException.Line > 0 {
			s.Details = append(s.Details, fmt.Sprintf("line %d: %s (the opposite answer for some other paths)",
				tokenException.Line, printable.Short(tokenException.String(), 200)))
		}
		for _, answer := range []robots.Preference{robots.No, robots.Yes} {
			named := r.names(func(c *Crawler) bool { return u.answer(&c.Usage) == answer })
			if len(named) > 0 && answer != u.answer(&r.general.usage) {
				s.Details = append(s.Details, fmt.Sprintf("the answer is %v for %s", answer, list(named)))
			}
		}
		all = append(all, s)
	}

	if r.general.usage.UseLevel != "" {
		all = append(all, Statement{Topic: "Use level", Answer: string(r.general.usage.UseLevel)})
	}
	for _, url := range r.general.usage.Licenses {
		all = append(all, Statement{Topic: "License", Answer: printable.Short(url, 200)})
	}
	for _, e := range r.general.usage.Evidence {
		if e.Use == "" && !e.Counted {
			all = append(all, Statement{Topic: "Other", Answer: describe(e)})
		}
	}
	for _, problem := range r.general.usage.Problems {
		all = append(all, Statement{Topic: "Problem", Answer: problem.String()})
	}
	if r.general.usage.Omitted > 0 {
		all = append(all, Statement{Topic: "Other", Answer: fmt.Sprintf("%d more statements are not shown", r.general.usage.Omitted)})
	}
	return all
}

// describe returns a line of the file, and why it does not count for the home page.
func describe(e usage.Evidence) string {
	line := fmt.Sprintf("line %d: %s", e.Line, printable.Short(e.Text, 200))
	switch {
	case e.Counted:
		return line
	case e.Reason == usage.OtherPath:
		return line + " (for other paths)"
	}
	return line + " (not counted: " + e.Reason.Description() + ")"
}
