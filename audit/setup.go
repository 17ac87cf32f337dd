package audit

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/robots/robots"
	"github.com/robots/robots/fetch"
	"github.com/robots/robots/internal/dialect"
	"github.com/robots/robots/internal/privatenet"
	"github.com/robots/robots/internal/toolnet"
)

// A setup is a valid Config and the client made from it.
type setup struct {
	Config // with the defaults filled in

	self *fetch.Client // sends every request

	drafts       map[robots.Dialect]*robots.File // empty without Config.Draft
	auditedSites map[string]bool                 // the targets' sites, by siteKey
}

func newSetup(cfg Config, targets []Target) (*setup, error) {
	if cfg.Concurrency < 0 || cfg.Timeout < 0 {
		return nil, errors.New("audit: Config.Concurrency or Config.Timeout is negative")
	}
	cfg.Self = cmp.Or(cfg.Self, toolnet.UserAgent)
	cfg.Timeout = cmp.Or(cfg.Timeout, 30*time.Second)
	cfg.Concurrency = cmp.Or(cfg.Concurrency, 16)
	if len(cfg.Agents) == 0 {
		cfg.Agents = []string{"Googlebot"}
	}
	if cfg.Transport == nil {
		cfg.Transport = privatenet.DefaultTransport()
	}
	secrets, err := collectCredentials(cfg.Headers, targets)
	if err != nil {
		return nil, err
	}

	s := &setup{Config: cfg, drafts: make(map[robots.Dialect]*robots.File), auditedSites: make(map[string]bool)}
	rule := new(privatenet.ToolRule)
	for _, t := range targets {
		s.auditedSites[siteKey(t.URL)] = true
		if t.ListIsPrivate {
			rule.AddPrivate(t.ListURL)
		}
	}
	if cfg.AllowPrivate {
		rule = nil
	}
	transport := toolnet.Transport(cfg.Transport, secrets, rule, cfg.Timeout)
	s.self, err = fetch.New(fetch.Config{Agent: cfg.Self, Transport: transport, Timeout: cfg.Timeout, AllowPrivate: true})
	if err != nil {
		return nil, err
	}
	if cfg.Draft == nil {
		return s, nil
	}
	for d := range robots.Dialect(dialect.Count) {
		s.drafts[d], err = robots.Parse(cfg.Draft, robots.WithDialect(d))
		if err != nil {
			return nil, fmt.Errorf("audit: the draft robots.txt is larger than %d MiB: %w", robots.DefaultMaxSize>>20, err)
		}
	}
	return s, nil
}

// collectCredentials gathers the passwords in the caller's URLs and the headers.
// Its errors quote no header, since a mistyped name may hold the secret value.
func collectCredentials(headers map[string]http.Header, targets []Target) (*toolnet.Credentials, error) {
	secrets := new(toolnet.Credentials)
	for _, t := range targets {
		secrets.Add(cmp.Or(t.ListURL, t.URL))
	}
	for site, header := range headers {
		if err := checkURL(site); err != nil {
			return nil, fmt.Errorf("audit: a key of Config.Headers: %w", err)
		}
		for name, values := range header {
			for _, value := range values {
				if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
					return nil, fmt.Errorf("audit: a header for %s has an invalid name or value", quote(site))
				}
			}
		}
		secrets.AddHeader(site, header)
	}
	// A password in a downloaded list comes last, so that it replaces none of the caller's.
	for _, t := range targets {
		secrets.Add(t.URL)
	}
	return secrets, nil
}
