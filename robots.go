package robots

import (
	"errors"
	"io"
	"sync/atomic"

	"github.com/robots/robots/internal/dialect"
	"github.com/robots/robots/internal/pattern"
)

// DefaultMaxSize is the size in bytes of the largest robots.txt that [Parse] and
// [Read] take whole, unless [WithMaxSize] says otherwise.
const DefaultMaxSize = 4 << 20

// ceilingMaxSize keeps a file's text, which escaping can make several times as
// long, within reach of 32-bit offsets.
const ceilingMaxSize = 256 << 20

// ErrTooLarge means that a robots.txt or a page went on past the size limit.
// It comes together with a usable result, made of what stood before the limit.
var ErrTooLarge = errors.New("robots: input is larger than the size limit")

// A File is a parsed robots.txt. It cannot be changed and is safe for
// concurrent use. The zero value is an empty file, which allows everything.
//
// A *File can be stored with encoding/json or encoding/gob, and gives the same
// answers when read back.
type File struct {
	first   atomic.Pointer[asked]          // see For
	names   atomic.Pointer[directory]      // built when a second crawler asks
	paces   atomic.Pointer[map[int32]pace] // by run; read when first asked for
	cleaner atomic.Pointer[cleaner]        // built by the first call of Clean

	ignoredTooLarge bool // too large for its dialect, which then allows everything
	table           pattern.Table
	agents          []agentLine
	records         []recordLine
}

// An Option changes how [Parse] and [Read] read a file.
type Option func(*options)

type options struct {
	dialect dialect.ID
	maxSize int
}

// WithDialect reads the file in dialect d. The default is [RFC9309], which
// also stands in for a value that is no dialect.
func WithDialect(d Dialect) Option {
	if !d.valid() {
		d = RFC9309
	}
	return func(o *options) { o.dialect = dialect.ID(d) }
}

// WithMaxSize sets the size limit, which can be at most 256 MiB. Zero or less
// means [DefaultMaxSize].
func WithMaxSize(bytes int) Option {
	if bytes <= 0 {
		bytes = DefaultMaxSize
	}
	return func(o *options) { o.maxSize = min(bytes, ceilingMaxSize) }
}

// Parse parses a robots.txt. It does not keep src.
//
// No content is an error: lines that mean nothing are passed over. The only
// error is [ErrTooLarge], which comes with the File of the whole lines before
// the limit.
func Parse(src []byte, opts ...Option) (*File, error) {
	p := newParser(len(src), opts)
	defer p.free()
	p.scanner.Reset(src, p.dialect, p.maxSize)
	return p.parse()
}

// Read is like [Parse] for a stream, of which it reads at most one byte past
// the size limit. If r fails, Read returns nil and r's error, since part of a
// file may allow what the whole forbids.
func Read(r io.Reader, opts ...Option) (*File, error) {
	p := newParser(0, opts)
	defer p.free()
	p.scanner.ResetReader(r, p.dialect, p.maxSize)
	return p.parse()
}

// Allowed reports whether the crawler called agent may fetch path. It is short
// for f.For(agent).Allowed(path); see [File.For] and [Rules.Allowed].
func (f *File) Allowed(agent, path string) bool { return f.For(agent).Allowed(path) }

// Dialect returns the dialect in which f was read.
func (f *File) Dialect() Dialect { return Dialect(f.table.Dialect) }

// Footprint estimates, on the high side, the bytes of memory that f holds once a
// crawler has asked it many questions. It is for weighing the entries of a cache.
func (f *File) Footprint() int {
	const (
		fixed     = 1024
		perAgent  = 320 // with its place in the directory
		perRecord = 80
	)
	return fixed + f.table.Footprint() + perAgent*len(f.agents) + perRecord*len(f.records)
}
