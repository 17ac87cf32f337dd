package aireport

import (
	"fmt"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/printable"
	"github.com/robots/robots/usage"
)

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
func (r *Report) statements(tokenException robots.Rule) (lines []string) {
	add := func(topic, format string, args ...any) {
		lines = append(lines, fmt.Sprintf("%-9s  ", topic)+fmt.Sprintf(format, args...))
	}
	general := &r.general.Usage
	for _, u := range uses {
		add(u.topic, "%v", u.answer(general))
		for _, e := range general.Evidence {
			if e.Use == u.use {
				add("", "%s", describe(e))
			}
		}
		if u.use == usage.Training && tokenException.Line > 0 {
			add("", "line %d: %s (the opposite answer for some other paths)", tokenException.Line, printable.Short(tokenException.String(), 200))
		}
		for _, answer := range []robots.Preference{robots.No, robots.Yes} {
			named := r.names(func(c *Crawler) bool { return u.answer(&c.Usage) == answer })
			if len(named) > 0 && answer != u.answer(general) {
				add("", "the answer is %v for %s", answer, list(named))
			}
		}
	}

	if general.UseLevel != "" {
		add("Use level", "%s", general.UseLevel)
	}
	for _, url := range general.Licenses {
		add("License", "%s", printable.Short(url, 200))
	}
	for _, e := range general.Evidence {
		if e.Use == "" && !e.Counted {
			add("Other", "%s", describe(e))
		}
	}
	for _, problem := range general.Problems {
		add("Problem", "%v", problem)
	}
	if general.Omitted > 0 {
		add("Other", "%d more statements are not shown", general.Omitted)
	}
	return lines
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
