// Package atomicfile replaces the content of a file in one step, so that a web
// server that reads the file at the same time never serves half of it.
package atomicfile

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/moby/sys/atomicwriter"
)

// Replace replaces the content of the existing regular file at path with data.
//
// The file keeps its permissions, and its owner and group if the user is allowed
// to set them. If path is a symbolic link, its target is replaced and the link
// stays. After an error the file is unchanged. No temporary file is left behind.
func Replace(path string, data []byte) error {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return fmt.Errorf("cannot rewrite %s: %w", path, err)
	}
	old, err := os.Stat(target)
	if err != nil {
		return fmt.Errorf("cannot rewrite %s: %w", path, err)
	}
	err = atomicwriter.WriteFile(target, data, old.Mode())
	if err != nil {
		return fmt.Errorf("cannot rewrite %s: %w", path, err)
	}
	restoreOwner(target, old)
	return nil
}
