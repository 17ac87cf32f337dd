package lint

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/origin"
	"github.com/robots/robots/internal/record"
	"github.com/robots/robots/internal/syntax"
)

func checkLeadingSlash(p *pass) {
	for _, l := range p.rules {
		if record.StartsLikePattern(l.value) {
			continue
		}
		found := p.report(l.atValue(), Error, "every path starts with /, so %s matches nothing", quote(l.value))
		firstSegment, rest, _ := strings.Cut(l.value, "/")
		switch {
		case strings.ContainsAny(l.value, " \t"):
			// It may be a sentence or a list.
		case firstSegment == "." && rest != "":
			fixPattern(found, l, "/"+rest)
		case isAnswer(l.value):
		case isPathSegment(firstSegment):
			fixPattern(found, l, "/"+l.value)
		case l.value[0] == '?' || l.value[0] == '&' || isFileExtension(strings.TrimSuffix(l.value, "$")):
			found.fix(l.withValue("/*" + l.value)).doubt(matchesMore)
		default:
			proposePath(found, l, p.sites)
		}
	}
}

// fixPattern proposes a new pattern for a rule. It may match more than was meant unless
// it ends with a whole directory or file, or says where its path ends: "de" is for the
// German pages, and "/de" also matches /delivery/.
func fixPattern(found *report, l *line, pattern string) {
	found.fix(l.withValue(pattern))
	name := strings.TrimRight(pattern, "*")
	if !strings.HasSuffix(name, "/") && !strings.HasSuffix(name, "$") && !strings.Contains(name, "?") && !isFileExtension(path.Ext(name)) {
		found.doubt(matchesMore)
	}
}

// fileExtensions are common at the end of a path, and rare at the end of a host name.
var fileExtensions = strings.Fields(`.htm .html .shtml .xhtml .php .asp .aspx .ashx .axd .jsp .cfm .cgi
	.txt .xml .json .pdf .doc .docx .xls .xlsx .css .js .gif .jpg .jpeg .png .svg .swf .ico`)

func isFileExtension(s string) bool { return slices.Contains(fileExtensions, ascii.ToLower(s)) }

