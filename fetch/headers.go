package fetch

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/robots/robots/internal/ascii"
)

const (
	// maxHeaderValue is the length of the longest header that is kept or followed.
	maxHeaderValue = 4 << 10

	maxRetryAfter = 24 * time.Hour

	// freshFor is this package's own Cache-Control directive. It carries the effect
	// of Age and Expires, for which existing Stores have no field.
	freshFor = "fresh-for"
)

// withHeaders returns cp with the values from h that a Copy keeps. Those that h
// lacks, as in a 304 response, stay as they are.
func withHeaders(cp Copy, h http.Header, now time.Time) *Copy {
	get := func(name string) string {
		value := strings.Join(h.Values(name), ", ")
		if len(value) > maxHeaderValue {
			return ""
		}
		return strings.Clone(value)
	}
	// The validators of an error page do not tell whether the file has come back.
	if cp.hasFile() {
		cp.ETag = cmp.Or(get("ETag"), cp.ETag)
		cp.LastModified = cmp.Or(get("Last-Modified"), cp.LastModified)
	}

	previous, _, _ := strings.Cut(cp.CacheControl, freshFor+"=")
	cp.CacheControl = cmp.Or(get("Cache-Control"), strings.TrimSuffix(previous, ", "))
	remaining := remainingLifetime(cp.CacheControl, h, now)
	if remaining < lifetime(cp.CacheControl) {
		if cp.CacheControl != "" {
			cp.CacheControl += ", "
		}
		cp.CacheControl += fmt.Sprintf("%s=%d", freshFor, max(remaining, 0)/time.Second)
	}
	return &cp
}

// lifetime returns how long a copy with this CacheControl is fresh.
func lifetime(cacheControl string) time.Duration {
	d, ok := maxAge(cacheControl)
	if !ok {
		return maxFresh
	}
	return min(max(d, minFresh), maxFresh)
}

// remainingLifetime returns how much longer a response is fresh (RFC 9111, 4.2).
func remainingLifetime(cacheControl string, h http.Header, now time.Time) time.Duration {
	total, ok := maxAge(cacheControl)
	switch {
	case ok:
	case h.Get("Expires") != "":
		total, _ = untilDate(h.Get("Expires"), h, now) // an invalid date has passed
	default:
		total = maxFresh
	}
	age, _ := parseSeconds(h.Get("Age"))
	return total - age
}

// maxAge returns the shortest lifetime that a Cache-Control value gives, if any.
func maxAge(cacheControl string) (shortest time.Duration, found bool) {
	for directive := range strings.SplitSeq(ascii.ToLower(cacheControl), ",") {
		name, value, hasValue := strings.Cut(ascii.Trim(directive), "=")
		var d time.Duration
		switch {
		case name == "no-store", name == "no-cache" && !hasValue:
		case name == "max-age", name == freshFor:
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

// retryAfter returns the time that a Retry-After header asks for, if it is valid.
func retryAfter(h http.Header, now time.Time) (time.Duration, bool) {
	value := ascii.Trim(h.Get("Retry-After"))
	// Some servers send a fraction, such as "2.5". It is rounded up.
	whole, fraction, _ := strings.Cut(value, ".")
	d, ok := parseSeconds(whole)
	if strings.Trim(fraction, "0") != "" {
		d += time.Second
	}
	if !ok {
		d, ok = untilDate(value, h, now)
	}
	return min(d, maxRetryAfter), ok
}

// parseSeconds reads a number of seconds. One that is too large becomes 136 years.
func parseSeconds(s string) (time.Duration, bool) {
	n, err := strconv.ParseUint(s, 10, 32)
	return time.Duration(n) * time.Second, err == nil || errors.Is(err, strconv.ErrRange)
}

// untilDate returns the time until an HTTP date, or 0 if that has passed. It counts
// from the Date in h if there is one, because the site's clock may be wrong.
func untilDate(date string, h http.Header, now time.Time) (time.Duration, bool) {
	t, err := http.ParseTime(date)
	if err != nil {
		return 0, false
	}
	if siteNow, err := http.ParseTime(h.Get("Date")); err == nil {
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

// completeLength returns the length of the file if the Content-Range of a 206
// response covers all of it.
func completeLength(h http.Header) (int, bool) {
	var first, last, length int
	_, err := fmt.Sscanf(h.Get("Content-Range"), "bytes %d-%d/%d", &first, &last, &length)
	return length, err == nil && first == 0 && last == length-1
}
