package robots

import "github.com/robots/robots/internal/enum"

// A Directive is one item of a robots meta tag or an X-Robots-Tag header. In its
// strings, U+FFFD replaces bytes that are not UTF-8.
type Directive struct {
	Name   string // in lower case, such as "noindex" or "max-snippet"
	Value  string // as written; "" for a directive without a value
	Agent  string // the crawler that it addresses, in lower case and cut at 128 bytes; "" for all
	Source Source
	Status Status
}

// String returns the directive's name and any value. Unless the directive is
// [Valid], that is the site's own text and may hold control characters.
func (d Directive) String() string {
	if d.Value == "" {
		return d.Name
	}
	return d.Name + ":" + d.Value
}

// A Source is the place where a [Directive] was found. In JSON it is a word.
type Source uint8

// The sources.
const (
	InHeader Source = iota // a response header
	InHead                 // a tag in the document's head
	InBody                 // a tag after the end of the head
	InPage                 // a tag given to ParseMetaTag, so its place is not known
)

var sourceWords = enum.Words[Source]{InHeader: "header", InHead: "head", InBody: "body", InPage: "page"}

// String returns "header", "head", "body" or "page".
func (s Source) String() string { return sourceWords[min(s, InPage)] }

// MarshalText returns the same word as [Source.String].
func (s Source) MarshalText() ([]byte, error) { return sourceWords.Text(s) }

// UnmarshalText reads what [Source.MarshalText] writes.
func (s *Source) UnmarshalText(text []byte) error { return sourceWords.SetText(s, text) }

// UnmarshalJSON reads a Source as a word or as its number.
func (s *Source) UnmarshalJSON(data []byte) error { return sourceWords.SetJSON(s, data) }

// A Status says whether a [Directive] has any effect. In JSON it is a word.
type Status uint8

// The statuses.
const (
	Valid        Status = iota
	UnknownName         // not a directive that this package knows
	InvalidValue        // a known directive that is ignored because of its value
)

var directiveStatusWords = enum.Words[Status]{Valid: "valid", UnknownName: "unknown", InvalidValue: "invalid"}

// String returns "valid", "unknown" or "invalid".
func (s Status) String() string { return directiveStatusWords[min(s, InvalidValue)] }

// MarshalText returns the same word as [Status.String].
func (s Status) MarshalText() ([]byte, error) { return directiveStatusWords.Text(s) }

// UnmarshalText reads what [Status.MarshalText] writes.
func (s *Status) UnmarshalText(text []byte) error { return directiveStatusWords.SetText(s, text) }

// UnmarshalJSON reads a Status as a word or as its number.
func (s *Status) UnmarshalJSON(data []byte) error { return directiveStatusWords.SetJSON(s, data) }