// isPathSegment reports whether s is the name of a directory or a file, and cannot
// be a host name or a query parameter.
func isPathSegment(s string) bool {
	name, _, _ := strings.Cut(s, "?")
	name = strings.TrimRight(name, "*$")
	first, _ := utf8.DecodeRuneInString(name)
	if !unicode.IsLetter(first) && !unicode.IsDigit(first) && first != '_' {
		return false
	}
	if strings.ContainsAny(name, `=&:,;\`) || ascii.HasPrefixFold(name, "utm_") || ascii.EqualFold(name, "localhost") {
		return false
	}
	return !strings.Contains(name, ".") || isFileExtension(path.Ext(name))
}

// isAnswer reports whether a pattern is a word that answers the key, as in "Disallow: none".
func isAnswer(pattern string) bool {
	words := []string{"all", "any", "everything", "none", "nothing", "yes", "no", "true", "false", "null", "undefined"}
	return slices.Contains(words, ascii.ToLower(pattern))
}

func checkFullURLs(p *pass) {
	for _, l := range p.rules {
		_, _, isURL := origin.Split(l.value)
		if isURL {
			found := p.report(l.atValue(), Error, "a rule is compared with the path only, so a rule with a scheme and a host matches nothing")
			proposePath(found, l, p.sites)
		} else if hostWithoutScheme.MatchString(l.value) && !isPathSegment(origin.Host("http:"+l.value)) {
			p.report(l.atValue(), Warning, "a rule is compared with the path only, so crawlers read this host as part of a path")
		}
	}
}

var hostWithoutScheme = regexp.MustCompile(`^//[\w.-]+\.[a-zA-Z]+(:\d+)?/`)

// proposePath proposes the path as the pattern of a rule that starts with a host. Such
// a rule is often meant for another host, or for the site's twin under http or without
// "www.". Its path would then block the site's own pages.
func proposePath(found *report, l *line, own sites) {
	url := l.value
	_, _, hasScheme := origin.Split(url)
	if !hasScheme {
		scheme, _, _ := strings.Cut(cmp.Or(own.origin, "http:"), ":")
		url = scheme + "://" + url
	}
	_, path, _ := origin.Split(url)
	host := origin.BareHost(url)
	if !strings.HasPrefix(path, "/") || strings.Trim(path, "/*") == "" || strings.ContainsAny(path, " \t") || !strings.Contains(host, ".") {
		return
	}
	// A host with "www." or with no subdomain at all is probably the site itself.
	isLikely := len(own.hosts) == 0 && (host != origin.Host(url) || hasScheme && strings.Count(host, ".") == 1)
	if isLikely || own.hosts[host] && len(own.hosts) == 1 {
		if site, _ := origin.Of(url); site != own.origin || isStorageHost(host) {
			found.doubt("apply a rule that was meant for another scheme or host")
		}
		fixPattern(found, l, path)
	}
}

func checkDollars(p *pass) {
	for _, l := range p.rules {
		i := strings.IndexByte(strings.TrimSuffix(l.value, "$"), '$')
		if i < 0 {
			continue
		}
		severity := Warning
		if ascii.IsLetter(l.value[i+1]) {
			severity = Hint // names such as $filter and $file are part of many URLs
		}
		p.report(l.inValue(i), severity, "$ means the end of the URL only at the end of a rule; here it matches a dollar sign")
	}
}

// listedPaths returns the paths in a pattern that is a list of paths, or nil.
func listedPaths(pattern string) []string {
	paths := strings.FieldsFunc(pattern, func(r rune) bool { return r == ' ' || r == '\t' || r == ',' || r == ';' })
	isNotPath := func(s string) bool {
		return !record.StartsLikePattern(s) || strings.HasPrefix(s, "//") || strings.Trim(s, "/*$") == ""
	}
	if len(paths) < 2 || slices.ContainsFunc(paths, isNotPath) {
		return nil
	}
	// Commas and semicolons are part of many URLs, as in /a;*b.
	if !strings.ContainsAny(pattern, " \t") && strings.Count(pattern, ",/") != len(paths)-1 {
		return nil
	}
	return paths
}

func checkSeveralPaths(p *pass) {
	for _, l := range p.rules {
		paths := listedPaths(l.value)
		if paths == nil {
			continue
		}
		second := len(paths[0]) + strings.Index(l.value[len(paths[0]):], paths[1])
		found := p.report(l.inValue(second), Warning, "a rule holds one path, so crawlers read this list as a single path")
		if slices.ContainsFunc(paths, func(path string) bool { return path[0] != '/' }) {
			continue // "/docs/ *.pdf" is more likely "/docs/*.pdf".
		}
		found.fix(l.withValues(paths))
		// A space alone may be a stray one, and a comma alone may be part of a URL.
		if strings.Count(l.value, ", /")+strings.Count(l.value, "; /") < len(paths)-1 {
			found.doubt("divide what was meant as one path")
		}
	}
}

func checkStraySpaces(p *pass) {
	for _, l := range p.rules {
		first, rest := ascii.CutSpace(l.value)
		if rest == "" {
			continue
		}
		// A space between two words, as in "/My Documents", is part of the path.
		if strings.HasSuffix(first, "/") || strings.HasSuffix(first, "$") || strings.IndexAny(rest, "/;<") == 0 {
			p.report(l.inValue(len(first)), Warning,
				"crawlers read the space and %s as part of the path, so the rule probably matches nothing", quote(rest))
		}
	}
}

// isCutAtHash reports whether the comment of a line seems to be a part of its value.
func isCutAtHash(l *line) bool {
	comment, isAttached := strings.CutPrefix(l.text[l.valueEnd():], "#")
	return isAttached && comment != "" && !ascii.IsSpace(comment[0])
}

func checkHashes(p *pass) {
	for _, l := range p.rules {
		if isCutAtHash(l) {
			p.report(l.at(l.valueEnd()), Warning, "# starts a comment, so the rule is just %s; crawlers never send the fragment of a URL", quote(l.value))
		}
	}
}

var entity = regexp.MustCompile(`&(amp|lt|gt|quot|apos|nbsp);`)

func checkEntities(p *pass) {
	values := make(map[string]bool)
	for _, l := range p.rules {
		values[l.value] = true
	}
	for _, l := range p.records(syntax.Allow, syntax.Disallow, syntax.Sitemap) {
		span := entity.FindStringIndex(l.value)
		if span == nil {
			continue
		}
		at, written := l.inValue(span[0]), l.value[span[0]:span[1]]
		const message = "crawlers do not decode HTML, so this line is only for URLs that really contain %s"
		decoded := strings.ReplaceAll(l.value, "&amp;", "&")
		// Sites block the broken links that escaping twice creates, with a rule for
		// the entity alone, or with rules for both spellings.
		isDeliberate := strings.Trim(l.value[span[1]:], "*$") == "" || decoded != l.value && values[decoded]
		if isDeliberate {
			p.report(at, Hint, message, quote(written))
			continue
		}
		found := p.report(at, Warning, message, quote(written))
		if !entity.MatchString(decoded) {
			found.fix(l.withValue(decoded)).doubt("miss the URLs that do")
		}
	}
}

var (
	// regexpSyntax matches escapes, alternatives and repeated wildcards: \. \d (a|b) /a/|/b .{gif,png} (.*) [^/]+ .+$
	regexpSyntax = regexp.MustCompile(`\\[.?dw/]|\([^()|=]*\|[^()=]*\)|/\|/|\.\{\w+(,\w+)+\}|\(\.[*+]\)|\[\^[^\]]+\]|\.\+\$?$`)
	// likelyRegexp matches a range such as [0-9] or [a-fA-F], but not the brackets in
	// "?size[]=". It also matches "/.*", which may instead be meant for hidden files.
	likelyRegexp = regexp.MustCompile(`\[(0-9|1-9|a-[fz]|A-[FZ])+[-_]?\]|/\.\*`)
)

func checkRegularExpressions(p *pass) {
	for _, l := range p.rules {
		severity, span := Warning, regexpSyntax.FindStringIndex(l.value)
		if span == nil {
			severity, span = Hint, likelyRegexp.FindStringIndex(l.value)
		}
		if span != nil {
			p.report(l.inValue(span[0]), severity,
				"%s looks like a regular expression, but in a rule only * and a final $ are special", quote(l.value[span[0]:span[1]]))
		}
	}
}
