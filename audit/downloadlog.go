package audit

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"sync"

	"github.com/robots/robots/internal/sniff"
	"github.com/robots/robots/page"
)

// A downloadLog is a transport that watches package fetch download each robots.txt.
// It keeps what an audit needs to know and a crawler does not.
type downloadLog struct {
	next http.RoundTripper

	mu      sync.Mutex
	records map[string]downloadRecord // by origin
}

// A downloadRecord describes the latest download of one site's robots.txt.
type downloadRecord struct {
	redirects int
	challenge bool // a firewall gave the last response
}

type notLoggedKey struct{}

// withoutLogging marks the audit's own requests. Package fetch does not pass a
// request's context values on to the download of robots.txt.
func withoutLogging(ctx context.Context) context.Context {
	return context.WithValue(ctx, notLoggedKey{}, true)
}

func (l *downloadLog) RoundTrip(req *http.Request) (*http.Response, error) {
	resp, err := l.next.RoundTrip(req)
	if req.Context().Value(notLoggedKey{}) != nil {
		return resp, err
	}
	var record downloadRecord
	if err == nil {
		answer := hop{status: resp.StatusCode, header: resp.Header, page: peekPage(req, resp)}
		record.challenge = answer.isChallenge()
	}
	for req.Response != nil {
		req = req.Response.Request
		record.redirects++
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.records == nil {
		l.records = make(map[string]downloadRecord)
	}
	l.records[originOf(req.URL.String())] = record
	return resp, err
}

func (l *downloadLog) CloseIdleConnections() {
	(&http.Client{Transport: l.next}).CloseIdleConnections()
}

// record returns what is known of the download for a URL's site.
func (l *downloadLog) record(url string) downloadRecord {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.records[originOf(url)]
}

// peekPage reads the start of an HTML response, and returns nil for any other.
// The body can still be read from its start afterwards.
func peekPage(req *http.Request, resp *http.Response) *page.Page {
	const peekSize = 64 << 10
	if resp.StatusCode/100 == 3 || resp.StatusCode == http.StatusNotFound {
		return nil // These are common, and are never a challenge.
	}
	start, err := io.ReadAll(io.LimitReader(resp.Body, peekSize))
	var rest io.Reader = resp.Body
	if err != nil {
		rest = failingReader{err}
	}
	resp.Body = struct {
		io.Reader
		io.Closer
	}{io.MultiReader(bytes.NewReader(start), rest), resp.Body}

	if !sniff.IsHTML(start) {
		return nil
	}
	// The title comes early, so it does not matter that the page may be cut.
	p, _ := page.Read(&http.Response{
		Request: req,
		Header:  http.Header{"Content-Type": {"text/html"}},
		Body:    io.NopCloser(bytes.NewReader(start)),
	})
	return p
}

// A failingReader repeats an error that has already been read from a body.
type failingReader struct{ err error }

func (r failingReader) Read([]byte) (int, error) { return 0, r.err }
