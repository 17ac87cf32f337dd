package main

import (
	"testing"
)

func TestLintGolden(t *testing.T) {
	checkGolden(t, "lint",
		"help lint", "lint",
		"lint ../../lint/testdata/mistakes.txt", "lint -json testdata/robots.txt", "lint SITE BARE DOWN",
	)
}
