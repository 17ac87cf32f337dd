package lint_test

import (
	"fmt"
	"log"

	"github.com/robots/robots/lint"
)

func ExampleCheck() {
	for _, f := range lint.Check([]byte("User-agent: *\nDisallow: admin/\n")) {
		fmt.Println(f)
		fmt.Println(f.Fix)
	}
	// Output:
	// 2:11: error: every path starts with /, so "admin/" matches nothing [no-leading-slash]
	// Disallow: /admin/
}

func ExampleFix() {
	result, err := lint.Fix([]byte("User-agent: *\nDisallow: admin/ # staff only\n"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s", result.Text)
	for _, c := range result.Effect.Verdicts {
		fmt.Println(c.Agent, c.Path, "allowed:", c.Now.Allowed)
	}
	// Output:
	// User-agent: *
	// Disallow: /admin/ # staff only
	// * /admin/ allowed: false
}

func ExampleConfig() {
	staging := lint.Config{Ignore: []lint.Code{lint.SiteBlocked}}
	findings := staging.Check([]byte("User-agent: *\nDisallow: /\n"))
	fmt.Println(len(findings))
	// Output: 0
}
