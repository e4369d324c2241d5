package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/source"
)

// reportFlag is a file to write. It refuses a scenario file, which a forgotten value would otherwise destroy.
type reportFlag struct{ path string }

func (f *reportFlag) Type() string   { return "FILE" }
func (f *reportFlag) String() string { return "" }

func (f *reportFlag) Set(path string) error {
	if slices.Contains([]string{".yaml", ".yml", ".json", ".trace"}, strings.ToLower(filepath.Ext(path))) || isTreeXML(path) {
		return errors.New("that looks like one of your own files; name the report to write")
	}
	f.path = path
	return nil
}

func isTreeXML(path string) bool {
	file, err := source.Disk{}.Read(path)
	return err == nil && strings.EqualFold(filepath.Ext(path), ".xml") && !strings.Contains(file.Text, "<testsuite") && strings.Contains(file.Text, "<root")
}

// writeReport writes the file that a flag asks for, if it asks for one.
func writeReport(path string, write func(io.Writer) error) error {
	if path == "" {
		return nil
	}
	var content bytes.Buffer
	err := write(&content)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o755)
	}
	if err == nil {
		err = os.WriteFile(path, content.Bytes(), 0o644)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}
