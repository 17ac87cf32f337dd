package fetch

import (
	"cmp"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/date"
	"github.com/robots/robots/internal/httpmsg"
)

const maxRetryAfter = 24 * time.Hour

// withHeaders returns cp as it is after a response with the header h. The values that
// h lacks, as in a 304 response, stay as they are.
func withHeaders(cp Copy, h http.Header) *Copy {
	get := func(name string) string {
		value := strings.Join(h.Values(name), ", ")
		if len(value) > httpmsg.MaxHeaderValue {
			return ""
		}
		return strings.Clone(value)
	}
	// The validators of an error page do not tell whether the file has come back.
	if cp.hasFile() {
		cp.ETag = cmp.Or(get("ETag"), cp.ETag)
		cp.LastModified = cmp.Or(get("Last-Modified"), cp.LastModified)
	}

	now := time.Now()
	cp.CacheControl = cmp.Or(get("Cache-Control"), cp.CacheControl)
	cp.Fetched, cp.Expires = now, now.Add(lifetime(cp.CacheControl, h, now))
	// A date that is in the future, or before the Web, is wrong.
	cp.Date, _ = date.Parse(h.Get("Date"))
	if cp.Date.Year() < 1990 || cp.Date.Sub(now) > maxClockSkew {
		cp.Date = time.Time{}
	}
	return &cp
}

// lifetime returns how much longer a response is fresh (RFC 9111, 4.2).
func lifetime(cacheControl string, h http.Header, now time.Time) time.Duration {
	total, ok := maxAge(cacheControl)
	switch {
	case ok:
	case h.Get("Expires") != "":
		total, _ = untilDate(h.Get("Expires"), h, now) // an invalid date has passed
	default:
		total = maxFresh
	}
	firstAge, _, _ := strings.Cut(h.Get("Age"), ",") // RFC 9111, 5.1
	age, _ := parseSeconds(firstAge)
	return min(max(total-age, minFresh), maxFresh)
}

// maxAge returns the shortest lifetime that a Cache-Control value gives, if any.
func maxAge(cacheControl string) (shortest time.Duration, found bool) {
	for directive := range strings.SplitSeq(ascii.ToLower(cacheControl), ",") {
		name, value, hasValue := strings.Cut(ascii.Trim(directive), "=")
		var d time.Duration
		switch {
		case name == "no-store", name == "no-cache" && !hasValue:
		case name == "max-age":
			d, _ = parseSeconds(strings.Trim(value, `"`)) // an invalid one is 0 (RFC 9111, 4.2.1)
		default:
			continue
		}
		if !found || d < shortest {
			shortest, found = d, true
		}
	}
	return shortest, found
}

// retryAfter returns the time that the Retry-After header asks for, if it is valid.
// A server and its proxy may each add one, and then the longest counts.
func retryAfter(h http.Header, now time.Time) (longest time.Duration, found bool) {
	for _, value := range h.Values("Retry-After") {
		if d, ok := untilDate(value, h, now); ok {
			longest, found = max(longest, d), true
			continue
		}
		for number := range strings.SplitSeq(value, ",") {
			if d, ok := parseSeconds(number); ok {
				longest, found = max(longest, d), true
			}
		}
	}
	return min(longest, maxRetryAfter), found
}

// parseSeconds reads a number of seconds. A fraction, as in "2.5", is rounded up. A
// number that is too large becomes 136 years.
func parseSeconds(s string) (time.Duration, bool) {
	whole, fraction, _ := strings.Cut(ascii.Trim(s), ".")
	n, err := strconv.ParseUint(whole, 10, 32)
	if err != nil && !errors.Is(err, strconv.ErrRange) {
		return 0, false
	}
	if strings.Trim(fraction, "0") != "" {
		n++
	}
	return time.Duration(n) * time.Second, true
}

// untilDate returns the time until a date, or 0 if that has passed. It counts from
// the Date in h if there is one, because the site's clock may be wrong.
func untilDate(value string, h http.Header, now time.Time) (time.Duration, bool) {
	// Sites also send dates that are not in HTTP's own format. A number is never a
	// date here, although "20000101" could be read as one.
	if _, isNumber := parseSeconds(value); isNumber {
		return 0, false
	}
	t, ok := date.Parse(value)
	if !ok {
		return 0, false
	}
	if siteNow, ok := date.Parse(h.Get("Date")); ok {
		now = siteNow
	}
	return max(t.Sub(now), 0), true
}

// addValidators makes a request conditional, and reports whether old allows that.
func addValidators(h http.Header, old *Copy) bool {
	if old.ETag != "" {
		h.Set("If-None-Match", old.ETag)
	}
	if old.LastModified != "" {
		h.Set("If-Modified-Since", old.LastModified)
	}
	return old.ETag != "" || old.LastModified != ""
}
