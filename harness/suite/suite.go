// Package suite makes Ginkgo specs of scenario files.
//
//	var _ = suite.Scenarios("scenarios")
//
// [Scenarios] declares a spec for each scenario. Each is located at its line in the YAML file and has its tags as
// labels, so --focus, --focus-file, --label-filter, -p and Ginkgo's reports all work.
//
// [Invariants] declares a spec that searches each file for a way to break its invariants. A [Demand] says how far to
// search, and whether a proof is needed.
//
// Set REHEARSE_UPDATE=1 to write goldens.
package suite

import (
	"github.com/onsi/ginkgo/v2"

	"github.com/rehearse/rehearse/harness"
)

// Scenarios declares a spec for each scenario in a file, or in and below a folder. Call it where you would call
// Describe.
//
// A file that does not load is a failing spec. So is a path with no scenario, or with only skipped ones. No filter
// hides those specs, since nothing tells which specs should have been there.
func Scenarios(path string, options ...harness.Option) bool {
	hasScenarios := func(f *harness.File) bool { return len(f.Scenarios) > 0 }
	for _, f := range load(path, "scenario", options, hasScenarios) {
		describeFile(f.Path, func() { declareScenarios(f) })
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
	var results []harness.Result // of the specs that this process has run
	for _, s := range f.Scenarios {
		ginkgo.It(s.Name, locate(s.Position), labels(s.Tags), func() {
			if len(results) == 0 {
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
