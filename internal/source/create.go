package source

import (
	"errors"
	"os"
)

// Create writes a file that must not exist yet. If the writing fails, it leaves no file.
func Create(path, text string) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = f.WriteString(text)
	err = errors.Join(err, f.Close())
	if err != nil {
		_ = os.Remove(path) // the write's error is the one to report
	}
	return err
}
