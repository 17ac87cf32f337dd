package rowfilter

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext" // encoding/json/jsontext, for Go 1.26

	"github.com/robots/robots/cmd/robots/internal/urllist"
)

// A urlFinder takes the URL from a row. It checks all of a JSON row, but does not decode
// or copy the other fields. Unlike json.Unmarshal, it sees a key that is repeated.
type urlFinder struct {
	row     bytes.Buffer
	decoder jsontext.Decoder

	values     []string // of the field
	hasNonText bool     // the field has a value that is not a string
}

var lenient = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

// find returns the URL of a row that is not blank. The row is a JSON object or a URL.
func (f *urlFinder) find(row []byte, field string) (string, error) {
	row = bytes.TrimSpace(row)
	if row[0] != '{' {
		if bytes.IndexByte(row, '\r') >= 0 {
			return "", errors.New("the row holds a carriage return; lines must end with LF or CRLF")
		}
		url := string(row)
		err := urllist.Check(url, false)
		if err == nil && strings.ContainsFunc(url, unicode.IsSpace) {
			err = errors.New("the row holds white space; give one URL a line, not a table, and write a space as %20")
		}
		return url, err
	}

	f.row, f.values, f.hasNonText = *bytes.NewBuffer(row), f.values[:0], false
	f.decoder.Reset(&f.row, lenient...)
	err := f.readObject(field)
	switch {
	case err != nil:
		return "", fmt.Errorf("the row is not valid JSON: %.200s", strings.TrimPrefix(err.Error(), "jsontext: "))
	case f.decoder.InputOffset() < int64(len(row)):
		return "", errors.New("the row is not valid JSON: there is text after the object")
	case f.hasNonText:
		return "", fmt.Errorf("the field %q is not a string", field)
	case len(f.values) == 0:
		return "", fmt.Errorf("the row has no field %q; name the URL's field with -field", field)
	case len(slices.Compact(f.values)) > 1: // Readers of JSON differ on which one counts.
		return "", fmt.Errorf("the field %q is there twice, with different values", field)
	}
	return strings.TrimSpace(f.values[0]), nil
}

// readObject reads an object and collects the values of a field. The field "a.b" is the
// key "a.b", and also the key "b" in the object "a".
func (f *urlFinder) readObject(field string) error {
	_, err := f.decoder.ReadToken()
	for err == nil && f.decoder.PeekKind() != '}' {
		var text []byte
		if text, err = f.readText(); err != nil {
			break
		}
		rest, isPrefix := strings.CutPrefix(field, string(text))
		switch kind := f.decoder.PeekKind(); {
		case isPrefix && rest == "" && kind == '"':
			text, err = f.readText()
			f.values = append(f.values, string(text))
		case isPrefix && strings.HasPrefix(rest, ".") && kind == '{':
			err = f.readObject(rest[1:])
		default:
			f.hasNonText = f.hasNonText || isPrefix && rest == ""
			_, err = f.decoder.ReadValue()
		}
	}
	if err == nil {
		_, err = f.decoder.ReadToken()
	}
	return err
}

// readText reads a string, which is valid until the next read.
func (f *urlFinder) readText() ([]byte, error) {
	quoted, err := f.decoder.ReadValue()
	if err != nil {
		return nil, err
	}
	if bytes.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1], nil // Bytes that are not UTF-8 stay, because a rule may name them.
	}
	text, _ := jsontext.AppendUnquote(nil, quoted)
	return text, nil
}
