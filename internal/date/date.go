// Package date reads the dates of unavailable_after directives, sitemaps and feeds.
//
// It reads time zones itself. Given a name such as "PST", time.Parse looks it up
// in the machine's own zone, and silently uses UTC if it is not found there.
package date

import (
	"slices"
	"strings"
	"time"

	"github.com/robots/robots/internal/ascii"
)

// zones gives the offset of each known zone, in hours east of UTC.
var zones = map[string]time.Duration{
	"ut": 0, "utc": 0, "gmt": 0, "z": 0,
	"est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7,
	"akst": -9, "akdt": -8, "hst": -10,
	"cet": 1, "cest": 2, "eet": 2, "eest": 3, "msk": 3, "jst": 9,
}

var (
	dayLayouts = []string{
		"2006-01-02", "20060102", "2006-002",
		"2 Jan 2006", "2-Jan-2006", "2 Jan 06", "2-Jan-06", "2 January 2006", "Jan 2 2006", "January 2 2006",
	}
	clockLayouts = []string{"15:04:05", "15:04", "150405", "1504", "15"}
	weekdays     = strings.Fields("monday tuesday wednesday thursday friday saturday sunday")
)

// maxLen is longer than any valid date.
const maxLen = 80

// IsWeekday reports whether s is the name of a day, in full or in three letters.
func IsWeekday(s string) bool {
	return slices.ContainsFunc(weekdays, func(day string) bool {
		return ascii.EqualFold(s, day) || ascii.EqualFold(s, day[:3])
	})
}

// Parse reads a date of ISO 8601, RFC 822, 850 or 1123, or one like
// "25-Aug-2007 15:00:00 EST" or "Tue Jan 14 09:30:00 2031", in any letter case. A
// date without a zone is in UTC, and one without a time is at midnight. The result
// is in UTC, in whole seconds.
func Parse(s string) (time.Time, bool) {
	if len(s) > maxLen {
		return time.Time{}, false
	}
	words := strings.Fields(strings.ReplaceAll(ascii.ToLower(s), ",", " "))
	if len(words) > 0 && IsWeekday(words[0]) {
		words = words[1:]
	}
	if len(words) == 0 {
		return time.Time{}, false
	}

	day, rest := cutDay(words)
	zone := strings.TrimLeft(rest, "0123456789:.")
	midnight, dayOK := parseAny(dayLayouts, day)
	clock, clockOK := sinceMidnight(strings.TrimSuffix(rest, zone))
	east, zoneOK := zoneOffset(zone)

	t := midnight.Add(clock - east)
	return t, dayOK && clockOK && zoneOK && 1000 <= t.Year() && t.Year() <= 9999
}

// cutDay splits the lower-case words of a date into its day, and its time and zone
// without any spaces.
func cutDay(words []string) (day, timeAndZone string) {
	last := len(words) - 1
	isoDay, isoTime, _ := strings.Cut(words[0], "t")
	switch {
	case len(isoDay) >= len("20060102") && ascii.IsDigit(isoDay[len(isoDay)-1]): // 2031-01-14t09:30
		return isoDay, isoTime + strings.Join(words[1:], "")
	case strings.Contains(words[0], "-"), len(words) < 3: // 14-oct-2031 09:30
		return words[0], strings.Join(words[1:], "")
	case len(words) > 3 && strings.Contains(words[2], ":"): // jan 14 09:30:00 utc 2031
		return words[0] + " " + words[1] + " " + words[last], strings.Join(words[2:last], "")
	}
	return strings.Join(words[:3], " "), strings.Join(words[3:], "") // 14 jan 2031 09:30
}

func parseAny(layouts []string, s string) (time.Time, bool) {
	for _, layout := range layouts {
		if t, err := time.Parse(layout, s); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}

func sinceMidnight(clock string) (time.Duration, bool) {
	if clock == "" {
		return 0, true
	}
	t, ok := parseAny(clockLayouts, clock)
	h, m, s := t.Clock()
	return time.Duration(h*3600+m*60+s) * time.Second, ok
}

// zoneOffset reads a zone's name, or an offset such as "+0530", "-08:00" or "gmt+2".
func zoneOffset(zone string) (time.Duration, bool) {
	if hours, ok := zones[zone]; ok || zone == "" {
		return hours * time.Hour, true
	}
	zone = strings.TrimPrefix(strings.TrimPrefix(zone, "gmt"), "utc")
	if len(zone) < 2 || zone[0] != '+' && zone[0] != '-' {
		return 0, false
	}
	d, ok := sinceMidnight(zone[1:])
	if zone[0] == '-' {
		d = -d
	}
	return d, ok
}
