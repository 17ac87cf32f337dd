package fetch

import (
	"context"
	"io"
	"sync"
)

// A refresh goes on after all its callers have given up, so that a slow site is
// ready when it is next asked about. Such unattended refreshes may together hold
// only so much memory. One that would go past the limit is cancelled.
const (
	maxUnattendedBytes = 16 << 20
	bytesPerRefresh    = 64 << 10 // for its goroutines and its connection
)

// A refreshGroup lets concurrent callers share one refresh of a site. The zero
// value is ready to use.
type refreshGroup struct {
	mu              sync.Mutex
	running         map[refreshKey]*refreshCall
	unattendedBytes int
}

type refreshKey struct {
	origin string
	// restricted is set for callers that may reach public addresses only. They
	// must not start, or fail, a download for a caller that may reach any.
	restricted bool
}

type refreshCall struct {
	group  *refreshGroup
	key    refreshKey
	cancel context.CancelFunc

	// These are guarded by group.mu.
	callers int
	bytes   int
	removed bool

	done chan struct{} // closed after site and err are set
	site *site
	err  error
}

// A refreshFunc does a refresh. It copies what it downloads to meter.
type refreshFunc func(ctx context.Context, meter io.Writer) (*site, error)

// do runs refresh, or joins the call that is running for key, and waits for it.
func (g *refreshGroup) do(ctx context.Context, key refreshKey, refresh refreshFunc) (*site, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	call := g.join(key, refresh)
	select {
	case <-call.done:
		return call.site, call.err
	case <-ctx.Done():
		call.leave()
		return nil, ctx.Err()
	}
}

func (g *refreshGroup) join(key refreshKey, refresh refreshFunc) *refreshCall {
	g.mu.Lock()
	defer g.mu.Unlock()
	if call, ok := g.running[key]; ok {
		if call.callers == 0 {
			g.unattendedBytes -= call.bytes
		}
		call.callers++
		return call
	}

	// The refresh is for all callers, so it takes neither the deadline nor the
	// values of the first caller's context.
	ctx, cancel := context.WithCancel(context.Background())
	call := &refreshCall{group: g, key: key, cancel: cancel, callers: 1, bytes: bytesPerRefresh, done: make(chan struct{})}
	if g.running == nil {
		g.running = make(map[refreshKey]*refreshCall)
	}
	g.running[key] = call
	go func() {
		call.site, call.err = refresh(ctx, call)
		g.mu.Lock()
		call.remove()
		g.mu.Unlock()
		close(call.done)
	}()
	return call
}

func (call *refreshCall) leave() {
	call.group.mu.Lock()
	defer call.group.mu.Unlock()
	call.callers--
	call.chargeIfUnattended(call.bytes)
}

// Write counts the bytes that the call has downloaded.
func (call *refreshCall) Write(p []byte) (int, error) {
	call.group.mu.Lock()
	defer call.group.mu.Unlock()
	call.bytes += len(p)
	call.chargeIfUnattended(len(p))
	return len(p), nil
}

func (call *refreshCall) chargeIfUnattended(bytes int) {
	if call.callers > 0 || call.removed {
		return
	}
	call.group.unattendedBytes += bytes
	if call.group.unattendedBytes > maxUnattendedBytes {
		call.remove()
	}
}

// remove cancels the call and takes it out of its group.
func (call *refreshCall) remove() {
	if call.removed {
		return
	}
	call.removed = true
	call.cancel()
	delete(call.group.running, call.key)
	if call.callers == 0 {
		call.group.unattendedBytes -= call.bytes
	}
}
