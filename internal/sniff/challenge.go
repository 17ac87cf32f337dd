package sniff

import (
	"net/http"
	"slices"
	"strings"

	"github.com/robots/robots/internal/ascii"
)

// challengeHeaders are set by a firewall only on a response of its own making.
var challengeHeaders = []string{"Cf-Mitigated", "X-Amzn-Waf-Action", "X-Vercel-Mitigated", "Sg-Captcha"}

// challengeTitles are the whole titles of firewalls' pages, in lower case and
// without final punctuation.
var challengeTitles = []string{
	"attention required! | cloudflare",
	"bot verification",
	"checking your browser",
	"checking your browser before accessing",
	"client challenge",
	"ddos-guard",
	"human verification",
	"just a moment",
	"making sure you're not a bot",
	"one moment, please",
	"pardon our interruption",
	"please wait... | cloudflare",
	"radware bot manager captcha",
	"robot challenge screen",
	"sucuri website firewall - access denied",
	"vercel security checkpoint",
}

// IsChallenge reports whether a response is a firewall's test for robots, or its
// refusal of one, and not the site's own content. The title is that of the HTML
// page, or "" if it is not known.
func IsChallenge(header http.Header, title string) bool {
	for _, name := range challengeHeaders {
		if header.Get(name) != "" {
			return true
		}
	}
	title = strings.TrimRight(strings.TrimSpace(title), ".…!")
	return slices.Contains(challengeTitles, ascii.ToLower(title))
}
