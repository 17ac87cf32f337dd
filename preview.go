package robots

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"github.com/robots/robots/internal/ascii"
)

// A Limit is a number that may be absent. The zero value is no limit, which is
// not the same as a limit of 0.
type Limit struct {
	n   int
	set bool
}

// LimitOf returns the limit n, or no limit if n is negative.
func LimitOf(n int) Limit { return Limit{max(n, 0), n >= 0} }

// Get returns the limit and whether there is one.
func (l Limit) Get() (int, bool) { return l.n, l.set }

// String returns the limit as a page would write it, which is -1 for none.
func (l Limit) String() string {
	if !l.set {
		return "-1"
	}
	return strconv.Itoa(l.n)
}

// MarshalJSON writes the limit as a number, which is -1 for none.
func (l Limit) MarshalJSON() ([]byte, error) { return []byte(l.String()), nil }

// UnmarshalJSON reads what [Limit.MarshalJSON] writes.
func (l *Limit) UnmarshalJSON(data []byte) error {
	n := -1
	err := json.Unmarshal(data, &n)
	*l = LimitOf(n)
	return err
}

func (l *Limit) tighten(value string) bool {
	n, err := strconv.Atoi(value)
	if err != nil || !ascii.IsNumber(value) {
		return value == "-1"
	}
	if !l.set || n < l.n {
		*l = LimitOf(n)
	}
	return true
}

// An ImagePreview is the largest preview of a page's images that may be shown.
// The zero value means that the page does not say.
type ImagePreview uint8

// The sizes, from the strictest.
const (
	PreviewNone ImagePreview = iota + 1
	PreviewStandard
	PreviewLarge
)

var imagePreviews = []string{PreviewNone: "none", PreviewStandard: "standard", PreviewLarge: "large"}

func parseImagePreview(s string) (ImagePreview, bool) {
	i := slices.Index(imagePreviews, ascii.ToLower(s))
	return ImagePreview(max(i, 0)), i > 0
}

// String returns "none", "standard", "large", or "" if unset.
func (p ImagePreview) String() string {
	if p > PreviewLarge {
		return ""
	}
	return imagePreviews[p]
}

// MarshalText returns the same as [ImagePreview.String].
func (p ImagePreview) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalText reads what [ImagePreview.MarshalText] writes.
func (p *ImagePreview) UnmarshalText(text []byte) error {
	size, ok := parseImagePreview(string(text))
	if !ok && len(text) > 0 {
		return fmt.Errorf("robots: unknown image preview %q", text)
	}
	*p = size
	return nil
}
