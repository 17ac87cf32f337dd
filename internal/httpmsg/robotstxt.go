package httpmsg

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/robots/robots/internal/content"
	"github.com/robots/robots/internal/origin"
	"github.com/robots/robots/internal/status"
)

// This file says what a response to a request for robots.txt means, whether it has
// just arrived or was saved.

const (
	// RobotsPath is the path of every site's robots.txt.
	RobotsPath = "/robots.txt"

	// MaxRobotsRedirects is how many redirects to a robots.txt are followed. RFC 9309,
	// 2.3.1.2, asks for at least five. A longer chain counts as a missing file.
	MaxRobotsRedirects = 10

	// MaxHeaderValue is the length of the longest header that is kept or followed.
	MaxHeaderValue = 4 << 10
)

// A StatusError is a response whose status does not tell what the site allows.
type StatusError struct {
	Status int
	Header http.Header
}

func (e *StatusError) Error() string { return "status " + Status(e.Status) }

// Robots is a final response to a request for robots.txt.
type Robots struct {
	Status    int    // 2xx, or a 4xx that means there is no file
	File      []byte // one byte longer than the size limit if it is cut, so that robots.Parse sees that
	Challenge bool   // a firewall answered in place of the site
}

// ReadRobots reads a response that is not a redirect, and does not close its body. If the
// response does not tell what the site allows, it returns an error and sets only Challenge.
// The meter gets the bytes of the file as they are decompressed.
func ReadRobots(resp *http.Response, maxSize int, meter io.Writer) (Robots, error) {
	code := resp.StatusCode
	wantLength, isComplete := completeLength(resp.Header)
	if code == http.StatusPartialContent && isComplete {
		code = http.StatusOK
	}
	unsettled := &StatusError{resp.StatusCode, resp.Header}
	if meaning := status.Of(code); !meaning.HasFile() {
		var page []byte
		if !status.IsMissing(code) { // These two are common, and firewalls do not use them.
			page, _ = io.ReadAll(NewBody(resp.Header, resp.Body, MaxChallengeSize))
		}
		if meaning == status.Unsettled {
			return Robots{Challenge: IsChallenge(resp, page)}, unsettled
		}
		return Robots{Status: code, Challenge: IsChallenge(resp, page)}, nil
	}

	body := NewBody(resp.Header, resp.Body, maxSize+1)
	file, err := io.ReadAll(io.TeeReader(body, meter))
	if err == nil || len(file) > maxSize && errors.Is(err, content.ErrTooLarge) {
		err = body.checkEncoding() // Any text is a valid robots.txt, so a wrong guess would allow everything.
	}
	if err != nil {
		return Robots{}, fmt.Errorf("reading the body: %w", err)
	}
	isShort := resp.StatusCode == http.StatusPartialContent && len(file) < min(wantLength, maxSize)
	if isShort || status.Check(code, file) != nil {
		return Robots{Challenge: IsChallenge(resp, file)}, unsettled
	}
	return Robots{code, bytes.Clone(file), IsChallenge(resp, file)}, nil // without the buffer's spare room
}

// completeLength returns the length of the file if the Content-Range of a 206
// response covers all of it.
func completeLength(h http.Header) (int, bool) {
	value := h.Get("Content-Range")
	if value == "" {
		return 0, false
	}
	var first, last, length int
	_, err := fmt.Sscanf(value, "bytes %d-%d/%d", &first, &last, &length)
	return length, err == nil && first == 0 && last == length-1
}

// RobotsRedirect returns the URL to which a response from base redirects, as
// origin.Normalize spells it. It returns "" if the response is not a redirect, and an
// error if the redirect must not be followed.
func RobotsRedirect(base string, resp *http.Response) (string, error) {
	location := resp.Header.Get("Location")
	if resp.StatusCode/100 != 3 || location == "" {
		return "", nil
	}
	to, err := origin.Resolve(base, location)
	if err == nil {
		to, err = origin.Normalize(to)
	}
	if err != nil || len(location) > MaxHeaderValue {
		return "", fmt.Errorf("refused a redirect to %.100q", origin.Redact(location))
	}
	return to, nil
}
