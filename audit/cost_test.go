package audit

import (
	"fmt"
	"net/http"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// numbered repeats a format with one %d until the text has the given size.
func numbered(format string, size int) string {
	var b strings.Builder
	for i := 0; b.Len() < size; i++ {
		fmt.Fprintf(&b, format, i)
	}
	return b.String()
}

// Ten times the input may allocate about ten times the memory, and the report stays small.
func TestCostFollowsSize(t *testing.T) {
	type response struct{ header, body string }
	for name, build := range map[string]func(n int) response{
		"long prefix": func(n int) response {
			return response{header: strings.Repeat("a", n) + "bot:" + numbered("max-snippet:%d,", n)}
		},
		"repeated word": func(n int) response {
			return response{header: strings.Repeat("a", n) + "bot:" + strings.Repeat("all ", n/4)}
		},
		"unknown words": func(n int) response { return response{body: numbered("<meta name=robots content=x%d>", n)} },
		"dates": func(n int) response {
			return response{body: numbered("<meta name=robots content=unavailable_after:1999-01-01T00:00:00.%dZ>", n)}
		},
		"mistyped tags":   func(n int) response { return response{body: numbered("<meta property=p%d content=noindex>", n)} },
		"blocked scripts": func(n int) response { return response{body: numbered("<script src=/js/%d></script>", n)} },
		"many sites":      func(n int) response { return response{body: numbered("<script src=//h%d.test/js/></script>", n)} },
		"many canonicals": func(n int) response { return response{body: numbered("<link rel=canonical href=/%d>", n)} },
		"many statements": func(n int) response { return response{body: numbered("<meta name=tdm-policy content=/%d>", n)} },
		"one long content": func(n int) response {
			return response{body: `<meta property=robots content="` + numbered("x%d,", n) + `noindex">`}
		},
	} {
		allocated := func(size int) float64 {
			resp := build(size)
			transport := serve(func(w http.ResponseWriter, r *http.Request) {
				if r.URL.Path != "/" {
					fmt.Fprint(w, "User-agent: *\nDisallow: /js/")
					return
				}
				w.Header().Set("Content-Type", "text/html")
				w.Header().Set("X-Robots-Tag", resp.header)
				fmt.Fprint(w, resp.body)
			})
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			r := run(t, Config{Transport: transport}, "https://site.test/")[0]
			runtime.ReadMemStats(&after)
			assert.NoError(t, r.Err, name)
			assert.Less(t, len(fmt.Sprint(r.Findings)), 8<<10, name)
			return float64(after.TotalAlloc - before.TotalAlloc)
		}
		small, large := allocated(30<<10), allocated(300<<10)
		t.Logf("%s: %.1f MB, then %.1f MB", name, small/1e6, large/1e6)
		assert.Less(t, large, 15*small, name)
	}
}
