package origin

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestResolveAndNormalize(t *testing.T) {
	const base = "https://a.test/50%/p?q"
	for _, tt := range []struct{ ref, resolved, normal string }{
		{"b", "https://a.test/50%/b", "https://a.test/50%25/b"},
		{"/é%2Fb%25", "https://a.test/%C3%A9%2Fb%25", "https://a.test/%C3%A9%2Fb%25"},
		{"/a/%2e%2e/b#top", "https://a.test/a/%2e%2e/b#top", "https://a.test/b"},
		{"../?a b=/../%", "https://a.test/?a b=/../%", "https://a.test/?a%20b=/../%"},
		{"//ann:x@B.test:443", "https://ann:x@B.test:443", "https://b.test/"},
		{"mailto:ann", "mailto:ann", ""},
	} {
		resolved, err := Resolve(base, tt.ref)
		require.NoError(t, err)
		assert.Equal(t, tt.resolved, resolved)
		normal, err := Normalize(resolved)
		assert.Equal(t, tt.normal, normal)
		assert.Equal(t, tt.normal == "", err != nil, tt.ref)
	}
	_, err := Resolve(base, "/a\nb")
	assert.Error(t, err)
}
