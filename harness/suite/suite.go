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
// scenario, or with none that is not skipped. No filter hides those, as what they
// should have declared is unknown. Call it where you would call Describe.
func Scenarios(path string, options ...harness.Option) bool {
	files := load(path, "scenario", options, func(f *harness.File) bool { return len(f.Scenarios) > 0 })
	for _, f := range files {
		ginkgo.Describe(f.Path, locate(harness.Position{File: f.Path}), func() { declareScenarios(f) })
	}
	return true
}

const needsGo = "the file needs Go code: see harness.Bind"

func declareScenarios(f *harness.File) {
	if len(f.Scenarios) == 0 && len(f.Warnings) > 0 {
		ginkgo.It("has scenarios", locate(f.Warnings[0].Position), func() {
			warn(f.Warnings)
			ginkgo.Skip("the file has nothing to run")
		})
	}
	var results []harness.Result // in this process
	for _, s := range f.Scenarios {
		ginkgo.It(s.Name, locate(s.Position), labels(s.Tags), func() {
			if results == nil {
				warn(f.Warnings)
			}
			result := s.Run()
			results = append(results, result)
			if result.Outcome == harness.Skipped {
				ginkgo.Skip(needsGo)
			}
			if result.Failure != nil {
				ginkgo.Fail(result.Failure.Text)
			}
			if len(results) == len(f.Scenarios) {
				warn(f.RunWarnings(results))
			}
		})
	}
}

// load returns the files that loaded. It declares a failing spec for each of the
// others, and for a path where nothing can be checked.
func load(path, what string, options []harness.Option, has func(*harness.File) bool) []*harness.File {
	files, err := harness.Load(path, options...)
	at := harness.Position{File: path}
	switch {
	case err != nil:
		failing(path, "has scenario files", at, err.Error())
	case slices.ContainsFunc(files, func(f *harness.File) bool { return f.Errors != nil || has(f) && !f.NeedsGo }):
	case slices.ContainsFunc(files, has):
		message := "every " + what + " in " + path + " needs Go code, and none is bound: see harness.Bind"
		failing(path, "has something to check", at, message)
	default:
		failing(path, "has something to check", at, "no "+what+" in "+path)
	}
	for _, f := range files {
		if f.Errors != nil {
			failing(f.Path, "loads", f.Errors[0].Position, f.Errors.Error())
		}
	}
	return slices.DeleteFunc(files, func(f *harness.File) bool { return f.Errors != nil })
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
		ginkgo.AddReportEntry("warning", warning.Text)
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
