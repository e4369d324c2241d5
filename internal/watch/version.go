package watch

import (
	"crypto/sha256"
	"io/fs"
	"os"

	"github.com/rehearse/rehearse/internal/source"
)

// version is a file at one moment. Its text counts, as two quick saves can have one modification time.
type version struct {
	info fs.FileInfo // nil for a missing file
	hash [sha256.Size]byte
}

func versionOf(path string) version {
	info, err := os.Stat(path)
	if err != nil {
		return version{}
	}
	v := version{info: info}
	if file, err := (source.Disk{}).Read(path); err == nil {
		v.hash = sha256.Sum256([]byte(file.Text))
	}
	return v
}

func (v version) equal(other version) bool {
	if v.info == nil || other.info == nil {
		return v.info == other.info
	}
	return v.hash == other.hash &&
		v.info.ModTime().Equal(other.info.ModTime()) &&
		os.SameFile(v.info, other.info)
}

// versions holds files by path.
type versions map[string]version

// get reads a file only the first time that it is asked for.
func (vs versions) get(path string) version {
	v, known := vs[path]
	if !known {
		v = versionOf(path)
		vs[path] = v
	}
	return v
}

// differFrom reports whether any of the files has changed.
func (vs versions) differFrom(now versions) bool {
	for path, v := range vs {
		if !v.equal(now.get(path)) {
			return true
		}
	}
	return false
}
