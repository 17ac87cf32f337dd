package audit_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/robots/robots/audit"
)

func ExampleRun() {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/robots.txt" {
			fmt.Fprint(w, "User-agent: Googlebot\nDisallow: /old")
			return
		}
		w.Header().Set("X-Robots-Tag", "noindex")
	}))
	defer site.Close()

	reports, err := audit.Run(context.Background(), audit.Config{Agents: []string{"Googlebot"}}, site.URL+"/old")
	if err != nil {
		log.Fatal(err)
	}
	for r := range reports {
		for _, f := range r.Findings {
			fmt.Println(f.Severity, f.Code)
		}
	}
	// Output:
	// warning blocked
	// warning noindex
	// error noindex-unseen
}
