package redisstore

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"io"
	"sync"
	"time"

	"github.com/robots/robots/fetch"
)

// An entry is a version byte and then a zlib stream, whose checksum shows damage.
// The stream holds signed varints, and strings as a length and bytes:
//
//	1 if there is a copy, else 0
//	    URL, status, fetched, truncated, ETag, Last-Modified, Cache-Control, body
//	1 if there is a failure, else 0
//	    count, status, cause, at, retry at
//
// A time is nanoseconds since 1970. Nothing parsed is stored, so a release that
// reads robots.txt differently needs no migration.
const version = 1

// maxEntry is above the largest size limit that a Client can have.
const maxEntry = 257 << 20

// A compressor is a megabyte of tables.
var compressors = sync.Pool{New: func() any { return zlib.NewWriter(nil) }}

func encode(e *fetch.Entry) []byte {
	var w writer
	if c := e.Copy; w.bool(c != nil) {
		w.string(c.URL)
		w.int(int64(c.Status))
		w.int(c.Fetched.UnixNano())
		w.bool(c.Truncated)
		w.string(c.ETag)
		w.string(c.LastModified)
		w.string(c.CacheControl)
		w.string(string(c.Body))
	}
	if f := e.Failure; w.bool(f != nil) {
		w.int(int64(f.Count))
		w.int(int64(f.Status))
		w.string(f.Cause)
		w.int(f.At.UnixNano())
		w.int(f.RetryAt.UnixNano())
	}

	out := bytes.NewBuffer([]byte{version})
	z := compressors.Get().(*zlib.Writer)
	defer compressors.Put(z)
	z.Reset(out)
	_, _ = z.Write(w) // a bytes.Buffer does not fail
	z.Close()
	return out.Bytes()
}

// decode returns nil for anything but a whole entry of this version.
func decode(data []byte) *fetch.Entry {
	if len(data) == 0 || data[0] != version {
		return nil
	}
	z, err := zlib.NewReader(bytes.NewReader(data[1:]))
	if err != nil {
		return nil
	}
	plain, err := io.ReadAll(io.LimitReader(z, maxEntry))
	if err != nil {
		return nil
	}

	var e fetch.Entry
	r := reader{rest: plain}
	if r.bool() {
		e.Copy = &fetch.Copy{
			URL: r.string(), Status: int(r.int()), Fetched: r.time(), Truncated: r.bool(),
			ETag: r.string(), LastModified: r.string(), CacheControl: r.string(), Body: bytes.Clone(r.bytes()),
		}
	}
	if r.bool() {
		e.Failure = &fetch.Failure{Count: int(r.int()), Status: int(r.int()), Cause: r.string(), At: r.time(), RetryAt: r.time()}
	}
	if r.failed || len(r.rest) > 0 || e == (fetch.Entry{}) {
		return nil
	}
	return &e
}

type writer []byte

func (w *writer) int(n int64) { *w = binary.AppendVarint(*w, n) }

func (w *writer) string(s string) {
	w.int(int64(len(s)))
	*w = append(*w, s...)
}

// bool writes b and returns it.
func (w *writer) bool(b bool) bool {
	if b {
		w.int(1)
	} else {
		w.int(0)
	}
	return b
}

// A reader gives zero values once it has failed.
type reader struct {
	rest   []byte
	failed bool
}

func (r *reader) int() int64 {
	n, size := binary.Varint(r.rest)
	if r.failed = r.failed || size <= 0; r.failed {
		return 0
	}
	r.rest = r.rest[size:]
	return n
}

func (r *reader) bytes() []byte {
	n := r.int()
	if r.failed = r.failed || n < 0 || n > int64(len(r.rest)); r.failed {
		return nil
	}
	b := r.rest[:n]
	r.rest = r.rest[n:]
	return b
}

func (r *reader) string() string  { return string(r.bytes()) }
func (r *reader) bool() bool      { return r.int() != 0 }
func (r *reader) time() time.Time { return time.Unix(0, r.int()).UTC() }
