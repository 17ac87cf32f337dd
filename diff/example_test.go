package diff_test

import (
	"fmt"

	"github.com/robots/robots"
	"github.com/robots/robots/diff"
)

func ExampleFiles() {
	before, _ := robots.Parse([]byte("User-agent: *\nDisallow: /shop/\nAllow: /shop/tea\n"))
	after, _ := robots.Parse([]byte("User-agent: *\nAllow: /shop/tea\nDisallow: /shop/\nDisallow: /*?colour=\n"))
	for _, c := range diff.Files(before, after).Verdicts {
		fmt.Printf("%s was %v\n", c.Path, c.Was)
	}
	// Output:
	// /x?colour= was allowed: no rule matches
	// /shop/teax?colour= was allowed by line 3, "Allow: /shop/tea"
}
