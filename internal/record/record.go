// Package record reads the values of records such as Crawl-delay and Host. The
// parser and the linter both use it, so they agree on which values are valid.
package record

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/origin"
)

// cutNumber splits s into a leading decimal number and a unit in lower case.
func cutNumber(s string) (number, unit string) {
	unit = strings.TrimLeft(s, "0123456789.,")
	return s[:len(s)-len(unit)], ascii.ToLower(ascii.Trim(unit))
}

// duration reads a number with a decimal point or comma, in a unit of time.ParseDuration.
func duration(number, unit string) (time.Duration, bool) {
	d, err := time.ParseDuration(strings.Replace(number, ",", ".", 1) + unit)
	return d, err == nil
}

// Delay reads a Crawl-delay: seconds, such as "10", ".5", "0,5" or "2 sec".
func Delay(value string) (time.Duration, bool) {
	number, unit := cutNumber(value)
	if !slices.Contains([]string{"", "s", "sec", "secs", "second", "seconds"}, unit) {
		return 0, false
	}
	return duration(number, "s")
}

// A Window is a range of times of day, as offsets from midnight.
type Window struct{ Start, End time.Duration }

// VisitTime reads "HHMM-HHMM", with or without colons and a final "UTC".
func VisitTime(value string) (Window, bool) {
	from, to, _ := strings.Cut(strings.TrimSuffix(ascii.ToLower(value), "utc"), "-")
	start, startOK := clock(from)
	end, endOK := clock(to)
	return Window{start, end}, startOK && endOK
}

func clock(s string) (time.Duration, bool) {
	s = strings.Replace(ascii.Trim(s), ":", "", 1)
	if len(s) != len("HHMM") || !ascii.IsNumber(s) {
		return 0, false
	}
	n, _ := strconv.Atoi(s)
	return time.Duration(n/100)*time.Hour + time.Duration(n%100)*time.Minute, n <= 2400 && n%100 < 60
}

// A Rate is the value of a Request-rate line.
type Rate struct {
	Requests int
	Per      time.Duration
	Window   Window
}

// RequestRate reads "10/60", "10/10m" or "20/1h", and perhaps a window after it.
func RequestRate(value string) (r Rate, ok bool) {
	count, rest, _ := strings.Cut(value, "/")
	period, window := ascii.CutSpace(ascii.Trim(rest))
	requests, err := strconv.Atoi(ascii.Trim(count))
	if err != nil || requests <= 0 {
		return Rate{}, false
	}
	r.Requests = requests
	switch number, unit := cutNumber(period); unit {
	case "":
		r.Per, ok = duration(number, "s")
	case "s", "m", "h":
		r.Per, ok = duration(number, unit)
	case "d":
		r.Per, ok = duration(number, "h")
		ok = ok && r.Per <= math.MaxInt64/24 // The product must not overflow.
		r.Per *= 24
	}
	if ok && window != "" {
		r.Window, ok = VisitTime(window)
	}
	return r, ok && r.Per > 0
}

// ValidHost reports whether value is a domain name, with at most a scheme of
// http or https, a port and a final slash.
func ValidHost(value string) bool {
	if !ascii.HasPrefixFold(value, "http://") && !ascii.HasPrefixFold(value, "https://") {
		value = "http://" + value
	}
	written, rest, _ := origin.Split(value)
	if rest != "" && rest != "/" || strings.Contains(written, "@") {
		return false
	}
	labels := strings.Split(origin.Host(value), ".")
	return len(labels) > 1 && !ascii.IsNumber(labels[len(labels)-1]) && !slices.ContainsFunc(labels, badLabel)
}

func badLabel(label string) bool {
	return label == "" || label[0] == '-' || label[len(label)-1] == '-' ||
		strings.Trim(label, "abcdefghijklmnopqrstuvwxyz0123456789-_") != ""
}

// CutCleanParam splits "name[&name...] [prefix]" into the list of names and the prefix.
func CutCleanParam(value string) (names, prefix string) { return ascii.CutSpace(value) }

// ValidCleanParam reports whether value is parameter names joined by "&", and then
// perhaps a path without a query.
func ValidCleanParam(value string) bool {
	names, prefix := CutCleanParam(value)
	for name := range strings.SplitSeq(names, "&") {
		if name == "" || strings.ContainsAny(name, "=?/,") {
			return false
		}
	}
	return prefix == "" || StartsLikePattern(prefix) && !strings.ContainsAny(prefix, "?&= \t")
}

// ValidURL reports whether value is a reference to a file that could be
// downloaded: a relative URL, or a valid http, https or ftp URL.
func ValidURL(value string) bool {
	if !strings.Contains(value, "://") {
		return value != ""
	}
	o, err := origin.Of(value)
	scheme, _, _ := strings.Cut(o, "://")
	return err == nil && (scheme == "http" || scheme == "https" || scheme == "ftp")
}

// StartsLikePattern reports whether value starts with "/" or "*". Any other pattern
// of a rule matches nothing.
func StartsLikePattern(value string) bool { return value != "" && (value[0] == '/' || value[0] == '*') }

// MatchesEveryPath reports whether the pattern of a rule is "/" or means the same,
// as "*", "/*" and "/*$" do.
func MatchesEveryPath(pattern string) bool {
	if strings.HasSuffix(pattern, "*$") {
		pattern = strings.TrimSuffix(pattern, "$")
	}
	literal := strings.Trim(pattern, "*")
	return pattern != "" && (literal == "" || literal == "/")
}
