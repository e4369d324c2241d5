package harness

import (
	"path/filepath"
	"testing"
)

// Test runs a scenario file, or all those in and below a folder, with a subtest
// for each file and scenario. A file that does not load fails, and so does a
// path with no scenario.
func Test(t *testing.T, path string, options ...Option) {
	t.Helper()
	files, err := Load(path, options...)
	if err != nil {
		t.Error(err)
	}
	found := err != nil
	for _, f := range files {
		found = found || f.Errors != nil || len(f.Scenarios) > 0
		t.Run(filepath.Base(f.Path), f.test)
	}
	if !found {
		t.Errorf("no scenario in %s", path)
	}
}

func (f *File) test(t *testing.T) {
	if f.Errors != nil {
		t.Fatalf("\n%v", f.Errors)
	}
	var results []Result
	for _, s := range f.Scenarios {
		t.Run(s.Name, func(t *testing.T) {
			result := s.Run()
			results = append(results, result)
			if result.Outcome == Skipped {
				t.Skip("the file needs Go code: see harness.Bind")
			}
			if result.Failure != nil {
				t.Errorf("\n%v", result.Failure)
			}
		})
	}
	warnings := f.Warnings
	if len(results) == len(f.model.Scenarios) {
		warnings = append(warnings, neverHeld(results)...)
	}
	for _, warning := range warnings {
		t.Logf("warning: %s", warning.Text)
	}
}
