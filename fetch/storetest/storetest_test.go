package storetest_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/robots/robots/fetch"
	"github.com/robots/robots/fetch/storetest"
)

func ExampleTestStore() {
	store := fetch.NewMemoryStore(1 << 20)
	fmt.Println(storetest.TestStore(context.Background(), store))
	// Output: <nil>
}

// A faultyStore is a correct store with the named fault.
type faultyStore struct {
	fetch.Store
	fault string
}

func (s faultyStore) Save(ctx context.Context, key fetch.Key, e *fetch.Entry, ttl time.Duration) error {
	switch s.fault {
	case "ignores ttl":
		ttl = time.Hour
	case "drops failures":
		e = &fetch.Entry{Copy: e.Copy}
	case "cannot save":
		return errors.New("disk full")
	}
	return s.Store.Save(ctx, key, e, ttl)
}

func (s faultyStore) Claim(ctx context.Context, key fetch.Key, turn fetch.Turn, holder string, d time.Duration) (time.Duration, error) {
	switch s.fault {
	case "gives every turn":
		return 0, nil
	case "ignores the crawler":
		key.Crawler = ""
	case "has one kind of turn":
		turn = fetch.DownloadTurn
	case "ignores the length":
		d = time.Hour
	}
	return s.Store.Claim(ctx, key, turn, holder, d)
}

func (s faultyStore) Release(ctx context.Context, key fetch.Key, turn fetch.Turn, holder string) error {
	if s.fault == "never releases" {
		return nil
	}
	return s.Store.Release(ctx, key, turn, holder)
}

func TestFaultsAreFound(t *testing.T) {
	for fault, want := range map[string]string{
		"ignores ttl":          "did not expire",
		"drops failures":       "Load returned",
		"cannot save":          "disk full",
		"gives every turn":     "50 concurrent claims",
		"ignores the crawler":  "is separate from all others",
		"has one kind of turn": "is separate from all others",
		"ignores the length":   "did not end after its time",
		"never releases":       "a released turn is free",
	} {
		synctest.Test(t, func(t *testing.T) {
			store := faultyStore{fetch.NewMemoryStore(1 << 20), fault}
			assert.ErrorContains(t, storetest.TestStore(t.Context(), store), want, fault)
		})
	}
}
