package redisstore_test

import (
	"log"
	"net/http"

	"github.com/redis/go-redis/v9"

	"github.com/robots/robots/fetch"
	"github.com/robots/robots/redisstore"
)

// Every worker runs this. With several addresses, the client is for a cluster.
func Example() {
	rdb := redis.NewUniversalClient(&redis.UniversalOptions{Addrs: []string{"localhost:6379"}})
	client, err := fetch.New(fetch.Config{Agent: "ExampleBot", Store: redisstore.New(rdb)})
	if err != nil {
		log.Fatal(err)
	}
	resp, err := (&http.Client{Transport: client}).Get("https://example.com/")
	if err != nil {
		log.Fatal(err)
	}
	resp.Body.Close()
}

// A managed cluster often has a single address.
func Example_clusterBehindOneAddress() {
	rdb := redis.NewUniversalClient(&redis.UniversalOptions{
		Addrs:         []string{"redis.example.com:6379"},
		IsClusterMode: true,
	})
	if _, err := fetch.New(fetch.Config{Agent: "ExampleBot", Store: redisstore.New(rdb)}); err != nil {
		log.Fatal(err)
	}
}
