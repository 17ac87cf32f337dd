package fetch

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/robots/robots/internal/status"
)

// An encoded Entry is a version byte and then a zlib stream, whose checksum shows any
// damage. The stream holds the values that visitFields lists.
//
// A number is a signed varint, and a bool is 0 or 1. A string is its length and then its
// bytes. A time is nanoseconds since 1970, or 0 for the zero time. Nothing parsed is
// stored, so a release that reads robots.txt differently needs no migration.
//
// Entry has no MarshalBinary method, because encoding/gob would use it and then fail to
// read the entries that it wrote without it.
const encodingVersion = 2

// visitFields passes pointers to the fields of e to visit, in the order in which a
// version stores them. The function either writes the fields or fills them in.
func visitFields(e *Entry, version byte, visit func(fields ...any)) {
	if c := visitPart(&e.Copy, visit); c != nil {
		visit(&c.URL, &c.Status, &c.Fetched, &c.Truncated, &c.ETag, &c.LastModified, &c.CacheControl, &c.Body)
		if version >= 2 {
			visit(&c.Date, &c.Expires, &c.Redirects, &c.TooManyRedirects, &c.Challenge)
		}
	}
	if f := visitPart(&e.Failure, visit); f != nil {
		visit(&f.Count, &f.Status, &f.Cause, &f.At, &f.RetryAt)
		if version >= 2 {
			visit(&f.DeniedSince, &f.Challenge)
		}
	}
	if version >= 2 {
		if p := visitPart(&e.Pause, visit); p != nil {
			visit(&p.Count, &p.Since, &p.Until)
		}
	}
}

// visitPart visits the bool that says whether an entry has a part, and returns the part or nil.
func visitPart[T any](part **T, visit func(...any)) *T {
	present := *part != nil
	visit(&present)
	if present && *part == nil {
		*part = new(T)
	}
	return *part
}

// maxDecodedSize is above the largest file that package robots reads.
const maxDecodedSize = 257 << 20

// A compressor has a megabyte of tables, and a decompressor has 40 kB. The default level
// takes twice as long as the fastest, and makes real files only 7% smaller.
var (
	compressors   = sync.Pool{New: func() any { z, _ := zlib.NewWriterLevel(nil, zlib.BestSpeed); return z }}
	decompressors sync.Pool
)

// EncodeEntry returns e in a compressed, versioned form that all later releases
// will read. It is for implementations of [Store]. A typical entry takes about 1 kB.
func EncodeEntry(e *Entry) []byte {
	if e == nil {
		return nil
	}
	var w fieldWriter
	visitFields(e, encodingVersion, w.write)

	out := bytes.NewBuffer([]byte{encodingVersion})
	z := compressors.Get().(*zlib.Writer)
	defer compressors.Put(z)
	z.Reset(out)
	_, _ = z.Write(w) // a bytes.Buffer does not fail
	z.Close()
	return bytes.Clone(out.Bytes()) // without the buffer's spare room
}

// DecodeEntry reads what [EncodeEntry] returned. It returns nil if data is damaged
// or has an unknown version, which a [Store] treats as a missing entry.
func DecodeEntry(data []byte) *Entry {
	if len(data) == 0 || data[0] < 1 || data[0] > encodingVersion {
		return nil
	}
	plain, err := decompress(data[1:])
	if err != nil {
		return nil
	}

	var e Entry
	r := fieldReader{rest: plain}
	visitFields(&e, data[0], r.read)
	if r.failed || len(r.rest) > 0 || e == (Entry{}) {
		return nil
	}
	return &e
}

// migrate returns e with the meaning that version 1 packed into other fields moved to
// fields of its own. It is apart from DecodeEntry, because a Store may use gob or JSON.
func migrate(e *Entry) *Entry {
	if e == nil {
		return nil
	}
	migrated := *e
	if e.Copy != nil && e.Copy.Expires.IsZero() {
		c := *e.Copy
		if c.Status == http.StatusNotFound && c.Truncated {
			c.Truncated, c.TooManyRedirects = false, true
		}
		header, seconds, wasShortened := strings.Cut(c.CacheControl, "fresh-for=")
		c.CacheControl = strings.TrimSuffix(header, ", ")
		if wasShortened {
			header += "max-age=" + seconds // The shortest of several counts.
		}
		c.Expires = c.Fetched.Add(lifetime(header, nil, c.Fetched))
		migrated.Copy = &c
	}
	switch f := e.Failure; {
	case f == nil:
	case f.Cause == "paused":
		migrated.Failure, migrated.Pause = nil, &Pause{Count: f.Count, Since: f.At, Until: f.RetryAt}
	case status.Of(f.Status) == status.NoFile && f.DeniedSince.IsZero():
		migrated.Failure = new(*f)
		migrated.Failure.DeniedSince = f.At
	}
	return &migrated
}

func decompress(data []byte) ([]byte, error) {
	var err error
	z, reused := decompressors.Get().(io.ReadCloser)
	if reused {
		err = z.(zlib.Resetter).Reset(bytes.NewReader(data), nil)
	} else {
		z, err = zlib.NewReader(bytes.NewReader(data))
	}
	if err != nil {
		return nil, err
	}
	defer decompressors.Put(z)
	return io.ReadAll(io.LimitReader(z, maxDecodedSize))
}

type fieldWriter []byte

func (w *fieldWriter) write(fields ...any) {
	for _, field := range fields {
		var n int64
		var data []byte
		switch f := field.(type) {
		case *int:
			n = int64(*f)
		case *bool:
			if *f {
				n = 1
			}
		case *time.Time:
			if !f.IsZero() {
				n = f.UnixNano()
			}
		case *string:
			n, data = int64(len(*f)), []byte(*f)
		case *[]byte:
			n, data = int64(len(*f)), *f
		}
		*w = append(binary.AppendVarint(*w, n), data...)
	}
}

type fieldReader struct {
	rest   []byte
	failed bool
}

// read fills in fields that are zero.
func (r *fieldReader) read(fields ...any) {
	for _, field := range fields {
		n, size := binary.Varint(r.rest)
		if size <= 0 {
			r.failed = true
			return
		}
		r.rest = r.rest[size:]
		if n == 0 {
			continue
		}
		switch f := field.(type) {
		case *int:
			*f = int(n)
		case *bool:
			*f = true
		case *time.Time:
			*f = time.Unix(0, n).UTC()
		case *string:
			*f = string(r.take(n))
		case *[]byte:
			*f = bytes.Clone(r.take(n))
		}
	}
}

func (r *fieldReader) take(n int64) (data []byte) {
	if n < 0 || n > int64(len(r.rest)) {
		r.failed = true
		return nil
	}
	data, r.rest = r.rest[:n], r.rest[n:]
	return data
}
