package archive

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"io/fs"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/httpmsg"
	"github.com/robots/robots/internal/origin"
	"github.com/robots/robots/internal/status"
	"github.com/robots/robots/internal/warc"
)

// Config holds the settings of [Load]. The zero value is ready to use.
type Config struct {
	// Skipped is told of each damaged record, and of each file in a folder that cannot
	// be used. If it is nil, they are logged by the default logger of package slog.
	Skipped func(error)

	// Progress, if set, is called after each response with the number read so far.
	Progress func(responses int)
}

// Load reads the saved responses in paths. Each path is one of these:
//
//   - A WARC file, plain or gzipped. All its responses are kept, because any of them
//     may be the target of a redirect. A record may have up to 32 MiB.
//   - A file named HOST.txt, which is the robots.txt of both http://HOST and
//     https://HOST. A port is written as in "example.com:8080.txt" or
//     "example.com_8080.txt".
//   - A folder of such files, with its subfolders. Names that start with a dot are ignored.
//
// Damage does not end the reading; see [Config.Skipped]. Load fails only if ctx ends,
// or if one of the paths cannot be opened or is none of the above.
func Load(ctx context.Context, paths []string, cfg Config) (*Archive, error) {
	if cfg.Skipped == nil {
		cfg.Skipped = func(err error) { slog.WarnContext(ctx, "a part of the archive was skipped", "error", err) }
	}
	l := &loader{Config: cfg, histories: make(map[address]history), seed: maphash.MakeSeed(), in: bufio.NewReader(nil)}
	// A mistyped path should not come to light only after all the others have been read.
	for _, path := range paths {
		if _, err := os.Stat(path); err != nil {
			return nil, fmt.Errorf("archive: %w", err)
		}
	}
	for _, path := range paths {
		err := l.readFile(ctx, path)
		if errors.Is(err, errFolder) {
			err = l.readFolder(ctx, path)
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if err != nil {
			return nil, fmt.Errorf("archive: %s: %w", path, err)
		}
	}
	for at, h := range l.histories {
		l.histories[at] = h.tidy()
	}
	resolveRevisits(l.histories)
	return &Archive{histories: l.histories}, nil
}

// A loader collects the responses of an Archive.
type loader struct {
	Config
	histories map[address]history
	responses int
	packer    packer
	seed      maphash.Seed // for digests
	warc      warc.Reader
	in        *bufio.Reader // for the HTTP response in a record
}

// errFolder is reported only from within a folder, where a link is the only way to meet it.
var errFolder = errors.New("it is a link to a folder, which is not followed")

func (l *loader) readFolder(ctx context.Context, root string) error {
	// The separator makes WalkDir follow a root that is a symbolic link.
	root += string(filepath.Separator)
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case path == root:
			return err
		case strings.HasPrefix(entry.Name(), ".") && entry.IsDir():
			return fs.SkipDir
		case strings.HasPrefix(entry.Name(), "."):
		case entry.Type()&^(fs.ModeDir|fs.ModeSymlink) != 0:
			err = errors.New("not a regular file")
		case !entry.IsDir():
			err = l.readFile(ctx, path)
		}
		if err != nil && ctx.Err() == nil {
			l.Skipped(fmt.Errorf("%s: %w", path, err))
		}
		return ctx.Err()
	})
}

func (l *loader) readFile(ctx context.Context, path string) error {
	f, err := os.Open(path)
	if err != nil {
		return errors.Unwrap(err) // The caller names the path.
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	if info.IsDir() {
		return errFolder
	}
	if host, ok := origin.HostOfFile(info.Name()); ok {
		return l.readHostFile(path, host, info.ModTime(), f)
	}
	return l.readWARC(ctx, path, f)
}

func (l *loader) readHostFile(path, host string, date time.Time, body io.Reader) error {
	// Windows permits no colon in a name, and a top-level domain has no underscore.
	if i := strings.LastIndexByte(host, '_'); i > 0 && strings.Trim(host[i+1:], "0123456789") == "" {
		host = host[:i] + ":" + host[i+1:]
	}
	plain, err := origin.Of("http://" + host)
	if err != nil || host == "robots" || strings.ContainsAny(host, "@?#") {
		return errors.New("the name does not tell the site; it should be like example.com.txt")
	}
	secure, _ := origin.Of("https://" + host)
	r, err := l.summarize(address(plain), &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(body)})
	if err != nil {
		l.Skipped(fmt.Errorf("%s: %w", path, err))
	}
	r.date = date.UnixMicro()
	l.add(r, address(plain), address(secure))
	return nil
}

func (l *loader) add(r response, addresses ...address) {
	for _, at := range addresses {
		l.histories[at] = l.histories[at].add(r)
	}
	l.responses++
	if l.Progress != nil {
		l.Progress(l.responses)
	}
}

// summarize returns what is kept of a response from an address. If the response is
// damaged, it returns the error as well as a failure.
func (l *loader) summarize(from address, resp *http.Response) (response, error) {
	location, err := httpmsg.RobotsRedirect(from.url(), resp)
	if err != nil {
		return response{kind: failure, cause: err.Error()}, nil
	}
	if location != "" {
		to, err := addressOf(location)
		return response{kind: redirect, location: to}, err
	}

	got, err := httpmsg.ReadRobots(resp, robots.DefaultMaxSize, io.Discard)
	r := response{status: int16(got.Status)}
	switch _, isStatus := errors.AsType[*httpmsg.StatusError](err); {
	case isStatus:
		return response{kind: failure, cause: err.Error()}, nil
	case err != nil:
		return response{kind: failure, cause: err.Error()}, err
	case got.Challenge:
		return response{kind: failure, cause: httpmsg.Challenged}, nil
	case status.IsDenial(got.Status):
		r.kind = denial
	case status.Of(got.Status) == status.NoFile:
		r.kind = missing
	default:
		r.kind, r.file = file, l.packer.pack(got.File)
	}
	return r, nil
}
