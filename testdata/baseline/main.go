// Baseline is examples/minimal without package robots, for comparing their sizes.
package main

import "fmt"

func main() { fmt.Println(false) }
