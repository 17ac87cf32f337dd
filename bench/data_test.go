package bench

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/temoto/robotstxt"

	"github.com/robots/robots/internal/corpus"
	"github.com/robots/robots/internal/origin"
)

const agent = "ExampleBot"

// A site is a file and the paths asked of it.
type site struct {
	src   []byte
	paths []string
}

var loaded []site

// sites returns the real files that have a User-agent line and that temoto
// accepts or, without the corpus, generated ones.
func sites(b *testing.B) []site {
	b.Helper()
	if loaded != nil {
		return loaded
	}
	if os.Getenv(corpus.Env) == "" {
		loaded = generatedSites()
		fmt.Printf("data: %d GENERATED files, since %s is not set; real files give other ratios\n", len(loaded), corpus.Env)
		return loaded
	}
	for _, s := range corpus.Sites(b) {
		if _, err := robotstxt.FromBytes(s.Robots); err != nil || !bytes.Contains(bytes.ToLower(s.Robots), []byte("user-agent")) {
			continue
		}
		var paths []string
		for _, q := range s.Queries {
			_, path, _ := origin.Split(q.URL)
			paths = append(paths, path)
		}
		// A crawler has just built the URL that it asks about. Packing the paths
		// keeps the time to fetch them from memory out of both sides' figures.
		loaded = append(loaded, site{s.Robots, strings.Split(strings.Join(paths, "\n"), "\n")})
	}
	fmt.Printf("data: %d real files\n", len(loaded))
	return loaded
}

// generatedSites imitates the web: most files have a dozen rules and a few have
// thousands, and one rule in five has a wildcard.
func generatedSites() []site {
	rng := rand.New(rand.NewPCG(1, 1))
	words := strings.Fields("admin api cart search user login print tag feed shop media help news page sort")
	word := func() string { return fmt.Sprint(words[rng.IntN(len(words))], rng.IntN(30)) }
	all := make([]site, 2000)
	for i := range all {
		src := []byte("# Generated.\nUser-agent: OtherBot\nDisallow: /\n\nUser-agent: *\n")
		for range min(int(6/(rng.Float64()+1e-9)), 10000) {
			shape := []string{"/*%s=%s", "/%s/*.%s$", "/%s/%s/"}[min(rng.IntN(10), 2)]
			src = fmt.Appendf(src, "Disallow: "+shape+"\n", word(), word())
		}
		all[i].src = append(src, "Sitemap: https://example.com/sitemap.xml\n"...)
		for range 20 {
			all[i].paths = append(all[i].paths, "/"+word()+"/"+word()+"/?"+word()+"="+word())
		}
	}
	return all
}

// largeSite has 10,000 rules: prefixes, suffixes and substrings in equal parts.
// Half of its paths are blocked.
func largeSite() site {
	s := site{src: []byte("User-agent: *\n")}
	for i := range 10000 {
		s.src = fmt.Appendf(s.src, "Disallow: "+[]string{"/section%d/", "/docs%d/*.pdf$", "/*word%d="}[i%3]+"\n", i)
	}
	for i := 0; i < 10000; i += 101 {
		s.paths = append(s.paths,
			fmt.Sprintf([]string{"/section%d/page.html", "/docs%d/2020/report.pdf", "/list?page=2&word%d=x"}[i%3], i),
			fmt.Sprintf([]string{"/articles/%d/title-of-it", "/docs%d/2020/report.html", "/list?page=2&other%d=x"}[i%3], i))
	}
	return s
}
