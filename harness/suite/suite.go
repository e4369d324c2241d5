// Package suite makes Ginkgo specs of scenario files.
//
//	var _ = suite.Scenarios("scenarios")
//
// Each spec is located at its line in the YAML file and has its tags as labels,
// so --focus, --focus-file, --label-filter, -p and Ginkgo's reports all work.
// Set REHEARSE_UPDATE=1 to write goldens.
package suite

import (
	"slices"
	"strings"
	"unicode"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"

	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/source"
)

// Scenarios declares a spec for each scenario in a file, or in and below a
// folder. A file that does not load is a failing spec, and so is a path with no
// scenario. No filter hides those, as what they should have declared is unknown.
// Call it where you would call Describe.
func Scenarios(path string, options ...harness.Option) bool {
	return declare(path, "scenario", options, func(f *harness.File) bool { return len(f.Scenarios) > 0 }, func(f *harness.File) {
		for _, s := range f.Scenarios {
			ginkgo.It(s.Name, locate(s.Position), labels(s.Tags), func() {
				warn(f.Warnings)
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
	if err != nil {
		failing(path, "has scenario files", harness.Position{File: path}, err.Error())
	} else if len(files) == 0 {
		failing(path, "has something to check", harness.Position{File: path}, "no "+what+" in "+path)
	}
	for _, f := range files {
		if f.Errors != nil {
			failing(f.Path, "loads", f.Errors[0].Position, f.Errors.Error())
			continue
		}
		ginkgo.Describe(f.Path, locate(harness.Position{File: f.Path}), func() { specs(f) })
	}
	return true
}

// failing declares a spec that fails even if it is filtered out: Ginkgo still reports such a spec, and the report can fail.
func failing(path, name string, at harness.Position, message string) {
	ginkgo.Describe(path, locate(harness.Position{File: path}), func() {
		ginkgo.It(name, locate(at), func() { ginkgo.Fail(message) })
		ginkgo.ReportAfterEach(func(report ginkgo.SpecReport) {
			if report.State == types.SpecStateSkipped && report.Failure.IsZero() {
				ginkgo.Fail(message)
			}
		}, locate(at))
	})
}

func warn(warnings harness.Problems) {
	for _, warning := range warnings {
		ginkgo.AddReportEntry("warning", warning.Text, ginkgo.ReportEntryVisibilityFailureOrVerbose)
	}
}

func locate(at harness.Position) types.CodeLocation {
	return types.CodeLocation{FileName: source.Absolute(at.File), LineNumber: max(1, at.Line)}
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
		if label = strings.TrimFunc(label, func(r rune) bool { return r == ':' || unicode.IsSpace(r) }); label != "" {
			all = append(all, label)
		}
	}
	return all
}
