package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/robots/robots/internal/httpmsg"
	"github.com/robots/robots/internal/status"
)

// Import saves resp as the robots.txt that governs rawURL, as if it had just been
// downloaded. It is for filling the Client, and its [Store], from a dump of responses.
// Only the StatusCode, Header and Body of resp are used, and Import closes the Body.
//
// Of several responses for one site, the one with the latest Date header counts,
// whatever their order. A single 401, 403 or firewall's challenge does not show that the
// refusal lasted, so it replaces only a file that is 30 days older. If the dates do not
// tell, the last response counts, except that those three do not replace a file.
//
// A response that does not tell what the site allows, such as a 503 or a redirect,
// is an error, and nothing is saved.
func (c *Client) Import(ctx context.Context, rawURL string, resp *http.Response) error {
	if resp == nil {
		return errors.New("fetch: Import needs a response")
	}
	response := *resp
	if response.Body == nil {
		response.Body = http.NoBody
	}
	defer response.Body.Close()
	site, err := httpOrigin(rawURL)
	if err != nil {
		return err
	}
	got, err := httpmsg.ReadRobots(&response, c.cfg.MaxSize, io.Discard)
	if err == nil {
		err = c.importCopy(ctx, site, c.newCopy(site+robotsPath, got, resp.Header))
	}
	if err != nil {
		return fmt.Errorf("fetch: importing %s%s: %w", site, robotsPath, err)
	}
	return nil
}

func (c *Client) importCopy(ctx context.Context, origin string, cp *Copy) (err error) {
	c.importing.Lock()
	defer c.importing.Unlock()
	var known *Entry
	if c.store == nil {
		_, packed := c.cache.get(origin)
		known = DecodeEntry(packed)
	} else if known, err = c.store.load(ctx, required, origin); err != nil {
		return err
	}
	if old := merge(known).Copy; old != nil {
		if !cp.replaces(old) {
			return nil
		}
		cp.Date = cmp.Or(cp.Date, old.Date) // An older response still loses to one without a date.
	}
	e := &Entry{Copy: cp}
	if c.store != nil {
		if err := c.store.save(ctx, required, origin, e); err != nil {
			return err
		}
	}
	c.cache.addPacked(origin, EncodeEntry(e))
	return nil
}

// replaces reports whether an imported copy counts in place of the old one.
func (c *Copy) replaces(old *Copy) bool {
	if !c.Date.IsZero() && !old.Date.IsZero() && !c.settledAt().Equal(old.settledAt()) {
		return c.settledAt().After(old.settledAt())
	}
	return !c.wouldLift(old)
}

// settledAt returns the time before which any other response loses to c.
func (c *Copy) settledAt() time.Time {
	if c.isDenial() {
		return c.Date.Add(-status.MaxStale)
	}
	return c.Date
}
