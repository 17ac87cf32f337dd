package record

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestMatchesEveryPath(t *testing.T) {
	for _, pattern := range []string{"/", "*", "/*", "/**", "*/", "*/*", "*$", "/*$"} {
		assert.True(t, MatchesEveryPath(pattern), pattern)
	}
	for _, pattern := range []string{"", "$", "/$", "*/$", "//", "/*/", "/a*"} {
		assert.False(t, MatchesEveryPath(pattern), pattern)
	}
}
