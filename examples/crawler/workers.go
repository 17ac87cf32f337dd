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
	slowAfter      = time.Second      // a request that takes longer goes on without its worker
	requestTimeout = time.Minute      // a request that takes longer fails
	maxWait        = 10 * time.Minute // a site that asks for a longer delay is given up
	maxTries       = 3                // for a request that is answered with 429 or 503
)

// A pool limits the number of requests in progress. A request takes a worker only
// when its host is ready, and gives it back if the answer is slow. So neither a
// host's delay nor its slow answers keep a worker from other hosts.
type pool struct {
	polite *fetch.Client
	busy   chan struct{} // holds one item for each busy worker
}

func newPool(polite *fetch.Client, workers int) *pool {
	return &pool{polite: polite, busy: make(chan struct{}, workers)}
}

// takeWorker waits for a free worker, and returns the function that frees it.
func (p *pool) takeWorker() (free func()) {
	p.busy <- struct{}{}
	free = sync.OnceFunc(func() { <-p.busy })
	time.AfterFunc(slowAfter, free)
	return free
}

// robots returns a site's robots.txt, which it downloads if necessary.
func (p *pool) robots(ctx context.Context, url string) (fetch.Robots, error) {
	free := p.takeWorker()
	defer free()
	return p.polite.Robots(ctx, url)
}

// RoundTrip sends a request, and repeats it if the host is overloaded. Package
// fetch pauses such a host, so each try waits for the end of the pause.
func (p *pool) RoundTrip(req *http.Request) (*http.Response, error) {
	for try := 1; ; try++ {
		resp, err := p.send(req)
		if err != nil {
			return nil, err
		}
		overloaded := resp.StatusCode == http.StatusTooManyRequests || resp.StatusCode == http.StatusServiceUnavailable
		if !overloaded || try == maxTries {
			return resp, nil
		}
		resp.Body.Close()
	}
}

// send sends a request when its host is ready and a worker is free.
func (p *pool) send(req *http.Request) (*http.Response, error) {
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
