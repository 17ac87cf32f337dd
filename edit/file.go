package edit

import (
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/content"
	"github.com/robots/robots/internal/dialect"
)

// ErrUnsafe means that an edit was refused because it would not do what it says,
// or would do more. The error that wraps it gives the reason.
var ErrUnsafe = errors.New("edit: the file cannot be edited safely")

var (
	errUTF16 = fmt.Errorf("%w: it is in UTF-16, which Google and Yandex do not read; save it as UTF-8 first", ErrUnsafe)

	errIsTooLarge    = fmt.Errorf("%w: it is larger than %s", ErrUnsafe, engineLimit)
	errGrowsTooLarge = fmt.Errorf("%w: it would become larger than %s", ErrUnsafe, engineLimit)
	engineLimit      = fmt.Sprintf("%d KiB; Google reads no further, and Yandex ignores such a file", dialect.EngineLimit>>10)
)

// A File is a robots.txt that can be edited. The zero value is an empty file.
//
// A File must not be copied after first use. It is not safe to use from several
// goroutines while it is being edited.
type File struct {
	// The lines form a linked list. Its head is not a line of the file, but holds the text
	// before the first one: a byte-order mark, or all of a file that cannot be edited.
	head, last *line
	size       int   // in bytes
	serial     int   // of the newest line
	readOnly   error // why the file cannot be edited, or nil

	// top lists the lines that belong to no group or block, and the User-agent lines by name.
	top [dialect.Count]scope

	undo []func() // takes back the changes of the edit in progress, if run in reverse
}

// Parse returns a File that holds a copy of src. Malformed input never causes an
// error. The only error is [robots.ErrTooLarge], for more than
// [robots.DefaultMaxSize] bytes, and no File comes with it.
//
// A file in UTF-16, or of more than 500 KiB, is accepted and can be written back.
// But search engines would not see an edit of it as intended, so every edit fails
// with [ErrUnsafe].
func Parse(src []byte) (*File, error) {
	f := new(File)
	if err := f.UnmarshalText(src); err != nil {
		return nil, err
	}
	return f, nil
}

// load makes f hold src and nothing else.
func (f *File) load(src []byte) {
	head := new(line)
	*f = File{head: head, last: head}
	switch {
	case content.IsUTF16(src):
		f.readOnly = errUTF16
	case len(src) > dialect.EngineLimit:
		f.readOnly = errIsTooLarge
	default:
		for _, l := range readLines(src) {
			f.link(f.last, l)
		}
	}
	head.text, f.size = string(src[:len(src)-f.size]), len(src)
}

// Bytes returns the text of the file in a new slice.
func (f *File) Bytes() []byte {
	text := make([]byte, 0, f.size)
	for l := f.head; l != nil; l = l.next {
		text = append(text, l.text...)
		text = append(text, l.end...)
	}
	return text
}

// MarshalText returns the text of the file, so that a File is a string in JSON.
// It fails if the text is not valid UTF-8, which JSON would change.
func (f File) MarshalText() ([]byte, error) {
	text := f.Bytes()
	if !utf8.Valid(text) {
		return nil, errors.New("edit: the file is not valid UTF-8; store the result of Bytes instead")
	}
	return text, nil
}

// UnmarshalText replaces f with the result of [Parse].
func (f *File) UnmarshalText(text []byte) error {
	if len(text) > robots.DefaultMaxSize {
		return robots.ErrTooLarge
	}
	f.load(text)
	return nil
}

// apply runs an edit. If the edit fails, or makes the file too large, apply takes
// back all its changes.
func (f *File) apply(edit func() error) error {
	if f.readOnly != nil {
		return f.readOnly
	}
	if f.head == nil {
		f.load(nil)
	}
	err := edit()
	if err == nil && f.size > dialect.EngineLimit {
		err = errGrowsTooLarge
	}
	if err != nil && len(f.undo) > 0 {
		for _, undo := range slices.Backward(f.undo) {
			undo()
		}
		f.load(f.Bytes()) // The undo steps restore the text, but not the index.
	}
	f.undo = nil
	return err
}

// applyFor is like apply, for an edit that is for one agent.
func (f *File) applyFor(agent string, edit func(*target) error) error {
	return f.apply(func() error {
		t, err := f.newTarget(agent)
		if err != nil {
			return err
		}
		return edit(t)
	})
}
