package diff

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/robots/robots/internal/corpus"
)

func TestDotSegments(t *testing.T) {
	tests := []struct {
		before, added string
		want          []string
	}{
		{"", "Disallow: /../x", []string{"* rfc9309 /../xx allowed=false"}},
		{"", "Disallow: /a/./", []string{"* rfc9309 /a/./x allowed=false"}},
		{"", "Disallow: /*..", []string{"* rfc9309 /x.. allowed=false"}},
		{"Disallow: /", "Allow: /.", []string{"* rfc9309 /.x allowed=true"}},
		{"Disallow: /", "Allow: /../x", nil},
		{"Disallow: /", "Allow: /*/../", nil},
		{"Disallow: /x", "Disallow: /../x$", nil},
		{"Disallow: /x", "Disallow: /../x", []string{"* rfc9309 /../xx/../../ allowed=false"}},
		{"Disallow: /../x\nDisallow: /x\nAllow: /a/./\nDisallow: /*..", "Disallow: /a", []string{"* rfc9309 /a allowed=false"}},
		{"", "Content-Usage: /../x search=n", []string{"* Content-Usage /../x: > search=n"}},
	}
	for _, tt := range tests {
		result := Files(parse(t, all+tt.before), parse(t, all+tt.before+"\n"+tt.added), "*")
		assert.Equal(t, tt.want, summarize(result), tt)
		assert.False(t, result.Incomplete, tt)
	}

	const refusal = all + "Content-Usage: search=n\n"
	assert.Empty(t, Files(parse(t, refusal), parse(t, refusal+"Content-Usage: /../x search=y")).Records)
}

func TestDotSegmentsAgainstBruteForce(t *testing.T) {
	rng := rand.New(rand.NewPCG(11, 12))
	pick := func(choices ...string) string { return choices[rng.IntN(len(choices))] }
	rule := func() string {
		return pick("Allow: ", "Disallow: ", "Disallow: ") +
			pick("/", "/a", "/a/", "/b", "/*b", "/a$", "/../a", "/a/./", "/*..", "/.", "/*/../", "/a/../b$", "/../*b$", "/%2e%2e/b") + "\n"
	}
	paths := corpus.AllPaths(4, "a", "b", "/", "../", "./", "/../")
	const rounds = 150
	incomplete := 0
	for range rounds {
		shared := all + rule() + rule()
		before, after := shared+pick("", rule()), shared+rule()
		was, now := parse(t, before).For("*"), parse(t, after).For("*")
		opts := Options{Agents: []string{"*"}}
		result := sources(t, before, after, opts)
		if result.Incomplete {
			incomplete++
		}
		for _, c := range result.Verdicts {
			require.NotEqual(t, was.Allowed(c.Path), now.Allowed(c.Path))
		}
		byURL, err := URLs([]byte(before), []byte(after), paths, opts)
		require.NoError(t, err)
		for path, r := range byURL {
			allowed := now.Allowed(path)
			changes := allowed != was.Allowed(path)
			isFound := slices.ContainsFunc(result.Verdicts, func(c Change) bool { return c.Now.Allowed == allowed })
			if changes != (len(r.Verdicts) > 0) || changes && !isFound && !result.Incomplete {
				t.Fatalf("wrong for %s:\n%s---\n%s", path, before, after)
			}
		}
	}
	t.Logf("%d of %d are incomplete", incomplete, rounds)
	assert.Less(t, incomplete, rounds/10)
}
