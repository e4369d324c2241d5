package suite

import (
	"strings"
	"unicode"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"

	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/source"
)

// describeFile declares a container that is named after a file and located in it.
func describeFile(path string, body func()) {
	ginkgo.Describe(path, locate(harness.Position{File: path}), body)
}

// warn adds warnings to the report of the running spec.
func warn(warnings harness.Problems) {
	for _, warning := range warnings {
		ginkgo.AddReportEntry("warning", warning.Text)
	}
}

func locate(at harness.Position) types.CodeLocation {
	return types.CodeLocation{FileName: source.Absolute(at.File), LineNumber: max(1, at.Line)}
}

// labels turns tags into labels that Ginkgo accepts. It drops a tag of which nothing is left.
func labels(tags []string) ginkgo.Labels {
	var all ginkgo.Labels
	for _, tag := range tags {
		label := strings.Map(replaceReserved, tag)
		label = strings.TrimFunc(label, isColonOrSpace)
		if label != "" {
			all = append(all, label)
		}
	}
	return all
}

// replaceReserved gives "-" for the characters that Ginkgo's filters reserve.
func replaceReserved(r rune) rune {
	if strings.ContainsRune("&|!,()/", r) {
		return '-'
	}
	return r
}

func isColonOrSpace(r rune) bool { return r == ':' || unicode.IsSpace(r) }
