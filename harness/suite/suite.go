// Package suite makes Ginkgo specs of scenario files.
//
//	var _ = suite.Scenarios("scenarios")
//
// Each spec is located at its line in the YAML file and has its tags as labels,
// so --focus, --focus-file, --label-filter, -p and Ginkgo's reports all work.
// Set REHEARSE_UPDATE=1 to write goldens.
package suite

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"

	"github.com/rehearse/rehearse/harness"
)

// Scenarios declares a spec for each scenario in a file, or in and below a
// folder. A file that does not load is a failing spec, and so is a path with no
// scenario. Call it where you would call Describe.
func Scenarios(path string, options ...harness.Option) bool {
	return declare(path, "scenario", options, func(f *harness.File) bool { return len(f.Scenarios) > 0 }, func(f *harness.File) {
		for _, s := range f.Scenarios {
			ginkgo.It(s.Name, locate(s.Position), labels(s.Tags), func() {
				result := s.Run()
				if result.Outcome == harness.Skipped {
					ginkgo.Skip("the file needs Go code: see harness.Bind")
				}
				if result.Failure != nil {
					ginkgo.Fail(result.Failure.Text)
				}
			})
		}
	})
}

// declare makes a container for each file that has something to check.
func declare(path, what string, options []harness.Option, has func(*harness.File) bool, specs func(*harness.File)) bool {
	files, err := harness.Load(path, options...)
	files = slices.DeleteFunc(files, func(f *harness.File) bool { return f.Errors == nil && !has(f) })
	failing := func(name string, at harness.Position, message string) {
		ginkgo.It(name, locate(at), func() { ginkgo.Fail(message) })
	}
	if err != nil {
		failing(path+" has scenario files", harness.Position{File: path}, err.Error())
	} else if len(files) == 0 {
		failing(path+" has something to check", harness.Position{File: path}, "no "+what+" in "+path)
	}
	for _, f := range files {
		if f.Errors != nil {
			failing(f.Path+" loads", f.Errors[0].Position, f.Errors.Error())
			continue
		}
		ginkgo.Describe(f.Path, locate(harness.Position{File: f.Path}), func() { specs(f) })
	}
	return true
}

func locate(at harness.Position) types.CodeLocation {
	if whole, err := filepath.Abs(at.File); err == nil {
		at.File = whole
	}
	return types.CodeLocation{FileName: at.File, LineNumber: max(1, at.Line)}
}

// labels writes "-" for the characters that Ginkgo's filters reserve.
func labels(tags []string) ginkgo.Labels {
	var all ginkgo.Labels
	for _, tag := range tags {
		label := strings.Map(func(r rune) rune {
			if strings.ContainsRune("&|!,()/", r) {
				return '-'
			}
			return r
		}, tag)
		if label = strings.Trim(label, ": \t\n"); label != "" {
			all = append(all, label)
		}
	}
	return all
}
