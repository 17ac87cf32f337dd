package fetch_test

import (
	"testing"
	"testing/synctest"

	"github.com/robots/robots/fetch"
	"github.com/robots/robots/internal/storetest"
)

func TestMemoryStore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { storetest.Run(t, fetch.NewMemoryStore(1<<20)) })
}
