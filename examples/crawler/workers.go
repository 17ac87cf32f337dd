package main

import (
	"context"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/robots/robots/fetch"
)

const (
	requestTimeout = time.Minute      // how long one request may keep a worker
	maxWait        = 10 * time.Minute // a site that asks for a longer delay is given up
)

// A pool limits the number of requests in progress. A request takes a worker only
// when its host is ready, so a host's delay never keeps a worker from other hosts.
type pool struct {
	polite *fetch.Client
	busy   chan struct{} // holds one item for each busy worker
}

func newPool(polite *fetch.Client, workers int) *pool {
	return &pool{polite: polite, busy: make(chan struct{}, workers)}
}

func (p *pool) client() *http.Client { return &http.Client{Transport: p} }

// takeWorker waits for a free worker, and returns the function that frees it.
func (p *pool) takeWorker() (free func()) {
	p.busy <- struct{}{}
	return sync.OnceFunc(func() { <-p.busy })
}

// robots returns a site's robots.txt, which it downloads if necessary.
func (p *pool) robots(ctx context.Context, url string) (fetch.Robots, error) {
	free := p.takeWorker()
	defer free()
	return p.polite.Robots(ctx, url)
}

// RoundTrip sends a request when its host is ready and a worker is free.
func (p *pool) RoundTrip(req *http.Request) (*http.Response, error) {
	// The host's delay is known only once its robots.txt has been read.
	url := req.URL.String()
	if _, err := p.robots(req.Context(), url); err != nil {
		return nil, err
	}
	// If the wait is too long, the request below fails at once with a DelayError.
	if wait := time.Until(p.polite.ReadyAt(url)); wait <= maxWait {
		select {
		case <-time.After(wait):
		case <-req.Context().Done():
			return nil, req.Context().Err()
		}
	}

	free := p.takeWorker()
	ctx, cancel := context.WithTimeout(req.Context(), requestTimeout)
	done := func() {
		cancel()
		free()
	}
	resp, err := p.polite.RoundTrip(req.WithContext(ctx))
	if err != nil {
		done()
		return nil, err
	}
	resp.Body = body{resp.Body, done}
	return resp, nil
}

// A body frees its worker when it is closed.
type body struct {
	io.ReadCloser
	done func()
}

func (b body) Close() error {
	defer b.done()
	return b.ReadCloser.Close()
}
