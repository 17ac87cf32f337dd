package urlpool

import (
	"context"
	"fmt"
	"maps"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestOrderAndLimits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var urls []string
		for i := range 100 {
			urls = append(urls, fmt.Sprintf("https://%d.test/%d", i/20, i))
		}
		var mu sync.Mutex
		var busy, mostBusy, mostOnOneSite int
		busyOnSite := make(map[int]int)
		count := func(i, change int) {
			mu.Lock()
			defer mu.Unlock()
			busy += change
			busyOnSite[i/20] += change
			mostBusy, mostOnOneSite = max(mostBusy, busy), max(mostOnOneSite, busyOnSite[i/20])
		}
		next := 0
		for i, url := range Map(t.Context(), Pool{Workers: 5, PerOrigin: 2}, urls, func(_ context.Context, i int) string {
			count(i, 1)
			defer count(i, -1)
			time.Sleep(time.Duration(1+i%7) * time.Second)
			return urls[i]
		}) {
			assert.Equal(t, next, i)
			assert.Equal(t, urls[i], url)
			next++
		}
		assert.Equal(t, []int{100, 5, 2}, []int{next, mostBusy, mostOnOneSite})
	})
}

func TestCancelYieldsOnlyFinishedResults(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		urls := []string{"https://slow.test/", "https://quick.test/", "https://slow.test/later"}
		results := Map(ctx, Pool{Workers: 2, PerOrigin: 1}, urls, func(ctx context.Context, i int) string {
			if i != 1 {
				<-ctx.Done()
			}
			return urls[i]
		})
		assert.Equal(t, map[int]string{1: urls[1]}, maps.Collect(results))
	})
}

// A lateContext has ended once its flag is set, and has not told its children yet.
type lateContext struct {
	context.Context
	ended *bool
}

func (c lateContext) Err() error {
	if *c.ended {
		return context.Canceled
	}
	return nil
}

func TestWorkThatWasCutShortIsLeftOut(t *testing.T) {
	ctx := lateContext{context.Background(), new(bool)}
	for i := range Map(ctx, Pool{Workers: 1, PerOrigin: 1}, []string{"https://a.test/"}, func(context.Context, int) bool {
		*ctx.ended = true
		return false
	}) {
		assert.Fail(t, "an unfinished URL was yielded", "index %d", i)
	}
}
