package fetch

import (
	"net/url"
	"strings"
	"sync"
	"time"
)

// bytesPerHost is about what a hostTable needs for each host.
const bytesPerHost = 320

// A hostTable holds the pacing state of the hosts that a Client has sent requests
// to. It is apart from the cache, and keeps each host until its wait has ended.
type hostTable struct {
	cfg *Config

	mu    sync.Mutex // guards hosts, and every host and ticket
	hosts timetable[string, *host]
}

// A host is what is paced as one: a name and a port, or a group from Config.HostGroup.
type host struct {
	key    string  // see hostTable.keyOf
	users  int     // tickets that have not left
	queues []queue // one for each lane, or none while there are no users

	sending    bool      // a request with a delay has started, and is not yet written
	lastSent   time.Time // when the latest request was written
	lastDelay  time.Duration
	lastOrigin string

	pause          Pause
	pauseCheckedAt time.Time // when the Store was last asked for a pause
}

// newHostTable returns a table that also keeps about spareBytes of the hosts whose waits
// have ended. If such a host raises its delay, that then counts from its last request.
func newHostTable(cfg *Config, spareBytes int) *hostTable {
	return &hostTable{cfg: cfg, hosts: newTimetable[string](spareBytes/bytesPerHost, (*host).ends)}
}

// ends tells the timetable until when h holds back requests, and whether it is idle.
func (h *host) ends() (time.Time, bool) {
	return later(h.lastSent.Add(h.lastDelay), h.pause.Until), h.users == 0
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

	if ht.cfg.HostGroup != nil {
		if group := ht.cfg.HostGroup(strings.Trim(name, "[]")); group != "" {
			return "group:" + url.QueryEscape(group)
		}
	}
	if port == "" {
		return "https://" + name
	}
	return "http://" + name + port
}

// lock locks the table and returns the host with a key, which it adds if necessary.
func (ht *hostTable) lock(key string) *host {
	ht.mu.Lock()
	h := ht.hosts.values[key]
	if h == nil {
		h = &host{key: key}
		ht.hosts.set(key, h)
	}
	return h
}

// snapshot returns a copy of a host. Its queues must not be used.
func (ht *hostTable) snapshot(key string) host {
	h := ht.lock(key)
	defer ht.mu.Unlock()
	return *h
}

// unknownDelay tells readyAt to use the host's latest delay.
const unknownDelay = -1

// readyAt returns when a new request for origin would have its turn.
func (ht *hostTable) readyAt(origin string, delay time.Duration) time.Time {
	h := ht.lock(ht.keyOf(origin))
	defer ht.mu.Unlock()
	if delay == unknownDelay {
		delay = h.lastDelay
	}
	t := ticket{host: h, lane: pages, origin: origin, delay: delay}
	return t.turnAtBack(time.Now())
}
