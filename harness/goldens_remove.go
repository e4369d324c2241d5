package harness

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rehearse/rehearse/internal/atomicfile"
)

// removeLeftovers removes the temporary files of killed updates, and the golden folders that had nothing else.
func removeLeftovers(dirs []string) {
	for _, dir := range dirs {
		found := atomicfile.RemoveLeftovers(dir)
		if found {
			removeEmptyGoldenDir(dir)
		}
	}
}

// removeGolden refuses a read-only golden. One that is already gone is no error.
func removeGolden(path string) error {
	if err := atomicfile.CheckWritable(path); err != nil {
		return err
	}
	err := os.Remove(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	removeEmptyGoldenDir(filepath.Dir(path))
	return nil
}

// removeEmptyGoldenDir removes golden/<stem> and then golden, each if it is empty.
func removeEmptyGoldenDir(dir string) {
	for _, dir := range []string{dir, filepath.Dir(dir)} {
		// os.Remove would remove a link to a folder even if the folder is not empty.
		if info, err := os.Lstat(dir); err == nil && info.IsDir() {
			_ = os.Remove(dir) // it fails unless the folder is empty
		}
	}
}
