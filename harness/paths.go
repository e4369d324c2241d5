package harness

import (
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/rehearse/rehearse/internal/links"
)

func (c *config) exists(path string) bool {
	_, err := c.Disk.Stat(path)
	return err == nil
}

// resolve follows the links in a path on the disk. A path in an fs.FS stays as it is.
func (c *config) resolve(path string) string {
	if !c.onDisk() {
		return path
	}
	return links.Resolve(path)
}

// resolveFolderOf follows the links in the path of a file's folder, but not the file if it is a link itself.
func (c *config) resolveFolderOf(path string) string {
	folder := c.resolve(c.Disk.Join(path, ".."))
	return c.Disk.Join(folder, filepath.Base(path))
}

// foldedPath is the same for all paths that lead to one file, or would on a file system that ignores letter case and
// how accents are encoded.
func (c *config) foldedPath(path string) string {
	return strings.ToLower(norm.NFC.String(c.resolve(path)))
}

// sameFile reports whether two paths lead to one file on this file system.
func (c *config) sameFile(a, b string) bool {
	if c.resolve(a) == c.resolve(b) {
		return true
	}
	infoA, errA := c.Disk.Stat(a)
	infoB, errB := c.Disk.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
