package robots_test

import (
	"fmt"
	"log"
	"net/http"
	"strings"
	"time"

	"github.com/robots/robots"
)

func ExampleTags_Merge() {
	header := http.Header{"X-Robots-Tag": {"otherbot: nofollow", "max-snippet:20"}}
	body := strings.NewReader(`<meta name="examplebot" content="noindex">`)

	tags := robots.ParseXRobotsTag(header.Values("X-Robots-Tag")...)
	meta, err := robots.ReadMetaTags(body)
	if err != nil {
		log.Fatal(err)
	}
	directives := tags.Merge(meta).For("ExampleBot")
	fmt.Println(directives, directives.Indexable(time.Now()))
	// Output: noindex, max-snippet:20 false
}
