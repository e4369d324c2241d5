package harness

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/source"
)

// Scenario returns the finding's run as the text of a scenario file to be kept
// in dir, or "" if there is none.
func (f *Finding) Scenario(dir string) string {
	if f.example == nil {
		return ""
	}
	return f.example.Text(dir)
}

// Save writes the finding's run, if there is one, into dir, and sets File. It
// never overwrites: if the name is taken by other content, it adds a number.
func (f *Finding) Save(dir string) error {
	text := f.Scenario(dir)
	if text == "" {
		return nil
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for number := 1; ; number++ {
		path := filepath.Join(dir, f.fileName(number))
		saved, err := saveUnlessTaken(path, text)
		if err != nil {
			return err
		}
		if saved {
			f.File = path
			return nil
		}
	}
}

// fileName gives the names to try, counted from 1. The first has no number in it.
func (f *Finding) fileName(number int) string {
	name := scenario.Slug(f.fileStem + "-" + scenario.Slug(f.Name))
	if number > 1 {
		name = fmt.Sprintf("%s-%d", name, number)
	}
	return name + ".scenario.yaml"
}

// saveUnlessTaken creates a file. One that already has this very text counts as saved.
func saveUnlessTaken(path, text string) (saved bool, err error) {
	err = source.Create(path, text)
	if errors.Is(err, fs.ErrExist) {
		existing, readErr := source.Disk{}.Read(path)
		return readErr == nil && existing.Text == text, nil
	}
	return err == nil, err
}
