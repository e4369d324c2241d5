package golden

import (
	"fmt"
	"path/filepath"
	"sync"

	"github.com/rehearse/rehearse/internal/atomicfile"
	"github.com/rehearse/rehearse/internal/links"
)

// Update makes the file hold got, and reports whether it had to write. The file
// is replaced in one step: a crash or a full disk leaves the old one whole.
// It keeps its mode, and a link to it stays a link. A read-only file is an error.
func Update(path, got string) (written bool, err error) {
	removeLeftoversOnce(filepath.Dir(links.Resolve(path)))
	if Compare(path, got) == nil {
		return false, nil
	}
	if err := atomicfile.Replace(path, []byte(got)); err != nil {
		return false, fmt.Errorf("cannot write the golden %s: %w", path, err)
	}
	return true, nil
}

// cleanedFolders is the set of folders whose leftover temporary files have been removed.
// With it, a folder is listed once, and not once for each of its goldens.
var cleanedFolders sync.Map

func removeLeftoversOnce(dir string) {
	_, cleaned := cleanedFolders.LoadOrStore(dir, true)
	if !cleaned {
		atomicfile.RemoveLeftovers(dir)
	}
}
