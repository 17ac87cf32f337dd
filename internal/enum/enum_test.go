package enum

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

type size uint8

var sizes = Words[size]{"small", "large"}

func TestText(t *testing.T) {
	text, err := sizes.Text(1)
	assert.NoError(t, err)
	assert.Equal(t, "large", string(text))
	_, err = sizes.Text(2)
	assert.EqualError(t, err, "robots: 2 is not a valid enum.size")
}

func TestSetJSON(t *testing.T) {
	const unchanged = 9
	for data, want := range map[string]size{`"small"`: 0, `"large"`: 1, `1`: 1, `"1"`: 1, `null`: unchanged} {
		got := size(unchanged)
		assert.NoError(t, sizes.SetJSON(&got, []byte(data)), data)
		assert.Equal(t, want, got, data)
	}
	for _, data := range []string{`"Large"`, `""`, `2`, `-1`, `0.5`, `true`, `{}`} {
		assert.Error(t, sizes.SetJSON(new(size), []byte(data)), data)
	}
}
