package date

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var dates = map[string]string{
	"2031-10-14":                      "2031-10-14T00:00:00Z",
	"20311014":                        "2031-10-14T00:00:00Z",
	"2031-287":                        "2031-10-14T00:00:00Z",
	"2031-10-14t09:30":                "2031-10-14T09:30:00Z",
	"2031-10-14 09:30:05.25 -0800":    "2031-10-14T17:30:05Z",
	"2031-10-14T09:30:05-08":          "2031-10-14T17:30:05Z",
	"20311014T0930+0530":              "2031-10-14T04:00:00Z",
	"Tuesday, 14-Oct-31 09:30:00 MSK": "2031-10-14T06:30:00Z",
	"4-OCT-2031":                      "2031-10-04T00:00:00Z",
	"sat 4 october 2031 9:30 jst":     "2031-10-04T00:30:00Z",
	"August 4, 2031 09:30:00 GMT+2":   "2031-08-04T07:30:00Z",
	"Thu,14 Aug 2031 09:30:00 EEST":   "2031-08-14T06:30:00Z",
	"14 Aug 99 09:30 MDT":             "1999-08-14T15:30:00Z",
	"Tue Oct  4 09:30:00 2031":        "2031-10-04T09:30:00Z",
	"Tue Oct 14 09:30:00 PDT 2031":    "2031-10-14T16:30:00Z",
	"Tue Oct 14 09:30:00":             "",
	"":                                "",
	"Tue":                             "",
	"soon":                            "",
	"2031":                            "",
	"14 Oct":                          "",
	"10/11/2031":                      "",
	"2031-10-14T25:00":                "",
	"2031-10-14T09:30+":               "",
	"14 Oct 2031 09:30:00 IST":        "",
	"0001-01-01":                      "",
	"9999-12-31T23:59:59-01:00":       "",
}

func TestParse(t *testing.T) {
	for s, want := range dates {
		got, ok := Parse(s)
		if assert.Equal(t, want != "", ok, s) && ok {
			assert.Equal(t, want, got.Format(time.RFC3339Nano), s)
		}
	}
}

func FuzzParse(f *testing.F) {
	for s := range dates {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, s string) {
		want, ok := Parse(s)
		if !ok {
			return
		}
		for _, layout := range []string{time.RFC3339, time.RFC1123, time.RFC1123Z} {
			got, ok := Parse(want.Format(layout))
			require.True(t, ok)
			require.Equal(t, want, got)
		}
	})
}
