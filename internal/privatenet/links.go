package privatenet

import "sync"

// maxDocumentBytes is how much of a Guard's memory the links of one document may take.
// That is enough for about 1,400 origins.
const maxDocumentBytes = 256 << 10

// Links marks the URLs that one document names. It is for one goroutine.
type Links struct {
	guard  *Guard // nil if the links need no mark
	source endpoint
	marked map[fact]bool
	bytes  int
}

// LinksOf returns the Links of the document at rawURL.
func (g *Guard) LinksOf(rawURL string) *Links {
	source := endpointOf(rawURL)
	if g == nil || g.isTrusted(source.host) {
		return new(Links)
	}
	return &Links{guard: g, source: source, marked: make(map[fact]bool)}
}

// Mark records that the document names rawURL. If the document's host is not trusted,
// later requests for rawURL are restricted even if they have no referrer.
//
// Mark reports false if the document has used up its share of the Guard's memory. The
// caller must then drop the URL. Otherwise a document could make the Guard forget its
// own links, by naming enough of them.
func (l *Links) Mark(rawURL string) bool {
	if l.guard == nil {
		return true
	}
	target := endpointOf(rawURL)
	if target.origin == l.source.origin {
		return true
	}
	f := fact{linkedOrigin, target.origin}
	if l.guard.knows(privateHost, target.host) {
		// The crawler visits this host by its own choice, and may go on doing so.
		f = fact{linkedURL, rawURL}
	}
	if l.marked[f] {
		return true
	}
	if l.bytes+f.size() > maxDocumentBytes {
		return false
	}
	l.marked[f] = true
	l.bytes += f.size()
	l.guard.links.add(f)
	return true
}

// A recentFacts is a set that always holds the facts that were added last. A cache that
// evicts by frequency would not do, because it may refuse a new fact at once.
//
// Facts go into the current generation. When that is full it becomes the previous one,
// and the one before it is forgotten.
type recentFacts struct {
	generationBytes int

	mu                sync.RWMutex
	current, previous map[fact]bool
	currentBytes      int
}

func newRecentFacts(maxBytes int) *recentFacts {
	return &recentFacts{generationBytes: max(maxBytes/2, maxDocumentBytes), current: make(map[fact]bool)}
}

func (r *recentFacts) add(f fact) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.current[f] {
		return
	}
	if r.currentBytes+f.size() > r.generationBytes {
		r.previous, r.current, r.currentBytes = r.current, make(map[fact]bool), 0
	}
	r.current[f] = true
	r.currentBytes += f.size()
}

func (r *recentFacts) has(f fact) bool {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.current[f] || r.previous[f]
}
