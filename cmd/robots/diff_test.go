package main

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/robots/robots/diff"
)

func TestDiffGolden(t *testing.T) {
	checkGolden(t, "diff",
		"diff -h", "diff testdata/robots.txt",
		"diff testdata/robots.txt testdata/edited.txt",
		"diff testdata/robots.txt testdata/edited.txt -json -agent bingbot",
		"diff -blocked -agent Own testdata/edited.txt testdata/robots.txt",
		"diff -blocked SITE BARE",
		"diff testdata/robots.txt testdata/robots.txt",
	)
}

func TestIncompleteDiff(t *testing.T) {
	for _, out := range []*format{{}, {json: true}} {
		got := capture("", func(a *app) { a.writeDiff(diff.Result{Incomplete: true}, out, false) })
		assert.Equal(t, failed, got.status)
		assert.NotContains(t, got.stdout, "no change")
		assert.Contains(t, got.stderr, "incomplete")
	}
}
