package main

import (
	"testing"
)

func TestHelpGolden(t *testing.T) { checkGolden(t, "help", "", "-h", "fetch") }
