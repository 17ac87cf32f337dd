package fetch

import (
	"container/list"
	"net/url"
	"strings"
	"sync"
	"time"
)

// A hostTable holds the pacing state of the hosts that a Client has sent requests
// to. It is apart from the cache, so evicting a file never lets a request go early.
type hostTable struct {
	maxDelay    time.Duration
	maxInFlight int
	group       func(host string) string

	mu    sync.Mutex // guards hosts, and every host and ticket
	hosts timetable[string, *host]
}

// A host is what is paced as one: a name and a port, or a group from Config.HostGroup.
type host struct {
	key   string // see hostTable.keyOf
	users int    // callers of acquire that have not yet released the host

	queue       list.List     // of *ticket, first come, first served
	queuedDelay time.Duration // the sum of the delays in the queue
	inFlight    int           // requests whose response headers have not arrived
	sending     bool          // a request with a delay has started, and is not yet written

	lastSent   time.Time // when the latest request was written
	lastDelay  time.Duration
	lastOrigin string

	pause          pause
	pauseCheckedAt time.Time // when the Store was last asked for a pause
	lostLease      string    // see ticket.takeLostLease
}

func newHostTable(cfg Config, maxBytes int) *hostTable {
	const bytesPerHost = 400
	return &hostTable{
		maxDelay:    cfg.MaxDelay,
		maxInFlight: cfg.MaxPerHost,
		group:       cfg.HostGroup,
		hosts:       newTimetable[string](maxBytes/bytesPerHost, (*host).ends),
	}
}

// keyOf returns the key of the host that a canonical origin belongs to. It is also
// the Key.Origin under which a Store keeps the host's turn. The key has the form of
// an origin, and is the same for http and https and with or without a final dot:
//
//	http://example.com.       https://example.com
//	https://example.com:8080  http://example.com:8080
func (ht *hostTable) keyOf(origin string) string {
	_, name, _ := strings.Cut(origin, "://")
	port := ""
	if i := strings.LastIndexByte(name, ':'); i > strings.LastIndexByte(name, ']') {
		name, port = name[:i], name[i:]
	}
	name = strings.TrimSuffix(name, ".")

	if ht.group != nil {
		if group := ht.group(strings.Trim(name, "[]")); group != "" {
			return "group:" + url.QueryEscape(group)
		}
	}
	if port == "" {
		return "https://" + name
	}
	return "http://" + name + port
}

// acquire returns the host of an origin, which stays in the table until release.
func (ht *hostTable) acquire(origin string) *host {
	key := ht.keyOf(origin)
	ht.mu.Lock()
	defer ht.mu.Unlock()
	h := ht.hosts.values[key]
	if h == nil {
		h = &host{key: key}
		ht.hosts.set(key, h)
	}
	h.users++
	return h
}

func (ht *hostTable) release(h *host) {
	ht.mu.Lock()
	defer ht.mu.Unlock()
	h.users--
}

// readyAt returns when a new request for origin would have its turn. If the
// origin's delay is not known, the host's latest one is used.
func (ht *hostTable) readyAt(origin string, delay time.Duration, delayKnown bool) time.Time {
	key := ht.keyOf(origin)
	ht.mu.Lock()
	defer ht.mu.Unlock()
	now := time.Now()
	h := ht.hosts.values[key]
	if h == nil {
		return now
	}
	if !delayKnown {
		delay = h.lastDelay
	}
	return h.turnAtBack(now, origin, delay)
}

// ends tells the timetable until when h holds back requests, and whether it is idle.
func (h *host) ends() (time.Time, bool) {
	return later(h.lastSent.Add(h.lastDelay), h.pause.until), h.users == 0
}

// turnAtFront returns the earliest time, from now on, at which a request at the
// front of the queue may be sent.
func (h *host) turnAtFront(now time.Time, origin string, delay time.Duration) time.Time {
	// The origins of a host can ask for different delays, and both must hold. For
	// a single origin only its present delay counts, be it longer or shorter.
	if origin != h.lastOrigin {
		delay = max(delay, h.lastDelay)
	}
	lastSent := h.lastSent
	if h.sending {
		lastSent = now
	}
	return later(now, later(lastSent.Add(delay), h.pause.until))
}

// turnAtBack estimates when a request that joins the queue now may be sent.
func (h *host) turnAtBack(now time.Time, origin string, delay time.Duration) time.Time {
	first := h.front()
	if first == nil {
		return h.turnAtFront(now, origin, delay)
	}
	return h.turnAtFront(now, first.origin, first.delay).Add(h.queuedDelay - first.delay).Add(delay)
}

// front returns the first ticket in the queue, or nil.
func (h *host) front() *ticket {
	if h.queue.Len() == 0 {
		return nil
	}
	return h.queue.Front().Value.(*ticket)
}

// tickets iterates over the queue. The loop may remove the current ticket.
func (h *host) tickets(yield func(*ticket) bool) {
	for element := h.queue.Front(); element != nil; {
		next := element.Next()
		if !yield(element.Value.(*ticket)) {
			return
		}
		element = next
	}
}

func (h *host) wakeFront() {
	if first := h.front(); first != nil {
		first.wake()
	}
}

// refuseLate refuses the queued requests whose turn has moved past their limit.
func (h *host) refuseLate(now time.Time) {
	var turn time.Time // of the latest request that stays in the queue
	for t := range h.tickets {
		next := turn.Add(t.delay)
		if t == h.front() {
			next = h.turnAtFront(now, t.origin, t.delay)
		}
		if t.isTooLate(now, next) {
			t.refuse(t.delayError(next))
		} else {
			turn = next
		}
	}
	h.wakeFront()
}
