package scenario_test

import (
	"strings"
	"testing/fstest"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding/unicode"

	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/source"
	"github.com/rehearse/rehearse/internal/transcript"
)

const (
	cleanTree = `{
  "type": "reactiveSequence",
  "children": [
    {"type": "condition", "name": "safe"},
    {"type": "timeout", "ms": 200, "child": {"type": "action", "name": "walk"}}
  ]
}`
	cleanScenario = `tree: ../my trees/guard.json
vars: {hp: 10}
dt: 100ms
leaves:
  safe: hp > 3
  walk: {takes: 1s, on_halt: hp -= 1}
scenarios:
  - name: it walks
    steps:
      - {ticks: 3, expect: {status: failure, halt_order: [walk]}}
      - {set: {hp: 2}, expect: {status: failure}}
`
)

// passingRun returns the golden text of a scenario that must pass.
func passingRun(tree, file string) string {
	GinkgoHelper()
	disk := source.Disk{FS: fstest.MapFS{
		"my trees/guard.json":      {Data: []byte(tree)},
		"my tests/a.scenario.yaml": {Data: []byte(file)},
	}}
	f, err := scenario.Loader{Disk: disk}.Load("my tests/a.scenario.yaml")
	Expect(err).NotTo(HaveOccurred())
	var recorded transcript.Transcript
	Expect(run.Scenario(f.Scenarios[0], run.Options{Watchers: []func(*sim.World){recorded.Watch}}).Failure).To(BeNil())
	text, err := recorded.Text()
	Expect(err).NotTo(HaveOccurred())
	return text
}

var _ = Describe("An ordinary file", func() {
	swap := func(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }
	utf16 := func(text string) string {
		encoded, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		Expect(err).NotTo(HaveOccurred())
		return encoded
	}

	DescribeTable("gives the clean file's run", func(change func(string) string) {
		Expect(change(cleanTree) + change(cleanScenario)).NotTo(Equal(cleanTree + cleanScenario))
		Expect(passingRun(change(cleanTree), change(cleanScenario))).To(Equal(passingRun(cleanTree, cleanScenario)))
	},
		Entry("with a byte order mark", func(text string) string { return "\ufeff" + text }),
		Entry("in UTF-16", utf16),
		Entry("with CRLF", swap("\n", "\r\n")),
		Entry("with spaces at the ends of lines", swap("\n", "  \n")),
		Entry("with tabs, where they are allowed", swap(`  "`, "\t\"", "safe: ", "safe:\t")),
		Entry("with backslashes in a path", swap("../my trees/", `..\my trees\`)),
		Entry("in other letter cases", swap(
			"reactiveSequence", "REACTIVE_SEQUENCE",
			"failure", "Failure",
			"on_halt", "onHalt",
			"vars", "Vars",
			`"type"`, `"Type"`,
		)),
		Entry("with spaces in durations", swap("100ms", "0.1 s", "1s", "1000 ms")),
		Entry("with quoted numbers",
			swap("200", `"200"`, "ticks: 3", `ticks: "3"`, "hp: 2", "hp: '2'", "100ms", "'100'")),
		Entry("with one item in place of a list", swap("[walk]", "walk")),
		Entry("with anchors and merge keys",
			swap("{status: failure, h", "{<<: &fails {status: failure}, h", "{status: failure}}", "*fails}")),
		Entry("with a key for editors", swap("dt:", "$schema: schema.json\ndt:")),
	)

	It("may use any script in its names", func() {
		rename := swap("walk", "歩く 🚶", "safe", "sûr", "hp", "здоровье")
		want := rename(passingRun(cleanTree, cleanScenario))
		Expect(passingRun(rename(cleanTree), rename(cleanScenario))).To(Equal(want))
	})
})

var _ = DescribeTable("A golden's path", func(file, name, want string) {
	Expect(scenario.Stem(file) + "/" + scenario.Slug(name)).To(MatchRegexp("^" + want + "$"))
},
	Entry("is in lower case, with dashes", "x/Guard.v2.SCENARIO.yml", " It's 3 o'clock! ", `Guard\.v2/it-s-3-o-clock`),
	Entry("is the same for accents encoded either way", "a.scenario.json", "Cafe\u0301", "a/café"),
	Entry("cannot climb out", "...scenario.yaml", "../..", `_\.\._/[0-9a-f]{8}`),
	Entry("is no device on Windows", "a.scenario.yaml", "NUL", "a/nul-[0-9a-f]{8}"),
	Entry("fits a file system, in whole characters",
		"a.scenario.yaml", strings.Repeat("守", 300), "a/守{66}-[0-9a-f]{8}"),
)
