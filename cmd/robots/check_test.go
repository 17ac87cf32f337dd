package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCheckGolden(t *testing.T) {
	const check = "check -file testdata/robots.txt "
	const hostile = "/\x1b[2J\u009b\xff=1;=2"
	checkGolden(t, "check",
		"check -h", "check -nope", check, check+"-json -csv /", check+"-dialect bing /", check+"-agent a,b /",
		check+"example.com/cart /", "check /cart", "check -file testdata/none.txt /", "check -file -",
		check+"-agent Googlebot -agent YandexBot /page.htm https://ann:pw@example.com/cart?id=1 /news "+hostile,
		check+"/page.htm -dialect yandex -agent Googlebot",
		check+"-json /news "+hostile,
		check+"-csv -agent =Bot /news "+hostile,
		"check -agent Googlebot SITE/old BARE/old SITE/",
		"check -json DOWN/ SITE/",
	)
}

func TestOversizedFile(t *testing.T) {
	src := strings.Repeat("\n", 5<<20)
	assert.Equal(t, result{"", "robots: - is larger than the limit of 4 MiB\n", failed}, run(t, src, "check -file - /"))
	assert.Equal(t, clean, run(t, src, "check -file - -agent Googlebot /").status)
}
