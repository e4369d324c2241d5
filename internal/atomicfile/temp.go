package atomicfile

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
)

var tempName = regexp.MustCompile(`^\.rehearse-\d+\.tmp$`)

// createTemp lets the umask decide the mode, which os.CreateTemp does not.
func createTemp(dir string) (*os.File, error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	name := fmt.Sprintf(".rehearse-%d.tmp", rand.Uint64())
	return os.OpenFile(filepath.Join(dir, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
}

// RemoveLeftovers removes the temporary files that killed processes left in a folder, and reports whether
// there were any. It may remove one that is in use: [Replace] then starts again.
func RemoveLeftovers(dir string) (found bool) {
	entries, _ := os.ReadDir(dir) // a leftover that stays does no harm
	for _, entry := range entries {
		if entry.Type().IsRegular() && tempName.MatchString(entry.Name()) {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
			found = true
		}
	}
	return found
}
