//go:build !race

// These tests read very large inputs on one goroutine. The race detector would
// only make them slow.

package page_test

import (
	"errors"
	"io"
	"net/http"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/corpus"
)

func TestErrorsComeWithWhatWasFound(t *testing.T) {
	reset := errors.New("reset")
	for want, rest := range map[error]io.Reader{
		reset:              iotest.ErrReader(reset),
		robots.ErrTooLarge: strings.NewReader(strings.Repeat("x", 32<<20)),
	} {
		p, err := readChanged(func(r *http.Response) { r.Body = io.NopCloser(io.MultiReader(r.Body, rest)) }, noindex+"<a href=/a>")
		assert.ErrorIs(t, err, want)
		assert.True(t, p.Incomplete)
		assert.True(t, p.Tags.For("bot").NoIndex)
		assert.Equal(t, []string{site + "/a"}, linkURLs(p))
	}

	p, err := readChanged(func(r *http.Response) { r.Request = nil }, "<a href=/a><a href="+site+"/b>")
	assert.ErrorContains(t, err, "relative URL")
	assert.Equal(t, []string{site + "/b"}, linkURLs(p))
}

func TestLongBaseIsNotCopiedForEveryLink(t *testing.T) {
	body := "<base href=/" + strings.Repeat("a", 1<<20) + "/>" + corpus.Numbered(10_000, "<a href=%d>")
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := readChanged(unchanged, body)
	runtime.ReadMemStats(&after)
	assert.ErrorIs(t, err, robots.ErrTooLarge)
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(1<<30), "all links would take 10 GiB")
}
