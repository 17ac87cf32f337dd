package bench

import (
	"fmt"
	"runtime"
	"slices"
	"testing"
	"time"
)

// A contender is one side of a comparison. Each call of pass does the whole work once.
type contender struct {
	name string
	pass func()
}

// compare times contenders on work of so many units, and prints how many times
// as fast as the first each is. They take turns, and each figure is the median
// over the rounds, so that a machine whose speed drifts still gives fair ratios.
func compare(b *testing.B, units int, unit string, contenders ...contender) {
	b.Helper()
	const rounds = 15
	times := make([][]float64, len(contenders))
	ratios := make([][]float64, len(contenders))
	for b.Loop() {
		for range rounds {
			for i, c := range contenders {
				ns := timePass(c.pass) / float64(units)
				times[i] = append(times[i], ns)
				ratios[i] = append(ratios[i], times[0][len(times[0])-1]/ns)
			}
		}
	}
	b.ReportMetric(0, "ns/op")
	fmt.Println()
	for i, c := range contenders {
		fmt.Printf("    %-24s %12.1f ns/%-6s %10.2f times as fast\n", c.name, median(times[i]), unit, median(ratios[i]))
	}
}

// timePass returns the mean nanoseconds of a pass. No one pays for another's garbage.
func timePass(pass func()) float64 {
	runtime.GC()
	start, n := time.Now(), 0
	for ; time.Since(start) < 200*time.Millisecond; n++ {
		pass()
	}
	return float64(time.Since(start)) / float64(n)
}

func median(s []float64) float64 {
	slices.Sort(s)
	return s[len(s)/2]
}
