package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/rehearse/rehearse/internal/atomicfile"
	"github.com/rehearse/rehearse/internal/links"
)

// writeReport writes the file that a flag asks for, if it asks for one.
func writeReport(path string, write func(io.Writer) error) error {
	if path == "" {
		return nil
	}
	if err := renderAndStore(path, write); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

func renderAndStore(path string, write func(io.Writer) error) error {
	var content bytes.Buffer
	if err := write(&content); err != nil {
		return err
	}
	// The flag checked the path too, but the file may have changed during the run.
	if err := checkReportPath(path); err != nil {
		return err
	}
	return storeReport(path, content.Bytes())
}

// storeReport replaces a file in one step where it can, and otherwise writes in place.
func storeReport(path string, content []byte) error {
	if output := ownOutput(path); output != nil {
		_, err := output.Write(content)
		return err
	}
	// An empty file has nothing to lose, and the program that made it may still have it open.
	if info, err := os.Stat(path); err == nil && (info.Size() == 0 || !info.Mode().IsRegular()) {
		return os.WriteFile(path, content, 0o644)
	}
	atomicfile.RemoveLeftovers(filepath.Dir(links.Resolve(path)))
	err := atomicfile.Replace(path, content)
	// A file in a folder that cannot be written, or one mounted into a container, can only be written in place.
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EBUSY) {
		return os.WriteFile(path, content, 0o644)
	}
	return err
}
