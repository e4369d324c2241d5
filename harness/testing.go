package harness

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"
)

// Test runs a scenario file, or all those in and below a folder, with a subtest for each file and scenario.
//
// A file that does not load fails the test, whatever -run picks. So does a path with no scenario, or with only
// skipped ones. [WithCoverage] has it log the coverage of the scenarios that ran.
func Test(t *testing.T, path string, options ...Option) {
	t.Helper()
	files, err := Load(path, options...)
	if err != nil {
		fail(t, err)
	} else if err := checkSomethingIsTested(path, files); err != nil {
		t.Error(err)
	}
	var results []Result
	for _, f := range files {
		if f.Errors != nil {
			fail(t, f.Errors)
		} else {
			t.Run(subtestName(path, f), func(t *testing.T) { results = append(results, f.test(t)...) })
		}
	}
	if configure(options).cover && len(results) > 0 {
		_, _ = fmt.Fprintln(t.Output(), coverFiles(files, results))
	}
}

// checkSomethingIsTested returns an error if the files would pass without running a scenario.
func checkSomethingIsTested(path string, files []*File) error {
	hasScenarios := func(f *File) bool { return len(f.Scenarios) > 0 }
	for _, f := range files {
		willRun := hasScenarios(f) && !f.NeedsGo
		if willRun || f.Errors != nil {
			return nil
		}
	}
	if slices.ContainsFunc(files, hasScenarios) {
		return fmt.Errorf("every scenario in %s needs Go code, and none is bound: see harness.Bind", path)
	}
	return fmt.Errorf("no scenario in %s", path)
}

// subtestName is a file's path below the folder that is tested, or its name if it is tested alone.
func subtestName(tested string, f *File) string {
	name, err := filepath.Rel(tested, f.Path)
	if err != nil || name == "." {
		name = filepath.Base(f.Path)
	}
	return filepath.ToSlash(name)
}

// test returns the results of the scenarios that -run picks.
func (f *File) test(t *testing.T) []Result {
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
	return results
}

// fail prints an error that starts with its own position. t.Error would put a line of this file before it.
func fail(t *testing.T, err error) {
	_, _ = fmt.Fprintln(t.Output(), err)
	t.Fail()
}
