package robots

import (
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/enum"
)

// An ImagePreview is the largest preview of a page's images that may be shown.
// The zero value means that the page does not say.
type ImagePreview uint8

// The sizes, starting with the strictest.
const (
	PreviewNone ImagePreview = iota + 1
	PreviewStandard
	PreviewLarge
)

var imagePreviewWords = enum.Words[ImagePreview]{PreviewNone: "none", PreviewStandard: "standard", PreviewLarge: "large"}

// String returns "none", "standard" or "large", or "" for any other value.
func (p ImagePreview) String() string {
	if p > PreviewLarge {
		return ""
	}
	return imagePreviewWords[p]
}

// MarshalText returns the same word as [ImagePreview.String].
func (p ImagePreview) MarshalText() ([]byte, error) { return imagePreviewWords.Text(p) }

// UnmarshalText reads what [ImagePreview.MarshalText] writes, in any letter case.
func (p *ImagePreview) UnmarshalText(text []byte) error {
	return imagePreviewWords.SetText(p, ascii.AppendLower(nil, string(text)))
}

// lowerTo sets p to the value of a directive if that is stricter. It reports
// whether the value is valid.
func (p *ImagePreview) lowerTo(value string) bool {
	for size := PreviewNone; size <= PreviewLarge; size++ {
		if !ascii.EqualFold(value, size.String()) {
			continue
		}
		if *p == 0 || size < *p {
			*p = size
		}
		return true
	}
	return false
}
