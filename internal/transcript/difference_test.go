package transcript_test

import (
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/internal/transcript"
)

func TestTranscript(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "transcript")
}

const (
	start = "rehearse golden v1\ntick 1 at 0s: a started\n"
	quiet = "ticks 2-4 at 100ms-300ms: nothing new\n"
	reset = "after tick 4 at 300ms: reset\n"
)

var _ = DescribeTable("two goldens part", func(stored, got string, tick int) {
	Expect(transcript.FirstDifference(stored, got)).To(BeEquivalentTo(tick))
},
	Entry("at the earlier of two lines", start+reset, start+quiet+reset, 2),
	Entry("at a line that is missing", start+quiet+reset, start+quiet, 4),
	Entry("at a line that is new", start, start+quiet, 2),
	Entry("whatever the line ends", "\ufeff"+strings.ReplaceAll(start+quiet, "\n", "\r\n"), start+quiet+reset, 4),
	Entry("at no tick, if their versions differ", "rehearse golden v2\n", start, 0),
)
