// Package inspect holds what "robots check" and package audit share: they fetch
// as themselves, answer for other crawlers, and work through long lists of URLs.
package inspect

import (
	"context"
	"iter"
	"sync"
	"sync/atomic"

	"github.com/robots/robots"
	"github.com/robots/robots/fetch"
	"github.com/robots/robots/internal/dialect"
	"github.com/robots/robots/internal/origin"
)

// How the tools introduce themselves, unless told otherwise.
const (
	Agent     = "robots-cli"
	UserAgent = Agent + " (+https://github.com/robots/robots)"
)

// Clients has a client for each robots.Dialect. They share one download of each file.
type Clients [dialect.Count]*fetch.Client

// NewClients sets the Store and Dialect of cfg itself, and an Agent if it has none.
func NewClients(cfg fetch.Config) (*Clients, error) {
	if cfg.Agent == "" {
		cfg.Agent, cfg.UserAgent = Agent, UserAgent
	}
	cfg.Store = fetch.NewMemoryStore(64 << 20)
	var clients Clients
	for d := range clients {
		cfg.Dialect = robots.Dialect(d)
		var err error
		if clients[d], err = fetch.New(cfg); err != nil {
			return nil, err
		}
	}
	return &clients, nil
}

// Self returns the client whose rules bind the tool.
func (c *Clients) Self() *fetch.Client { return c[robots.RFC9309] }

// Close closes idle connections.
func (c *Clients) Close() {
	for _, client := range c {
		client.CloseIdleConnections()
	}
}

// A Pool bounds the work on a list of URLs.
type Pool struct {
	Workers   int            // in all
	PerOrigin int            // of those, on any one site
	Progress  func(done int) // if not nil, called after each URL, never concurrently
}

// Map yields f's result for each URL, in order, as soon as it and those before it
// are ready. Workers take whole sites, so a list that is sorted by site keeps them
// all busy. If the caller stops early, f's context ends, and Map waits for f.
func Map[T any](ctx context.Context, pool Pool, urls []string, f func(ctx context.Context, i int) T) iter.Seq[T] {
	return func(yield func(T) bool) {
		ctx, cancel := context.WithCancel(ctx)
		var wg sync.WaitGroup
		defer wg.Wait()
		defer cancel()

		type result struct {
			i     int
			value T
		}
		results := make(chan result)
		stopped := make(chan struct{})
		defer close(stopped)
		all := lanes(urls, pool.PerOrigin)
		var taken atomic.Int64
		for range min(pool.Workers, len(all)) {
			wg.Go(func() {
				for n := taken.Add(1); n <= int64(len(all)); n = taken.Add(1) {
					for _, i := range all[n-1] {
						select {
						case results <- result{i, f(ctx, i)}:
						case <-stopped:
							return
						}
					}
				}
			})
		}

		early := make(map[int]T)
		for done, next := 1, 0; done <= len(urls); done++ {
			r := <-results
			if early[r.i] = r.value; pool.Progress != nil {
				pool.Progress(done)
			}
			for value, ok := early[next]; ok; value, ok = early[next] {
				delete(early, next)
				if next++; !yield(value) {
					return
				}
			}
		}
	}
}

// lanes deals the indexes of each origin's URLs into at most n lists.
func lanes(urls []string, n int) [][]int {
	type lane struct {
		origin string
		n      int
	}
	var all [][]int
	counts, places := make(map[string]int), make(map[lane]int)
	for i, url := range urls {
		o, _ := origin.Of(url)
		l := lane{o, counts[o] % n}
		if counts[o]++; counts[o] <= n {
			places[l] = len(all)
			all = append(all, nil)
		}
		all[places[l]] = append(all[places[l]], i)
	}
	return all
}
