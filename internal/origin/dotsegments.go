package origin

import (
	"bytes"
	"slices"
	"strings"

	"github.com/robots/robots/internal/ascii"
)

// Resolved returns the other paths that a server may read in a path with dot segments.
// It returns nil for nearly every path. Any query stays as it is.
//
// net/http sends "/a/../private" as it is written, and most servers answer it with
// "/private". Many do the same for "/a/%2e%2e/private", and some for "/a/..%2fprivate".
func Resolved(path string) []string {
	if !mayHaveDotSegments(path) {
		return nil
	}
	query := ""
	if i := strings.IndexAny(path, "?#"); i >= 0 {
		path, query = path[:i], path[i:]
	}
	standard := replaceAll(path, ".", "%2e", "%2E") // RFC 3986, 6.2.2.2
	lenient := mergeSlashes(replaceAll(standard, "/", "%2f", "%2F", "%5c", "%5C", `\`))

	var paths []string
	for _, form := range [...]string{standard, lenient} {
		resolved := RemoveDotSegments(form)
		if resolved != form && !slices.Contains(paths, resolved+query) {
			paths = append(paths, resolved+query)
		}
	}
	return paths
}

func replaceAll(s, replacement string, spellings ...string) string {
	for _, spelling := range spellings {
		s = strings.ReplaceAll(s, spelling, replacement)
	}
	return s
}

func mayHaveDotSegments(path string) bool {
	return hasDotAfterSeparator(path) || hasEscapeNearDot(path)
}

// hasEscapeNearDot reports whether path has an escaped dot, or a dot after an escaped separator.
func hasEscapeNearDot(path string) bool {
	for {
		i := strings.IndexByte(path, '%')
		if i < 0 {
			return false
		}
		path = path[i+1:]
		if ascii.HasPrefixFold(path, "2e") || ascii.HasPrefixFold(path, "2f.") || ascii.HasPrefixFold(path, "5c.") {
			return true
		}
	}
}

// hasDotAfterSeparator reports whether a segment starts with a dot, other than a name such as ".git".
func hasDotAfterSeparator(path string) bool {
	// Paths have fewer dots than slashes, so look for the dots.
	for {
		i := strings.IndexByte(path, '.')
		if i < 0 {
			return false
		}
		afterSeparator := i > 0 && (path[i-1] == '/' || path[i-1] == '\\')
		if path = path[i+1:]; afterSeparator && (path == "" || strings.IndexByte(`./\%?#`, path[0]) >= 0) {
			return true
		}
	}
}

func mergeSlashes(path string) string {
	for strings.Contains(path, "//") {
		path = strings.ReplaceAll(path, "//", "/")
	}
	return path
}

// RemoveDotSegments follows RFC 3986, 5.2.4, for a path that is empty or starts with
// a slash. A dot may be escaped. Unlike path.Clean, it keeps empty segments and a final slash.
func RemoveDotSegments(path string) string {
	if !mayHaveDotSegments(path) {
		return path
	}
	kept := make([]byte, 0, len(path))
	endsInDots := false
	for segment := range strings.SplitSeq(strings.TrimPrefix(path, "/"), "/") {
		dots := replaceAll(segment, ".", "%2e", "%2E")
		endsInDots = dots == "." || dots == ".."
		if dots == ".." {
			kept = kept[:max(bytes.LastIndexByte(kept, '/'), 0)]
		} else if !endsInDots {
			kept = append(append(kept, '/'), segment...)
		}
	}
	if endsInDots {
		kept = append(kept, '/')
	}
	return string(kept)
}
