package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"
)

// Import saves resp in the Client's [Store] as the robots.txt that governs rawURL,
// as if it had just been downloaded. It is for filling a Store from a dump of
// responses. Only the StatusCode, Header and Body of resp are used, and Import
// closes the Body.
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
	site, err := httpOrigin(rawURL)
	if err != nil {
		response.Body.Close()
		return err
	}
	cp, err := c.readCopy(ctx, site+robotsPath, &response, io.Discard)
	if err == nil {
		cp.Fetched = time.Now()
		e := &Entry{Copy: cp}
		err = c.store.Save(ctx, Key{c.crawler, site}, e, e.ttl(cp.Fetched))
	}
	if err != nil {
		return fmt.Errorf("fetch: importing %s%s: %w", site, robotsPath, err)
	}
	c.sites.delete(site)
	c.sites.delete(summaryKey(site))
	return nil
}
