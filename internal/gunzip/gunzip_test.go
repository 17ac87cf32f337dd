package gunzip

import (
	"bytes"
	"compress/gzip"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/robots/robots/internal/sizelimit"
)

func compress(s string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = io.WriteString(w, s)
	_ = w.Close()
	return out.String()
}

func TestReader(t *testing.T) {
	const limit = 200
	full := strings.Repeat("x", limit)
	text := compress("text")
	tests := []struct {
		name, in, want string
		err            error
	}{
		{"empty", "", "", nil},
		{"short", "a", "a", nil},
		{"plain", "text", "text", nil},
		{"compressed", text, "text", nil},
		{"twice", compress(text), "text", nil},
		{"two streams", text + compress("") + text, "texttext", nil},
		{"junk", text + "junk", "text", nil},
		{"cut", text[:len(text)-1], "text", io.ErrUnexpectedEOF},
		{"corrupt", text[:len(text)-1] + "x", "text", gzip.ErrChecksum},
		{"at the limit", compress(full), full, nil},
		{"past the limit", compress(full + "x"), full, sizelimit.ErrExceeded},
		{"many empty streams", strings.Repeat(compress(""), 20), "", sizelimit.ErrExceeded},
	}
	for _, tt := range tests {
		got, err := io.ReadAll(NewReader(strings.NewReader(tt.in), limit))
		assert.Equal(t, tt.want, string(got), tt.name)
		assert.ErrorIs(t, err, tt.err, tt.name)
	}
}
