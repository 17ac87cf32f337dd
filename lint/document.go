package lint

import (
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/dialect"
	"github.com/robots/robots/internal/syntax"
)

// maxLines is the number of lines, not counting blank ones, that a document holds.
// It bounds the memory for a large file of very short lines.
const maxLines = 300_000

// A document is a robots.txt, prepared for the checks. They must not change it.
type document struct {
	src       []byte
	lineCount int  // with the blank ones
	truncated bool // there are more lines than maxLines, or more bytes than the size limit
	isWebPage bool // it has markup and no User-agent line

	lines []*line // without the blank ones
	rules []*line // the Allow and Disallow lines that have a pattern
	// unread holds the lines that have text but no known record. It leaves out markup
	// and binary data, which are reported for the file as a whole.
	unread       []*line
	restrictions map[int32][]*line // the Disallow lines among the rules of each group
	blockAgents  map[int32][]*line // the User-agent lines of each agent block

	// scanDocument leaves these empty.
	files [dialect.Count]*robots.File
	sites sites
	*classIndex
}

// A line is a line of a document.
type line struct {
	number int
	text   string // without the line end
	kind   syntax.Kind

	// The key and the value, and where they start in text. For junk, the key is
	// everything before the comment.
	key, value           string
	keyStart, valueStart int
	hasColon             bool

	group, block int32 // see syntax.Tracker
	startsGroup  bool  // it is the first User-agent line of its group
	inMarkup     bool
	afterBlank   bool // a blank line separates it from the record above
}

func readDocument(src []byte) *document {
	d := scanDocument(src)
	for id := range dialect.Count {
		d.files[id] = parse(src, id)
	}
	d.sites = d.ownSites()
	d.classIndex = newClassIndex(d.file())
	return d
}

// parse returns what a dialect reads of src. The only possible error is for the
// size, which has a check of its own.
func parse(src []byte, id dialect.ID) *robots.File {
	file, _ := robots.Parse(src, robots.WithDialect(robots.Dialect(id)))
	return file
}

// newScanner returns a scanner that reads src as a dialect does.
func newScanner(src []byte, id dialect.ID) *syntax.Scanner {
	s := new(syntax.Scanner)
	s.Reset(src, id, robots.DefaultMaxSize)
	return s
}

// scanDocument returns a document that has its lines, but no parsed rules.
func scanDocument(src []byte) *document {
	d := &document{src: src, restrictions: make(map[int32][]*line), blockAgents: make(map[int32][]*line)}
	s := newScanner(src, dialect.RFC9309)
	afterBlank, hasMarkup := false, false
	for s.Scan() {
		hasMarkup = hasMarkup || s.InMarkup
		switch {
		case s.Kind == syntax.Blank:
			afterBlank = true
		case len(d.lines) == maxLines:
			d.truncated = true
		default:
			d.addLine(s, afterBlank)
			afterBlank = afterBlank && !s.Kind.IsRecord()
		}
	}
	overflow, _ := s.Overflow()
	d.lineCount, d.truncated = s.Number, d.truncated || overflow
	d.isWebPage = hasMarkup && s.Agents == 0
	return d
}

func (d *document) addLine(s *syntax.Scanner, afterBlank bool) {
	text := string(s.Text)
	l := &line{
		number: s.Number, text: text, kind: s.Kind,
		key: text[s.KeyStart:s.KeyEnd], value: text[s.ValueStart:s.ValueEnd],
		keyStart: s.KeyStart, valueStart: s.ValueStart, hasColon: s.HasColon(),
		group: s.Group, block: s.Block, inMarkup: s.InMarkup, afterBlank: afterBlank,
	}
	d.lines = append(d.lines, l)
	switch {
	case l.kind == syntax.UserAgent:
		l.startsGroup = s.StartsGroup()
		d.blockAgents[l.block] = append(d.blockAgents[l.block], l)
	case l.kind.IsRule() && l.value != "":
		d.rules = append(d.rules, l)
		if l.kind == syntax.Disallow && l.group != syntax.NoGroup {
			d.restrictions[l.group] = append(d.restrictions[l.group], l)
		}
	case l.isUnread() && !l.inMarkup && !isBinary(l.text):
		d.unread = append(d.unread, l)
	}
}

// file returns the document as the default dialect reads it.
func (d *document) file() *robots.File { return d.files[dialect.RFC9309] }

// records returns the known records of the given kinds, or of all kinds if none is
// given. It leaves out the text of a web page, which is reported as a whole.
func (d *document) records(kinds ...syntax.Kind) []*line {
	var records []*line
	for _, l := range d.lines {
		isPageText := d.isWebPage && l.inMarkup
		if l.kind.IsRecord() && !isPageText && (len(kinds) == 0 || slices.Contains(kinds, l.kind)) {
			records = append(records, l)
		}
	}
	return records
}

// lineAt returns the line with the given number, or nil if it is not among d.lines.
func (d *document) lineAt(number int) *line {
	i, found := slices.BinarySearchFunc(d.lines, number, func(l *line, number int) int { return l.number - number })
	if !found {
		return nil
	}
	return d.lines[i]
}

// atValueOf returns the position of the value on the line with the given number.
func (d *document) atValueOf(number int) position {
	l := d.lineAt(number)
	if l == nil {
		return position{number, 1}
	}
	return l.atValue()
}

func (l *line) isUnread() bool { return l.kind == syntax.Junk || l.kind == syntax.Unknown }

func (l *line) keyEnd() int   { return l.keyStart + len(l.key) }
func (l *line) valueEnd() int { return l.valueStart + len(l.value) }

// content returns the line without its indentation and its comment.
func (l *line) content() string { return l.text[l.keyStart:l.valueEnd()] }

func (l *line) at(offset int) position      { return position{l.number, offset + 1} }
func (l *line) atKey() position             { return l.at(l.keyStart) }
func (l *line) atValue() position           { return l.at(l.valueStart) }
func (l *line) inValue(offset int) position { return l.at(l.valueStart + offset) }

// replace returns the line with text in place of its bytes from start to end.
func (l *line) replace(start, end int, text string) string {
	return l.text[:start] + text + l.text[end:]
}

func (l *line) withKey(key string) string      { return l.replace(l.keyStart, l.keyEnd(), key) }
func (l *line) withValue(value string) string  { return l.replace(l.valueStart, l.valueEnd(), value) }
func (l *line) withContent(text string) string { return l.replace(l.keyStart, l.valueEnd(), text) }

// withValues returns one line for each value, all with the line's key. The comment stays on the last.
func (l *line) withValues(values []string) string {
	return l.withValue(strings.Join(values, "\n"+l.kind.Key()+": "))
}
