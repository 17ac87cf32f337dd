package robots

import (
	"errors"
	"io"
	"sync/atomic"

	"github.com/robots/robots/internal/content"
	"github.com/robots/robots/internal/dialect"
	"github.com/robots/robots/internal/pattern"
	"github.com/robots/robots/internal/syntax"
)

// DefaultMaxSize is the size limit for a robots.txt, in bytes, unless [WithMaxSize]
// sets another.
const DefaultMaxSize = 4 << 20

// largestMaxSize is the greatest size limit. It keeps a file's text within reach of
// 32-bit offsets, although escaping can make the text several times as long.
const largestMaxSize = 256 << 20

// ErrTooLarge means that a robots.txt or a page is larger than the size limit. It
// comes with a usable result, which is made of the input before the limit.
var ErrTooLarge = errors.New("robots: input is larger than the size limit")

// A File is a parsed robots.txt. It cannot be changed and is safe for concurrent
// use. The zero value is an empty file, which allows everything.
//
// A *File can be stored with encoding/json or encoding/gob, and gives the same
// answers when it is read back.
type File struct {
	noTextForm

	// These are built on first use.
	firstAgent firstAgent
	agentIndex atomic.Pointer[agentIndex]
	timings    atomic.Pointer[[]blockTiming]

	table   pattern.Table
	agents  []agentLine
	records []recordLine

	fixedReason Reason // FileIgnored or Unreachable if that decides every path, and otherwise 0
}

// An Option changes how [Parse], [Read] and [ReadResponse] read a file.
type Option func(options) options

type options struct {
	dialect dialect.ID
	maxSize int
}

func newOptions(opts []Option) options {
	o := options{maxSize: DefaultMaxSize}
	for _, opt := range opts {
		if opt != nil {
			o = opt(o)
		}
	}
	return o
}

// WithDialect reads the file in dialect d. The default is [RFC9309], which is also
// used if d is not a valid dialect.
func WithDialect(d Dialect) Option {
	if !d.valid() {
		d = RFC9309
	}
	return func(o options) options {
		o.dialect = dialect.ID(d)
		return o
	}
}

// WithMaxSize sets the size limit, which can be at most 256 MiB. Zero or less
// means [DefaultMaxSize].
func WithMaxSize(bytes int) Option {
	if bytes <= 0 {
		bytes = DefaultMaxSize
	}
	return func(o options) options {
		o.maxSize = min(bytes, largestMaxSize)
		return o
	}
}

// Parse parses a robots.txt. It does not keep a reference to src.
//
// Malformed input never causes an error: lines that cannot be read are skipped. The
// only error is [ErrTooLarge], which comes with a File of the whole lines before the limit.
func Parse(src []byte, opts ...Option) (*File, error) {
	p := newParser(len(src), opts)
	defer p.free()
	return p.parse(src)
}

// Read is like [Parse] for a stream. It reads at most one byte past the size limit.
// If r fails, Read returns nil and r's error, because a part of a file may allow what
// the whole file forbids. For the body of an HTTP response, use [ReadResponse].
func Read(r io.Reader, opts ...Option) (*File, error) {
	o := newOptions(opts)
	limit, _ := o.dialect.Traits().SizeLimit(o.maxSize)
	src, err := readSource(r, limit)
	if err != nil {
		return nil, err
	}
	return Parse(src, opts...)
}

// readSource returns what r holds, and at most one byte more than limit.
func readSource(r io.Reader, limit int) ([]byte, error) {
	src, err := io.ReadAll(content.Limit(r, limit))
	if errors.Is(err, content.ErrTooLarge) {
		return append(src, 0), nil // Any byte past the limit lets Parse see that the file goes on.
	}
	return src, err
}

// Allowed reports whether the crawler called agent may fetch path. It is short
// for f.For(agent).Allowed(path); see [File.For] and [Rules.Allowed].
func (f *File) Allowed(agent, path string) bool { return f.For(agent).Allowed(path) }

// Dialect returns the dialect in which f was read.
func (f *File) Dialect() Dialect { return Dialect(f.table.Dialect) }

// Footprint estimates, on the high side, how many bytes of memory f holds after one
// crawler has asked it many questions. Use it to weigh the entries of a cache.
func (f *File) Footprint() int {
	const (
		fixed          = 1536 // the File, one crawler's Rules and the agent index
		perAgent       = 96   // with its one or two names in the index
		perRecord      = 24
		perBlockRecord = 128 // as it is held once it has been read
	)
	size := fixed + f.table.Footprint() + perAgent*len(f.agents) + perRecord*len(f.records)
	for _, r := range f.records {
		if r.kind.Spec().Scope == syntax.BlockScope {
			size += perBlockRecord
		}
	}
	return size
}
