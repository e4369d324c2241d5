package suite

import (
	"slices"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"

	"github.com/rehearse/rehearse/harness"
)

// load returns the files that loaded. It declares a failing spec for each of the others, and one for a path with
// nothing to check. The noun names what is to be checked, and has reports whether a file has any.
func load(path, noun string, options []harness.Option, has func(*harness.File) bool) []*harness.File {
	files, err := harness.Load(path, options...)
	at := harness.Position{File: path}
	if err != nil {
		declareFailure(path, "has scenario files", at, err.Error())
	} else if why := whyNothingIsChecked(path, noun, files, has); why != "" {
		declareFailure(path, "has something to check", at, why)
	}
	var loaded []*harness.File
	for _, f := range files {
		if f.Errors != nil {
			declareFailure(f.Path, "loads", f.Errors[0].Position, f.Errors.Error())
		} else {
			loaded = append(loaded, f)
		}
	}
	return loaded
}

// whyNothingIsChecked returns "" if some file will be checked, or fails to load.
func whyNothingIsChecked(path, noun string, files []*harness.File, has func(*harness.File) bool) string {
	for _, f := range files {
		willRun := has(f) && !f.NeedsGo
		if willRun || f.Errors != nil {
			return ""
		}
	}
	if slices.ContainsFunc(files, has) {
		return "every " + noun + " in " + path + " needs Go code, and none is bound: see harness.Bind"
	}
	return "no " + noun + " in " + path
}

// declareFailure declares a spec that fails even if it is filtered out.
// Ginkgo still calls ReportAfterEach for such a spec, and that can fail.
func declareFailure(path, name string, at harness.Position, message string) {
	describeFile(path, func() {
		ginkgo.It(name, locate(at), func() { ginkgo.Fail(message) })
		ginkgo.ReportAfterEach(func(report ginkgo.SpecReport) {
			filteredOut := report.State == types.SpecStateSkipped && report.Failure.IsZero()
			if filteredOut {
				ginkgo.Fail(message)
			}
		}, locate(at))
	})
}
