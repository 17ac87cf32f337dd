package lint

import (
	"slices"
	"strings"

	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/syntax"
)

// A comment can silence codes on its own line or, if it stands alone, on the next
// line that is neither blank nor a comment:
//
//	# lint:ignore site-blocked, duplicate because this is the staging site
//	Disallow: /

const ignoreMarker = "lint:ignore"

// ignoredCodes returns the words that follow the marker in a line's comment and
// are joined by commas. It returns nil if there is no marker.
func ignoredCodes(l *line) []Code {
	_, comment, _ := strings.Cut(l.text, "#")
	_, list, found := strings.Cut(ascii.ToLower(comment), ignoreMarker)
	if !found {
		return nil
	}
	var codes []Code
	for item := range strings.SplitSeq(list, ",") {
		code, reason := ascii.CutSpace(ascii.Trim(item))
		codes = append(codes, Code(code))
		if reason != "" {
			break
		}
	}
	return codes
}

// silencedCodes returns what the comments silence. A file cannot silence
// Incomplete, which is about lint and not about a line.
func (d *document) silencedCodes() map[codeOnLine]bool {
	silenced := make(map[codeOnLine]bool)
	var pending []Code
	for _, l := range d.lines {
		pending = append(pending, ignoredCodes(l)...)
		if l.kind == syntax.Comment {
			continue
		}
		for _, code := range pending {
			silenced[codeOnLine{code, l.number}] = code != Incomplete
		}
		pending = pending[:0]
	}
	return silenced
}

func checkIgnoreComments(p *pass) {
	cannotSilence := func(code Code) bool { return code == Incomplete || !slices.Contains(p.codes, code) }
	for _, l := range p.lines {
		codes := ignoredCodes(l)
		i := slices.IndexFunc(codes, cannotSilence)
		if i < 0 {
			continue
		}
		at := l.at(strings.IndexByte(l.text, '#'))
		if codes[i] == "" {
			p.report(at, Hint, "a code is missing after %s; a code is the word in brackets after a finding", ignoreMarker)
		} else {
			p.report(at, Hint, "%s is not a code that %s can silence", quote(string(codes[i])), ignoreMarker)
		}
	}
}
