package fetch

import (
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/origin"
)

// net/http sends "/a/../private" as it is written, and most servers answer it with
// "/private". So a path is checked in each form that a server may give it.

var (
	// decodeDots reads an escaped dot as a dot (RFC 3986, 6.2.2.2).
	decodeDots = strings.NewReplacer("%2e", ".", "%2E", ".")

	// decodeSlashes reads what some servers also take for a separator.
	decodeSlashes = strings.NewReplacer("%2f", "/", "%2F", "/", "%5c", "/", "%5C", "/", `\`, "/")
)

// mayHaveDotSegments is a quick test that is false for nearly every path. It looks for
// a dot that follows a separator, either of which may be escaped.
func mayHaveDotSegments(path string) bool {
	if strings.IndexByte(path, '%') >= 0 {
		return hasDotAfterSeparator(path) || ascii.ContainsFold(path, "%2e") ||
			ascii.ContainsFold(path, "%2f.") || ascii.ContainsFold(path, "%5c.")
	}
	return hasDotAfterSeparator(path)
}

func hasDotAfterSeparator(path string) bool {
	// Paths have fewer dots than slashes, so look for the dots.
	for {
		i := strings.IndexByte(path, '.')
		if i < 0 {
			return false
		}
		if i > 0 && (path[i-1] == '/' || path[i-1] == '\\') {
			return true
		}
		path = path[i+1:]
	}
}

// explain returns the decision for a path or an absolute URL. If the path has dot
// segments, a refusal of its resolved form counts too.
func explain(rules *robots.Rules, pathOrURL string) robots.Decision {
	asWritten := rules.Explain(pathOrURL)
	if !asWritten.Allowed {
		return asWritten
	}
	path := pathOrURL
	if _, rest, ok := origin.Split(pathOrURL); ok {
		path = rest
	}
	if !mayHaveDotSegments(path) {
		return asWritten
	}
	query := ""
	if i := strings.IndexAny(path, "?#"); i >= 0 {
		path, query = path[:i], path[i:]
	}

	standard := decodeDots.Replace(path)
	lenient := mergeSlashes(decodeSlashes.Replace(standard))
	for _, form := range []string{standard, lenient} {
		resolved := removeDotSegments(form)
		if resolved == form {
			continue
		}
		if d := rules.Explain(resolved + query); !d.Allowed {
			return d
		}
	}
	return asWritten
}

func mergeSlashes(path string) string {
	for strings.Contains(path, "//") {
		path = strings.ReplaceAll(path, "//", "/")
	}
	return path
}

// removeDotSegments follows RFC 3986, 5.2.4, for a path that is empty or starts
// with a slash. Unlike path.Clean, it keeps empty segments and a final slash.
func removeDotSegments(path string) string {
	segments := strings.Split(path, "/")
	kept := []string{segments[0]}
	for i := 1; i < len(segments); i++ {
		segment := segments[i]
		if segment != "." && segment != ".." {
			kept = append(kept, segment)
			continue
		}
		if segment == ".." && len(kept) > 1 {
			kept = kept[:len(kept)-1]
		}
		if i == len(segments)-1 {
			kept = append(kept, "")
		}
	}
	return strings.Join(kept, "/")
}
