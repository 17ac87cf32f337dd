package main

import (
	"testing"
)

func TestAuditGolden(t *testing.T) {
	checkGolden(t, "audit",
		"audit -h",
		"audit SITE/ SITE/old SITE/private DOWN/ BARE/",
		"audit -own-site -json SITE/private",
		"audit -csv -agent bingbot SITE/old SITE/private",
	)
}
