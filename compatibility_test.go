package rehearse_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/harness"
)

// changeableKeys are the JSON keys whose values a release may change: wording, and the effort of a search.
var changeableKeys = []string{"text", "message", "why", "fix", "inputs", "rerun", "states", "depth"}

// flatJSON maps each path in a JSON document, such as "$.scenarios[0].name", to what must stay the same there.
type flatJSON map[string]string

func flatten(text string) flatJSON {
	GinkgoHelper()
	var document any
	Expect(json.Unmarshal([]byte(text), &document)).To(Succeed())
	flat := flatJSON{}
	flat.add("$", document)
	return flat
}

// add records a value and all that is in it. Of a changeable value it keeps only the type.
func (f flatJSON) add(path string, value any) {
	switch value := value.(type) {
	case map[string]any:
		for key, member := range value {
			f.add(path+"."+key, member)
		}
	case []any:
		f[path] = fmt.Sprint(len(value), " items")
		for i, item := range value {
			f.add(fmt.Sprintf("%s[%d]", path, i), item)
		}
	default:
		if isChangeable(path) {
			f[path] = fmt.Sprintf("%T", value)
		} else {
			f[path] = strings.ReplaceAll(fmt.Sprint(value), `\`, "/") // file paths on Windows
		}
	}
}

func isChangeable(path string) bool {
	return slices.ContainsFunc(changeableKeys, func(key string) bool { return strings.HasSuffix(path, "."+key) })
}

var _ = It("still matches a stored brief golden of version 1", func() {
	report := harness.Run([]string{"testdata/brief-v1"}, harness.WithUpdate(false))
	Expect(report.Errors).To(BeEmpty())
	Expect(report.Stale).To(BeEmpty())
	Expect(report.Results).To(HaveLen(2))
	for _, result := range report.Results {
		Expect(result.Outcome).To(Equal(harness.Passed), "%v", result.Failure)
	}
})

var _ = It("replays a flight recorder's file of version 1 as the scenario that was first made of it", func() {
	dir := GinkgoT().TempDir()
	output, status := runShell(".", `rehearse replay testdata/flight-v1/archer.flight --out "$OUT"`, "OUT="+dir)
	Expect(status).To(BeZero(), output)
	const golden = "golden/archer/the-recorded-run.trace"
	Expect(read(filepath.Join(dir, golden))).To(Equal(read("testdata/flight-v1/" + golden)))

	report := harness.Run([]string{"testdata/flight-v1"}, harness.WithUpdate(false))
	Expect(report.Errors).To(BeEmpty())
	Expect(report.Results).To(HaveExactElements(HaveField("Outcome", harness.Passed)))
})

var _ = Describe("what version 1 stored", func() {
	It("still opens, and its goldens still match", func() {
		report := harness.Run([]string{"testdata/v1/stored"}, harness.WithUpdate(false))
		Expect(report.Errors).To(BeEmpty())
		Expect(report.Stale).To(BeEmpty())
		Expect(report.Results).To(HaveLen(5))
		for _, result := range report.Results {
			Expect(result.Outcome).To(Equal(harness.Passed), "%v", result.Failure)
		}
	})

	DescribeTable("is still in the output of --json",
		func(frozenFile string, status int, args ...string) {
			cmd := exec.Command(rehearseBinary, args...)
			cmd.Dir = "testdata/v1"
			cmd.Env = []string{} // empty, where nil would inherit ours
			out, err := cmd.Output()
			Expect(cmd.ProcessState).To(HaveField("ExitCode()", status), "%v", err)

			current := flatten(string(out))
			for path, value := range flatten(read("testdata/v1/" + frozenFile)) {
				Expect(current[path]).To(Equal(value), path)
			}
		},
		Entry("of test", "test.out", 2, "test", "failing", "missing", "--cover", "--json"),
		Entry("of explore", "explore.out", 1, "explore", "failing/door.scenario.yaml", "--json"),
		Entry("of lint", "../lint-v1/lint.out", 2, "lint", "../lint-v1/spin.xml", "missing.json", "--hints", "--json"),
		Entry("of replay", "../flight-v1/replay.out", 0,
			"replay", "../flight-v1/archer.flight", "--html", os.DevNull, "--json"),
		Entry("of diff", "../diff-v1/diff.out", 1, "diff", "../diff-v1/old.yaml", "../diff-v1/new.yaml", "--json"),
		Entry("of generate", "../diff-v1/generate.out", 0, "generate", "../diff-v1/old.scenario.yaml", "--json"),
	)
})
