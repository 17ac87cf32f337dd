package fetch

import (
	"sync"

	"github.com/robots/robots/internal/lru"
)

// A cache holds the Client's sites within a limit in bytes. The sites that were used
// last are parsed. An older one is only packed by [EncodeEntry], which takes a tenth of
// the room, and is parsed again when it is next used.
//
// Packed sites may fill three quarters of the cache, and parsed ones get all the rest.
// So a huge file can make other sites be parsed again, but it takes only its packed
// size from those that would have to be downloaded again. The newest site of each form
// is kept even if it is above the limit.
type cache struct {
	limit int

	mu      sync.Mutex
	parsed  lru.Map[string, *site] // by origin
	packed  lru.Map[string, []byte]
	packs   uint64 // see Stats.Evictions
	dropped uint64 // see Stats.StoreEvictions
}

// get returns the site of an origin if it is parsed, and its packed entry if it is cached at all.
func (c *cache) get(origin string) (s *site, packed []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if s, ok := c.parsed.Get(origin); ok {
		return s, s.packed
	}
	packed, _ = c.packed.Get(origin)
	return nil, packed
}

func (c *cache) add(s *site) {
	size := s.size()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.packed.Delete(s.origin)
	c.parsed.Set(s.origin, s, size)
	c.trim()
}

func (c *cache) addPacked(origin string, data []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.parsed.Delete(origin)
	c.packed.Set(origin, data, len(origin)+cap(data))
	c.trim()
}

func (c *cache) trim() {
	for {
		c.dropped += uint64(c.packed.Trim(c.limit / 4 * 3))
		if c.parsed.Bytes()+c.packed.Bytes() <= c.limit || c.parsed.Len() <= 1 {
			return
		}
		s := c.parsed.DeleteOldest()
		c.packed.Set(s.origin, s.packed, len(s.origin)+cap(s.packed))
		c.packs++
	}
}

func (c *cache) evictions() (packs, dropped uint64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.packs, c.dropped
}
