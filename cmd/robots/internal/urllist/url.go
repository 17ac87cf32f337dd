package urllist

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/origin"
	"github.com/robots/robots/internal/pattern"
	"github.com/robots/robots/internal/printable"
)

// Each of these completes a sentence that starts with the text in question.
var (
	errTooLong   = errors.New("is longer than the limit of 16 KiB")
	errSeveral   = errors.New("holds more than one URL or column")
	errPath      = errors.New("is a path; a whole URL is needed to find its site")
	errNoScheme  = errors.New("is not a URL, which starts with http:// or https://")
	errWideRow   = errors.New("has more columns than the other rows; put a URL with a separator in it in quotes")
	errShifted   = errors.New("has its URL in another column than the other rows")
	errCutRow    = errors.New("ends inside a quoted cell, so the file is probably cut short")
	errLostBytes = errors.New("has letters that were lost when the file was saved; export it again as UTF-8")
	errPacked    = errors.New("is a whole row in one pair of quotes, as Excel saves a table that it did not split into columns; use the original export")
)

// Check returns an error that quotes s if it is not a URL that can be checked.
// A path is accepted if paths is true.
func Check(s string, paths bool) error {
	if problem := (&urlChecker{paths: paths}).problemOf(s); problem != nil {
		return fmt.Errorf("%s %w", quote(s), problem)
	}
	return nil
}

// A urlChecker finds what is wrong with URLs.
type urlChecker struct {
	paths bool
	site  string // the origin of the last valid URL, as it was written
}

// isOnLastSite is a quick test that most URLs of a list pass.
func (c *urlChecker) isOnLastSite(s string) bool {
	path, ok := strings.CutPrefix(s, c.site)
	return ok && c.site != "" && strings.HasPrefix(path, "/")
}

func (c *urlChecker) problemOf(s string) error {
	switch {
	case len(s) > pattern.MaxPath:
		return errTooLong
	case holdsSeveral(s):
		return errSeveral
	case strings.HasPrefix(s, "//") && hostAndPath.MatchString(s[len("//"):]):
		return errNoScheme
	case strings.HasPrefix(s, "/") && c.paths:
		return nil
	case strings.HasPrefix(s, "/"):
		return errPath
	case c.isOnLastSite(s) && !strings.Contains(s, "@"):
		return nil
	}
	site, _, isAbsolute := origin.Split(s)
	if !isAbsolute {
		return errNoScheme
	}
	if err := origin.CheckPassword(s); err != nil {
		return fmt.Errorf("has a password (not shown here) that makes the URL invalid: %w", err)
	}
	if _, err := origin.Of(s); err != nil {
		return fmt.Errorf("is not a URL: %w", err)
	}
	c.site = site
	return nil
}

var (
	// secondURL matches the start of a second URL, or of a comment. After a "?", a
	// comma or a semicolon may well be followed by a URL that is a parameter.
	secondURL = regexp.MustCompile(`(?i) +([/#]|\S*://)|^[^?]*[,;|]https?://`)

	hostAndPath = regexp.MustCompile(`^(\S*@)?([\pL\d-]+\.)+\pL{2,}(:\d+)?([/?]|$)|^(\d+\.){3}\d+(:\d+)?/|^localhost[:/]`)
	schemeStart = regexp.MustCompile(`(?i)^\S*(:/|//)|^https?[:;/]`)
)

func holdsSeveral(s string) bool {
	if !hasSeparator(s) {
		return false
	}
	mayHaveSecond := strings.Contains(s, " ") || strings.LastIndex(s, "://") > strings.IndexAny(s, ",;|")
	return strings.ContainsAny(s, "\t\n") || mayHaveSecond && secondURL.MatchString(s)
}

var separatorBytes = [256]bool{'\t': true, '\n': true, ' ': true, ',': true, ';': true, '|': true}

// hasSeparator is several times as fast as strings.ContainsAny.
func hasSeparator(s string) bool {
	for i := range len(s) {
		if separatorBytes[s[i]] {
			return true
		}
	}
	return false
}

// startsAsURL reports whether a cell starts as a whole URL or a path does.
func startsAsURL(cell string) bool {
	_, _, isAbsolute := origin.Split(cell)
	return isAbsolute || strings.HasPrefix(cell, "/")
}

// isMeantAsURL reports whether a cell is a URL or a mistyped one, such as
// "example.com/a". Such a cell is never taken for a title.
func isMeantAsURL(cell string) bool {
	const enough = 256
	cell = cell[:min(len(cell), enough)]
	return startsAsURL(cell) || hostAndPath.MatchString(cell) || schemeStart.MatchString(cell)
}

// isPadding reports whether c is white space or another invisible character that
// editors and copying leave around text. 0x1A ends a file from DOS.
func isPadding(c rune) bool {
	return unicode.IsSpace(c) || c >= utf8.RuneSelf && unicode.Is(unicode.Cf, c) || c == 0x1a
}

func trim(s string) string {
	if s == "" || ascii.IsGraphic(s[0]) && ascii.IsGraphic(s[len(s)-1]) {
		return s
	}
	return strings.TrimFunc(s, isPadding)
}

// quote makes text from the list fit for a message.
func quote(s string) string {
	return printable.Quote(origin.RedactText(origin.Redact(s)), 100)
}
