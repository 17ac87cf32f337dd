package sitemap

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"regexp"

	"github.com/robots/robots/internal/content"
	"github.com/robots/robots/internal/httpmsg"
	"github.com/robots/robots/internal/status"
)

// A statusError is a response that is not a success.
type statusError int

func (s statusError) Error() string { return fmt.Sprintf("HTTP status %d", int(s)) }

// get downloads a file, so that the connection is free while its entries are read. The
// caller must close the Spool, which stands for the response's body.
func get(ctx context.Context, client *http.Client, fileURL string) (*http.Response, *httpmsg.Spool, error) {
	req, err := httpmsg.NewGet(ctx, fileURL)
	if err != nil {
		return nil, nil, httpmsg.WithoutURL(err)
	}
	resp, err := client.Do(req)
	if err != nil {
		return nil, nil, httpmsg.WithoutURL(err)
	}
	defer resp.Body.Close()
	if !status.IsWhole(resp.StatusCode) {
		return nil, nil, statusError(resp.StatusCode)
	}
	if resp.ContentLength > MaxSize {
		return nil, nil, errFileTooLarge
	}
	return resp, httpmsg.NewSpool(content.Limit(resp.Body, MaxSize)), nil
}

// isOrdinaryPage reports whether an HTML body that starts with head is a page of the
// site. It is not if a firewall sent it, or if a sitemap follows a script's warning.
func isOrdinaryPage(resp *http.Response, head []byte) bool {
	text, _ := io.ReadAll(httpmsg.NewBody(resp.Header, bytes.NewReader(head), httpmsg.MaxChallengeSize))
	return resp.StatusCode != http.StatusAccepted && !httpmsg.IsChallenge(resp, text) && !rootTag.Match(text)
}

var rootTag = regexp.MustCompile(`(?i)<(\w+:)?(urlset|sitemapindex|rss|feed)[\s>]`)
