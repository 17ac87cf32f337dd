package toolnet

import (
	"encoding/base64"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/robots/robots/internal/origin"
)

// Credentials holds a user's passwords and private headers, each for the origin that
// it was given for. The zero value has none. It is safe for concurrent use.
//
// After Add("https://ann:secret@staging.example/page"), every request to
// https://staging.example carries ann's password, including the one for
// robots.txt. A request to http://staging.example, or to another host or port,
// does not. The decision is made for each request, so it holds for redirects too.
type Credentials struct {
	mu      sync.RWMutex
	headers map[string]http.Header // by origin
}

// Add records the user name and password in rawURL, if it has any.
func (s *Credentials) Add(rawURL string) {
	if value := Authorization(rawURL); value != "" {
		s.AddHeader(rawURL, http.Header{"Authorization": {value}})
	}
}

// AddHeader records headers for the origin of rawURL. If the origin already has
// a header of the same name, the earlier one is kept.
func (s *Credentials) AddHeader(rawURL string, header http.Header) {
	o, err := origin.Of(rawURL)
	if err != nil || len(header) == 0 {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.headers == nil {
		s.headers = make(map[string]http.Header)
	}
	// A stored header is replaced, not changed, because requests may be reading it.
	merged := make(http.Header)
	for name, values := range header {
		for _, value := range values {
			merged.Add(name, value)
		}
	}
	maps.Copy(merged, s.headers[o])
	s.headers[o] = merged
}

// Header returns the headers for the origin of rawURL, or nil if there are none.
// The caller must not change them.
func (s *Credentials) Header(rawURL string) http.Header {
	o, _ := origin.Of(rawURL)
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.headers[o]
}

// Authorization returns the value of the Authorization header for the user name
// and password in rawURL, or "" if it has none.
func Authorization(rawURL string) string {
	start, _, _ := origin.Split(rawURL)
	_, authority, _ := strings.Cut(start, "://")
	at := strings.LastIndexByte(authority, '@')
	if at <= 0 {
		return ""
	}
	user, password, _ := strings.Cut(authority[:at], ":")
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(unescape(user)+":"+unescape(password)))
}

// unescape decodes percent escapes. As in a browser, a password such as "100%"
// is taken as written.
func unescape(s string) string {
	if decoded, err := url.PathUnescape(s); err == nil {
		return decoded
	}
	return s
}
