//go:build unix

package atomicfile

import (
	"os"
	"syscall"
)

// restoreOwner gives the file at path the owner and group of the file that it
// replaced, since a web server may need one of them to read it.
//
// Only root may change the owner, but any user may choose one of their own
// groups. So the two are set separately, and a refusal is not an error.
func restoreOwner(path string, old os.FileInfo) {
	const unchanged = -1
	stat, ok := old.Sys().(*syscall.Stat_t)
	if !ok {
		return
	}
	_ = os.Lchown(path, unchanged, int(stat.Gid))
	_ = os.Lchown(path, int(stat.Uid), unchanged)
}
