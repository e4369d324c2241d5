package golden

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// Update makes the file hold got, and reports whether it had to write. The file
// is replaced in one step: a crash or a full disk leaves the old one whole.
func Update(path, got string) (written bool, err error) {
	if Compare(path, got) == nil {
		return false, nil
	}
	if err := replace(path, got); err != nil {
		return false, fmt.Errorf("cannot write the golden %s: %w", path, err)
	}
	return true, nil
}

func replace(path, text string) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	temp, err := os.CreateTemp(dir, ".rehearse-*.tmp")
	if err != nil {
		return err
	}
	_, err = temp.WriteString(text)
	if err = errors.Join(err, temp.Chmod(0o644), temp.Sync(), temp.Close()); err == nil {
		err = os.Rename(temp.Name(), path)
	}
	if err != nil {
		_ = os.Remove(temp.Name()) // the write's error is the one to report
	}
	return err
}
