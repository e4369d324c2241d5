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
	var err error
	f.File, err = saveAnew(dir, scenario.Slug(f.fileStem+"-"+scenario.Slug(f.Name)), text)
	return err
}

// saveAnew writes a scenario file into dir, and returns its path. If the stem is taken, it adds a number.
func saveAnew(dir, stem, text string) (string, error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	name := stem
	for number := 2; ; number++ {
		path := filepath.Join(dir, name+".scenario.yaml")
		saved, err := saveUnlessTaken(path, text)
		if err != nil {
			return "", err
		}
		if saved {
			return path, nil
		}
		name = fmt.Sprintf("%s-%d", stem, number)
	}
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
