// Package links follows symbolic links. Unlike filepath.EvalSymlinks, it also
// follows those that lead to a file that does not exist yet.
package links

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// maxLinks is the most links that are followed in one path, so that a loop of links ends.
const maxLinks = 255

// Resolve returns the absolute path, free of links, at which a file is or would be made.
func Resolve(path string) string {
	trail := Trail(path)
	return trail[len(trail)-1]
}

// Trail returns each folder and link that is passed on the way to a file, and lastly the file.
// They are absolute paths, in which only the last name can be a link.
func Trail(path string) []string {
	var w walk
	end := w.follow("", absolute(path))
	return append(w.passed, end)
}

// absolute does not clean the path as filepath.Abs does, because ".." after a link means the parent of the link's
// target. Windows is the exception: it cleans a path before it follows links.
func absolute(path string) string {
	if runtime.GOOS == "windows" {
		if whole, err := filepath.Abs(path); err == nil {
			return whole
		}
	}
	if filepath.IsAbs(path) {
		return path
	}
	here, err := os.Getwd()
	if err != nil {
		return path
	}
	return here + string(filepath.Separator) + path
}

// walk follows a path one name at a time.
type walk struct {
	passed   []string
	followed int // how many links
}

// follow returns where a path leads from a folder.
func (w *walk) follow(from, path string) string {
	if filepath.IsAbs(path) {
		volume := filepath.VolumeName(path)
		from = volume + string(filepath.Separator)
		path = path[len(volume):]
	}
	for name := range strings.SplitSeq(filepath.ToSlash(path), "/") {
		next := filepath.Join(from, name)
		w.passed = append(w.passed, next)
		if target, err := os.Readlink(next); err == nil && w.followed < maxLinks {
			w.followed++
			next = w.follow(from, target)
		}
		from = next
	}
	return from
}
