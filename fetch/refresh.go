package fetch

import (
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/robots/robots/internal/httpmsg"
)

const (
	// downloadLease is the length of the lease under which a robots.txt is downloaded.
	downloadLease = 3 * time.Second

	// A refresh goes on after all its callers have given up, so that a slow site is
	// ready when it is next asked about. Such unattended refreshes may together hold
	// only so much memory. One that would go past the limit is cancelled.
	maxUnattendedBytes = 16 << 20
	bytesPerRefresh    = 64 << 10 // for its goroutines and its connection
)

// refreshes holds the refreshes that are running.
type refreshes struct {
	mu              sync.Mutex          // guards every refresh too
	running         map[string]*refresh // by origin
	unattendedBytes int
}

// A refresh brings one site up to date for all the callers that need it.
type refresh struct {
	all    *refreshes
	origin string
	access httpmsg.Access // of the caller that started it
	cancel context.CancelFunc

	callers int
	bytes   int // the memory that it holds

	done <-chan struct{} // closed after site and err are set
	site *site
	err  error
}

// site returns the site of an origin, after a refresh if it is not cached or no longer
// fresh. The site has no Copy if it is unreachable.
func (c *Client) site(ctx context.Context, origin string) (*site, error) {
	if s, _ := c.cache.get(origin); s.isFresh() {
		c.counters.hits.Add(1)
		return s, nil
	}
	access := httpmsg.AccessFrom(ctx)
	for ctx.Err() == nil {
		r := c.joinRefresh(origin, access)
		select {
		case <-ctx.Done():
			r.update(func() { r.callers-- })
		case <-r.done:
			// An address that was refused to another caller may be open to this one.
			if r.access == access || !errors.Is(r.err, ErrPrivateAddress) {
				return r.site, r.err
			}
		}
	}
	return nil, ctx.Err()
}

func (c *Client) joinRefresh(origin string, access httpmsg.Access) *refresh {
	all := &c.refreshes
	all.mu.Lock()
	defer all.mu.Unlock()
	if r := all.running[origin]; r != nil {
		all.unattendedBytes -= r.unattendedBytes()
		r.callers++
		return r
	}

	// The refresh is for all callers, so it does not take the first one's deadline.
	ctx, cancel := context.WithCancel(httpmsg.WithAccess(context.Background(), access))
	r := &refresh{all: all, origin: origin, access: access, cancel: cancel, callers: 1, bytes: bytesPerRefresh}
	all.running[origin] = r
	r.done = inBackground(func() {
		r.site, r.err = c.refreshSite(ctx, origin, r)
		r.update(r.end)
	})
	return r
}

// Write counts the bytes that r has downloaded.
func (r *refresh) Write(p []byte) (int, error) {
	r.update(func() { r.bytes += len(p) })
	return len(p), nil
}

// update makes a change to r, and ends r if the unattended refreshes would then hold too much.
func (r *refresh) update(change func()) {
	all := r.all
	all.mu.Lock()
	defer all.mu.Unlock()
	all.unattendedBytes -= r.unattendedBytes()
	change()
	if all.unattendedBytes+r.unattendedBytes() > maxUnattendedBytes {
		r.end()
	}
	all.unattendedBytes += r.unattendedBytes()
}

func (r *refresh) unattendedBytes() int {
	if r.callers > 0 || r.all.running[r.origin] != r {
		return 0
	}
	return r.bytes
}

func (r *refresh) end() {
	r.cancel()
	if r.all.running[r.origin] == r {
		delete(r.all.running, r.origin)
	}
}

// refreshSite brings a site up to date and caches it. It copies any download to meter.
func (c *Client) refreshSite(ctx context.Context, origin string, meter io.Writer) (*site, error) {
	s, packed := c.cache.get(origin)
	if s.isFresh() {
		return s, nil // Another refresh ended just before this one began.
	}
	e := merge(DecodeEntry(packed))
	if !e.isFresh() && c.store != nil {
		var end endLease
		if e, end = c.awaitStore(ctx, origin, e); end != nil {
			defer end(true)
		}
		packed = nil
	}
	if !e.isFresh() {
		return c.download(ctx, origin, e, meter)
	}
	c.counters.loads.Add(1)
	return c.addSite(origin, e, packed, nil), nil
}

// awaitStore merges the entry in the Store with the one that is known. If the result is
// not fresh, it waits for the lease to download the file, or for another Client to save
// it. It gives up if the Store fails, or the other Client takes twice as long as a
// download may.
func (c *Client) awaitStore(ctx context.Context, origin string, e *Entry) (*Entry, endLease) {
	load := func() (done bool) {
		stored, err := c.store.load(ctx, optional, origin)
		e = merge(e, stored)
		return err != nil || e.isFresh()
	}
	giveUp := time.Now().Add(c.cfg.Timeout).Add(c.cfg.Timeout)
	for poll := minPoll; !load() && time.Now().Before(giveUp); poll = min(2*poll, maxPoll) {
		end, wait, err := c.store.lease(optional, origin, DownloadTurn, downloadLease)
		if end != nil {
			load() // The previous holder may have saved an entry since the last load.
			return e, end
		}
		if err != nil || sleep(ctx, min(wait, poll)) != nil {
			break
		}
	}
	return e, nil
}
