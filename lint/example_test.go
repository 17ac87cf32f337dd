package lint_test

import (
	"fmt"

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
