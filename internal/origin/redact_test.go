package origin

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRedact(t *testing.T) {
	for url, want := range map[string]string{
		"https://ann:pw@example.com/a@b": "https://example.com/a@b",
		"https://token@example.com":      "https://example.com",
		"https://ann:p/w@example.com/a":  "https://example.com/a",
		"https://ann:/pw@example.com/a":  "https://example.com/a",
		"https://ann:p#w@example.com":    "https://example.com",
		`https://ann:p\w@example.com`:    "https://example.com",
		"https://ann:pw@example.com:x/":  "https://example.com:x/",
		"https:/ann:pw@example.com":      "https:/example.com",
		"//ann:pw@example.com":           "//example.com",
		"ann:pw@example.com/a":           "example.com/a",
		"ann:p/w@example.com":            "example.com",
	} {
		assert.Equal(t, want, Redact(url))
	}
	for _, text := range []string{"", "https://example.com/@ann", "https://example.com:8080/a:b@c", "/@ann", "/a:b@c", "ann@example.com", "icon@2x.txt"} {
		assert.Equal(t, text, Redact(text))
	}
	assert.Equal(t, `Get "http://example.com/": refused`, RedactText(`Get "http://ann:pw@example.com/": refused`))
}

func TestCheckPassword(t *testing.T) {
	for _, url := range []string{"https://ann:/pw@example.com", "https://ann:#pw@example.com", "https://ann:p?w@example.com"} {
		assert.Error(t, CheckPassword(url), url)
	}
	for _, url := range []string{"", "/a:b@c", "https://ann:pw@example.com/@a", "https://example.com:8080/@a", "https://[::1]/@a", "https://example.com:/"} {
		assert.NoError(t, CheckPassword(url), url)
	}
}

func FuzzRedact(f *testing.F) {
	f.Add("p/w#", "/a@b")
	f.Fuzz(func(t *testing.T, password, path string) {
		if strings.Contains(path, "SECRET") || strings.Contains(password, "@") {
			t.Skip("an @ before a slash can make the rest of the password a valid host")
		}
		require.NotContains(t, Redact("https://ann:SECRET"+password+"@example.com/"+path), "SECRET")
	})
}
