package main

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/robots/robots"
	"github.com/robots/robots/fetch"
	"github.com/robots/robots/internal/inspect"
	"github.com/robots/robots/internal/origin"
)

// readSource returns a robots.txt from a file, from standard input for "-", or
// from the site of a URL. It stops one byte past the size limit.
func (a *app) readSource(ctx context.Context, source string) ([]byte, error) {
	if _, _, isURL := origin.Split(source); isURL {
		return a.download(ctx, source)
	}
	r := a.stdin
	if source != "-" {
		f, err := os.Open(source)
		if err != nil {
			return nil, err
		}
		defer f.Close()
		r = f
	}
	return io.ReadAll(io.LimitReader(r, robots.DefaultMaxSize+1))
}

func (a *app) download(ctx context.Context, url string) ([]byte, error) {
	client, err := fetch.New(fetch.Config{Agent: inspect.UserAgent})
	if err != nil {
		return nil, err
	}
	defer client.CloseIdleConnections()
	r, err := client.Robots(ctx, url)
	if r.Status >= 400 {
		a.note(fmt.Sprintf("%s answers %d, which crawlers take for an empty file", r.URL, r.Status))
	}
	return r.Source(), err
}

// sourceName returns what to call a source in output.
func sourceName(source string) string {
	if located, err := robots.Locate(source); err == nil {
		return located
	}
	return origin.Redact(source)
}

func parseSource(source string, src []byte, d robots.Dialect) (*robots.File, error) {
	f, err := robots.Parse(src, robots.WithDialect(d))
	if err != nil {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", sourceName(source), robots.DefaultMaxSize>>20)
	}
	return f, nil
}
