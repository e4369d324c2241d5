package harness

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"
)

// Test runs a scenario file, or all those in and below a folder, with a subtest
// for each file and scenario. A file that does not load fails, whatever -run
// picks, and so does a path with no scenario, or with none that is not skipped.
func Test(t *testing.T, path string, options ...Option) {
	t.Helper()
	files, err := Load(path, options...)
	switch {
	case err != nil:
		fail(t, err)
	case slices.ContainsFunc(files, func(f *File) bool { return f.Errors != nil || len(f.Scenarios) > 0 && !f.NeedsGo }):
	case slices.ContainsFunc(files, func(f *File) bool { return len(f.Scenarios) > 0 }):
		t.Errorf("every scenario in %s needs Go code, and none is bound: see harness.Bind", path)
	default:
		t.Errorf("no scenario in %s", path)
	}
	for _, f := range files {
		name, err := filepath.Rel(path, f.Path)
		if err != nil || name == "." {
			name = filepath.Base(f.Path)
		}
		if f.Errors != nil {
			fail(t, f.Errors)
		} else {
			t.Run(filepath.ToSlash(name), f.test)
		}
	}
}

func (f *File) test(t *testing.T) {
	var results []Result
	for _, s := range f.Scenarios {
		t.Run(s.Name, func(t *testing.T) {
			result := s.Run()
			results = append(results, result)
			if result.Outcome == Skipped {
				t.Skip("the file needs Go code: see harness.Bind")
			}
			if result.Failure != nil {
				fail(t, result.Failure)
			}
		})
	}
	for _, warning := range slices.Concat(f.Warnings, f.RunWarnings(results)) {
		t.Logf("warning: %s", warning.Text)
	}
}

// fail leads with the error's own position, where t.Error would give a line of this file.
func fail(t *testing.T, err error) {
	_, _ = fmt.Fprintln(t.Output(), err)
	t.Fail()
}
