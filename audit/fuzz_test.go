package audit

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/robots/robots/internal/printable"
)

// Whatever a page says, the audit gives one report whose messages are safe to print.
func FuzzPage(f *testing.F) {
	f.Add("", "no index, \x1b", `<meta property=robots content=none><link rel=canonical href=/b><script src=//x/no></script>`)
	f.Add("//ann:pw@b/\x7f", "bot: unavailable_after: 1999-01-01", `<meta http-equiv=refresh content="0;url=/no">`)
	f.Add("../50%-é%2F?q=5% é", "", `<link rel=canonical href=/100%>`)
	f.Fuzz(func(t *testing.T, location, header, body string) {
		transport := serve(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/robots.txt" {
				fmt.Fprint(w, "User-agent: Googlebot\nDisallow: /no")
				return
			}
			w.Header().Set("Content-Type", "text/html")
			w.Header().Set("X-Robots-Tag", header)
			if r.URL.Path == "/" && location != "" {
				w.Header().Set("Location", location)
				w.WriteHeader(http.StatusFound)
			}
			fmt.Fprint(w, body)
		})
		reports := run(t, Config{Transport: transport}, "https://site.test/")
		require.Len(t, reports, 1)
		for _, finding := range reports[0].Findings {
			require.Equal(t, printable.String(finding.Message), finding.Message)
		}
	})
}
