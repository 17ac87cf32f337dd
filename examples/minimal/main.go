// Minimal is the program in the README.
package main

import (
	"fmt"

	"github.com/robots/robots"
)

func main() {
	f, _ := robots.Parse([]byte("User-agent: *\nDisallow: /private/"))
	fmt.Println(f.Allowed("ExampleBot", "/private/page")) // false
}
