//go:build !unix

package atomicfile

import "os"

// restoreOwner does nothing on systems without Unix owners and groups.
func restoreOwner(string, os.FileInfo) {}
