package archive

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"github.com/robots/robots/internal/httpmsg"
	"github.com/robots/robots/internal/origin"
	"github.com/robots/robots/internal/status"
)

// This file decides which of the saved responses counts. With the histories
//
//	http://a.example    June: redirect to https://a.example    May: 404
//	https://a.example   July: 503                              June: a file
//
// both sites get the file of June. Without that file, the redirect would settle
// nothing, and http://a.example would get the 404.

// An address is a URL in canonical form. That of a robots.txt is only its origin.
type address string

func addressOf(rawURL string) (address, error) {
	normal, err := origin.Normalize(rawURL)
	if site, target, _ := origin.Split(normal); target == httpmsg.RobotsPath {
		return address(site), nil
	}
	return address(normal), err
}

func (a address) url() string {
	if _, target, _ := origin.Split(string(a)); target == "" {
		return string(a) + httpmsg.RobotsPath
	}
	return string(a)
}

// A kind says what a response tells. Of responses with the same date, the one whose
// kind comes first counts, so that a tie does not lift a rule.
type kind uint8

const (
	file     kind = iota
	revisit       // a file that is not in this record, but in one with the same digest
	redirect      // to the response's location
	missing       // there is no file
	denial        // like missing, but it may be a firewall's passing refusal
	loop          // a denial that consists of redirects; only a resolver makes these
	failure       // nothing
)

// A response is what is kept of one saved response.
type response struct {
	file     packed
	location address // of a redirect
	cause    string  // of a failure
	digest   uint64  // a hash of the WARC-Payload-Digest, or 0
	date     int64   // in microseconds since 1970
	status   int16
	kind     kind
}

func (r response) time() time.Time { return time.UnixMicro(r.date).UTC() }

// allowsAll reports whether r says that there is no file, or is an empty one.
func (r response) allowsAll() bool {
	return r.kind == missing || r.kind == denial || r.kind == file && r.file.size == 0
}

// A history holds the responses from one address.
type history []response

// add returns h with r. It drops what is out of date before it takes more memory.
func (h history) add(r response) history {
	if len(h) == cap(h) {
		h = h.tidy()
		h = slices.Grow(h, len(h)) // so that the next sort is far away
	}
	return append(h, r)
}

// tidy sorts h, newest first, and drops the responses that cannot count.
func (h history) tidy() history {
	slices.SortFunc(h, func(a, b response) int {
		if a.date != b.date {
			return cmp.Compare(b.date, a.date)
		}
		return cmp.Or(cmp.Compare(a.kind, b.kind), a.file.compare(b.file), cmp.Compare(a.location, b.location), cmp.Compare(a.status, b.status))
	})
	if i := slices.IndexFunc(h, func(r response) bool { return r.kind == file || r.kind == missing }); i >= 0 {
		h = slices.Delete(h, i+1, len(h))
	}
	return h
}

// resolveRevisits gives each revisit the file of the response that it repeats.
func resolveRevisits(histories map[address]history) {
	revisits := make(map[uint64][]*response)
	for _, h := range histories {
		for i, r := range h {
			if r.kind == revisit {
				revisits[r.digest] = append(revisits[r.digest], &h[i])
			}
		}
	}
	for _, h := range histories {
		for _, original := range h {
			if original.kind != file || original.file.size == 0 { // Redirects and errors are empty too.
				continue
			}
			for _, r := range revisits[original.digest] {
				r.kind, r.file, r.status = file, original.file, original.status
			}
			delete(revisits, original.digest)
		}
	}
}

// maxLoopSpan is how far apart the redirects of a loop may have been saved. A site
// that moves from one name to another and back has no loop.
const maxLoopSpan = 24 * time.Hour

// A result is the response that counts for an address, after redirects.
type result struct {
	response
	from address
	asOf time.Time // its place in the history of the address that was asked for
}

func failed(from address, cause string) result {
	return result{response: response{kind: failure, cause: cause}, from: from}
}

// A resolver follows the redirects of one site.
type resolver struct {
	histories map[address]history
	followed  map[hop]result // keeps the work linear if a URL has many redirects
}

// A hop is an address and the number of redirects that led to it.
type hop struct {
	to    address
	count int
}

// resolve returns the response that counts for an address that was reached by so many
// redirects. It is a file, missing, a denial, a loop or a failure.
func (v resolver) resolve(at address, hops int) result {
	var newestFailure, newestDenial *result
	for _, got := range v.results(at, hops) {
		switch {
		case got.kind == failure:
			newestFailure = cmp.Or(newestFailure, &got)
		case got.kind == denial || got.kind == loop:
			newestDenial = cmp.Or(newestDenial, &got)
			if newestDenial.asOf.Sub(got.asOf) >= status.DenialGrace {
				return *newestDenial
			}
		case newestDenial != nil && (got.kind == missing || newestDenial.asOf.Sub(got.asOf) >= status.MaxStale):
			return *newestDenial
		case got.kind == revisit:
			// Any older file is known to be out of date.
			return failed(at, "the newest capture repeats a response that is missing or was replaced")
		default:
			return got
		}
	}
	if got := cmp.Or(newestDenial, newestFailure); got != nil {
		return *got
	}
	return failed(at, "there is no capture of this target of a redirect")
}

// results returns what each response from an address leads to, newest first. A redirect
// to an answer that allows everything is as old as the oldest response on its way, so
// that it does not lift a rule that was seen later.
func (v resolver) results(at address, hops int) []result {
	var list []result
	for _, r := range v.histories[at] {
		got := result{r, at, r.time()}
		if r.kind == redirect {
			got = v.follow(got, hops+1)
			if got.asOf.After(r.time()) || !got.allowsAll() {
				got.asOf = r.time()
			}
		}
		list = append(list, got)
	}
	slices.SortStableFunc(list, func(a, b result) int {
		return cmp.Or(b.asOf.Compare(a.asOf), cmp.Compare(a.kind, b.kind))
	})
	return list
}

// follow returns the result of a redirect that is the last of so many.
func (v resolver) follow(r result, hops int) result {
	if hops > httpmsg.MaxRobotsRedirects {
		return result{response: response{kind: loop, status: http.StatusNotFound, date: r.date}, from: r.from}
	}
	next := hop{r.location, hops}
	got, ok := v.followed[next]
	if !ok {
		got = v.resolve(r.location, hops)
		v.followed[next] = got
	}
	if got.kind == loop {
		if r.time().Sub(got.time()).Abs() > maxLoopSpan {
			return failed(r.from, "redirects of different dates lead to no file")
		}
		got.from = r.from
	}
	return got
}
