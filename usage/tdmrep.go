package usage

import (
	"cmp"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/ascii"
)

// TDMRep, the Text and Data Mining Reservation Protocol, has three layers: the
// site's file, the response header and a meta tag. Each replaces the one before.
// A site can reserve all its pages in the file and release one of them with
//
//	<meta name="tdm-reservation" content="0">
//
// A reservation is a no to training. Its absence is not a yes.

const (
	reservationName = "tdm-reservation"
	policyName      = "tdm-policy"
)

// A reservation is a value of tdm-reservation.
type reservation uint8

const (
	invalidReservation reservation = iota
	notReserved
	reserved
)

// parseReservation reads "0" strictly, because it can lift a refusal, and "1" generously.
func parseReservation(value string) reservation {
	switch ascii.Trim(value) {
	case "0", "0.0", `"0"`: // the last two come from JSON
		return notReserved
	}
	// A proxy joins repeated headers with commas, and <meta content=1/> gives "1/".
	for word := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune(",;/\"' \t\r\n", r) }) {
		switch ascii.ToLower(word) {
		case "1", "1.0", "true", "yes":
			return reserved
		}
	}
	return invalidReservation
}

// tdmLayers collects what the layers say, in order. Each layer is a [Place].
type tdmLayers struct {
	evidence []Evidence
	deciding Place // the last layer with a reservation that counts, or ""

	policies    []string // those of the last layer that has any
	policyPlace Place
}

// add adds one tdm-reservation. If it is misplaced, it can reserve a page but not release one.
func (l *tdmLayers) add(e Evidence, value reservation, misplaced bool) {
	e.Use = Training
	switch {
	case value == reserved:
		e.Says, l.deciding = robots.No, e.Place
	case value == invalidReservation:
		e.Reason = Malformed
	case misplaced:
		e.Reason = Misplaced
	default:
		l.deciding = e.Place
	}
	l.evidence = append(l.evidence, e)
}

func (l *tdmLayers) addPolicy(place Place, url string) {
	url = ascii.Trim(url)
	if url == "" {
		return
	}
	if place != l.policyPlace {
		l.policies, l.policyPlace = nil, place
	}
	l.policies = append(l.policies, url)
}

func (c *checker) readTDMRep() {
	var layers tdmLayers
	file := cmp.Or(c.in.TDMRep, new(TDMRep))
	for _, entry := range file.entries {
		if c.matcher.Rank(entry.location) == 0 {
			continue
		}
		layers.add(Evidence{Channel: ViaTDMRep, Place: InTDMRepFile, Text: entry.text}, entry.value, false)
		layers.addPolicy(InTDMRepFile, entry.policy)
		if entry.value != invalidReservation {
			break // The first valid entry that matches counts.
		}
	}
	for _, value := range headerValues(c.in.Header, reservationName) {
		layers.add(fromHeader(ViaTDMRep, reservationName, value), parseReservation(value), false)
	}
	for _, value := range headerValues(c.in.Header, policyName) {
		layers.addPolicy(InHeader, value)
	}
	for _, tag := range c.metaTags {
		if isNamed(tag, reservationName) {
			misplaced := !tag.InHead || !ascii.EqualFold(tag.Name, reservationName)
			layers.add(fromTag(ViaTDMRep, tag), parseReservation(tag.Content), misplaced)
		} else if isNamed(tag, policyName) {
			layers.addPolicy(InPage, tag.Content)
		}
	}

	for _, e := range layers.evidence {
		if e.Reason == "" && e.Place != layers.deciding {
			e.Reason = Replaced
		}
		c.add(e)
	}
	for _, policy := range layers.policies {
		c.result.Policies = c.appendURL(c.result.Policies, policy)
	}
	// What could not be read does not matter if something else takes its place.
	if file.failure != "" && layers.deciding == "" {
		c.addProblem(InTDMRepFile, file.failure)
	}
}
