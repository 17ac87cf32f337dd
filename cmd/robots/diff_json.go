package main

import (
	"cmp"
	"strings"

	"github.com/robots/robots/diff"
	"github.com/robots/robots/internal/origin"
)

// A diffRow is a change of verdict, a change of a record, or a notice that the
// comparison is incomplete. Only a change of verdict has Was and Now.
type diffRow struct {
	Kind      string `json:"kind"`
	Agent     string `json:"agent"`
	URL       string `json:"url,omitempty"` // with -urls
	Path      string `json:"path"`
	Was       *bool  `json:"was"`
	Now       *bool  `json:"now"`
	WasLine   int    `json:"was_line"`
	NowLine   int    `json:"now_line"`
	WasValue  string `json:"was_value"` // the rule, or the record's value
	NowValue  string `json:"now_value"`
	Dialect   string `json:"dialect,omitempty"`
	WholeSite bool   `json:"whole_site,omitempty"`
}

func verdictRow(c diff.Change) diffRow {
	return diffRow{
		Kind: "verdict", Agent: c.Agent, Path: c.Path, Dialect: c.Dialect.String(), WholeSite: c.WholeSite,
		Was: &c.Was.Allowed, WasLine: c.Was.Line, WasValue: c.Was.Rule.String(),
		Now: &c.Now.Allowed, NowLine: c.Now.Line, NowValue: c.Now.Rule.String(),
	}
}

func (a *app) writeJSONResult(result diff.Result) {
	for _, c := range result.Verdicts {
		writeJSON(a, verdictRow(c))
	}
	for _, c := range result.Records {
		writeJSON(a, diffRow{
			Kind: strings.ToLower(string(c.Key)), Agent: c.Agent, Path: c.Path, Dialect: c.Dialect.String(),
			WasValue: c.Was, NowValue: c.Now,
		})
	}
	if result.Incomplete {
		writeJSON(a, diffRow{Kind: "incomplete"})
	}
}

// writeJSONURL writes the rows for one URL of a list.
func (a *app) writeJSONURL(url string, result diff.Result) {
	path := url
	if _, rest, isWhole := origin.Split(url); isWhole {
		path = cmp.Or(rest, "/")
	}
	for _, c := range result.Verdicts {
		row := verdictRow(c)
		row.URL, row.Path = url, path
		writeJSON(a, row)
	}
	if result.Incomplete {
		writeJSON(a, diffRow{Kind: "incomplete", URL: url, Path: path})
	}
}
