package rehearse_test

import (
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// fenced returns a block whose opening fence has this language and marker.
func fenced(info string, lines ...string) string {
	return "```" + info + "\n" + strings.Join(lines, "\n") + "\n```\n"
}

// checkPageOf checks a page that is made of these parts.
func checkPageOf(parts ...string) error {
	path := filepath.Join(GinkgoT().TempDir(), "page.md")
	write(path, strings.Join(parts, "\n"))
	return checkPage(path)
}

// expectRejected is the body of a table whose entries are a part of the wanted error, and the parts of a page.
func expectRejected(reason string, parts ...string) {
	Expect(checkPageOf(parts...)).To(MatchError(ContainSubstring(reason)))
}

var _ = Describe("the docs test", func() {
	// Parts of scenario files about a mower that never stops.
	const (
		mower       = "tree: {type: action, name: mow}\nvars: {rain: false}\nleaves: {mow: running}"
		passing     = "scenarios: {name: mows, steps: {expect: {status: running}}}"
		failing     = "scenarios: {name: stops, steps: {expect: {status: success}}}"
		cannotFail  = "scenarios: {name: idle, steps: {expect: {that: 1 < 2}}}"
		dry         = `invariants: {name: dry, never: rain and running("mow")}`
		busy        = `invariants: {name: busy, always: running("mow")}`
		rainMayFall = "explore: {vary: {rain: [false, true]}}"
	)
	const (
		testIt    = "$ rehearse test a.scenario.yaml"
		exploreIt = "$ rehearse explore a.scenario.yaml"
		exits1    = "$ echo $?\n1"
		violated  = "VIOLATED  dry (in 1 tick, the shortest way)"
	)
	const (
		fromDare  = "go from=scenarios/goguard/dare.go"
		dareLine  = "func Dare(child engine.Node[*Guard]) engine.Node[*Guard] {"
		fromBugs  = "yaml from=scenarios/guard/bugs.scenario.yaml"
		ghostRule = `never: running("chase") and not sees`
	)
	saved := func(lines ...string) string { return fenced("yaml file=a.scenario.yaml", lines...) }
	console := func(lines ...string) string { return fenced("console", lines...) }

	DescribeTable("accepts",
		func(parts ...string) { Expect(checkPageOf(parts...)).To(Succeed()) },
		Entry("a scenario that passes", fenced("yaml", mower, passing)),
		Entry("a failure that is shown",
			saved(mower, failing),
			console(testIt, "FAIL  stops", "...", exits1)),
		Entry("a verdict that is shown",
			saved(mower, dry, rainMayFall),
			console(exploreIt, violated, "...", exits1)),
		Entry("a tree that builds", fenced("json", `{"type": "wait", "ms": 5}`)),
		Entry("a command that CI runs", fenced("sh", "go test ./...  # all")),
		Entry("an excerpt of Go", fenced(fromDare, dareLine)),
		Entry("an excerpt without its margin", fenced(fromBugs, "- name: no ghosts", "  "+ghostRule)),
		Entry("links to headings", "# A `b`, c\n# A `b`, c\n[x](#a-b-c) [y](page.md#a-b-c-1)"),
	)

	DescribeTable("rejects a block", expectRejected,
		Entry("of plain text", "nothing checks", fenced("text", "nonsense")),
		Entry("with no language", "nothing checks", fenced("", "nonsense")),
		Entry("in an unknown language", "nothing checks", fenced("python", "nonsense")),
		Entry("of Go that names no file", "nothing checks", fenced("go", dareLine)),
		Entry("with an unknown marker", "unknown marker", fenced("yaml skip", mower, passing)),
		Entry("that is empty", "empty", fenced("console")),
		Entry("that is not closed", "never closed", "```text\nnonsense"),
		Entry("between tildes", "nothing checks", "~~~text\nnonsense\n~~~"),
		Entry("under a list item", "nothing checks", "- a\n  ```text\n  nonsense\n  ```"),
		Entry("in a quote", "put code in a fence", "> ```text\n> nonsense\n> ```"),
		Entry("that is only indented", "put code in a fence", "a\n\n    nonsense"),
		Entry("of text that is only saved", "can be saved", fenced("text file=a.trace", "nonsense")),
	)

	DescribeTable("rejects a command", expectRejected,
		Entry("with other output", "not as shown", saved(mower, passing), console(testIt, "2 passed")),
		Entry("with output left out", "not as shown", saved(mower, passing), console(testIt)),
		Entry("that fails unseen", "status is 2, not 0", console(testIt, "...")),
		Entry("with another status", "status is 2, not 1", console(testIt, "...", exits1)),
		Entry("that is said to fail", "status is 0, not 1", saved(mower, passing), console(testIt, "...", exits1)),
		Entry("that does not exist", "status is 127", console("$ rehearsal test", "...")),
		Entry("in a pipe", "hides an exit status", console(testIt+" | cat", "...")),
		Entry("with a time budget", "machine's speed", console(exploreIt+" --budget 1s", "...")),
		Entry("after stray text", "must begin with", console("nonsense", "$ rehearse --help", "...")),
		Entry("that is only a status", "must follow a command", console(exits1)),
		Entry("whose warning is left out", "does not show: warning:", saved(mower, cannotFail), console(testIt, "...")),
		Entry("that CI does not run", "does not run", fenced("sh", "go frobnicate")),
		Entry("that is only part of one in CI", "does not run", fenced("sh", "go test")),
		Entry("that is only a comment", "no command", fenced("sh", "# nonsense")),
	)

	DescribeTable("rejects an example", expectRejected,
		Entry("that does not load", "does not load", fenced("yaml", "nonsense: true")),
		Entry("that fails", "does not show: FAIL  stops", fenced("yaml", mower, failing)),
		Entry("that has a warning", "does not show", fenced("yaml", mower, cannotFail)),
		Entry("that has nothing to run", "runs no scenario", fenced("yaml", mower)),
		Entry("that is skipped", "runs no scenario", fenced("yaml", "go: true", mower, passing)),
		Entry("that only a search breaks", "VIOLATED  dry", fenced("yaml", mower, dry, rainMayFall, passing)),
		Entry("that has only invariants, and no verdict", "proved  busy", fenced("yaml", mower, busy)),
		Entry("whose verdict is left out", "VIOLATED  dry",
			saved(mower, dry, rainMayFall),
			console(exploreIt, "...", exits1)),
		Entry("whose verdict is another", "not as shown",
			saved(mower, dry, rainMayFall),
			console(exploreIt, "proved  dry (in all 2 states)", "...")),
		Entry("that is saved and never used", "FAIL  stops", saved(mower, failing)),
		Entry("that is replaced before it is used", "FAIL  stops", saved(mower, failing), saved(mower, passing)),
		Entry("that is broken by what is appended", "VIOLATED  dry",
			saved(mower, passing),
			fenced("yaml append=a.scenario.yaml", dry, rainMayFall)),
	)

	DescribeTable("rejects a tree", expectRejected,
		Entry("with an unknown key", "cannot read", fenced("json", `{"type": "wait", "ms": 5, "colour": 1}`)),
		Entry("of a misspelt type", "not sound", fenced("json", `{"type": "sequnce"}`)),
		Entry("with a value out of range", "not sound",
			fenced("json", `{"type": "chance", "p": 2, "child": {"type": "wait", "ms": 5}}`)),
		Entry("in YAML with no children", "not sound", fenced("yaml", "{type: sequence, children: []}")),
		Entry("in XML that does not load", "not sound", fenced("xml file=a.xml", "<nonsense/>")),
	)

	DescribeTable("rejects an excerpt", expectRejected,
		Entry("that is not in its file", "at 0 places", fenced(fromDare, "func Nonsense(of any) (kind int) {")),
		Entry("that is part of a line", "at 0 places", fenced(fromDare, strings.TrimPrefix(dareLine, "func "))),
		Entry("that is indented otherwise", "at 0 places", fenced(fromBugs, "- name: no ghosts", ghostRule)),
		Entry("that is short", "too short", fenced(fromDare, "package goguard")),
		Entry("that could be from several places", "must be at one",
			fenced("go from=scenarios/goguard/guard_test.go", "rig := harness.NewRig(GinkgoT(), Tree, guard)")),
		Entry("of the docs test", "cannot be quoted",
			fenced("go from=./docs_nonsense_test.go", `var _ = Describe("the docs test", func() {`)),
		Entry("of a page", "not a file in the language", fenced("text from=README.md", "nonsense")),
		Entry("that a Go example does not print", "at 0 places",
			fenced("text output=engine.Example", "reactive-selector nonsense")),
		Entry("of a Go example that does not exist", "no example", fenced("text output=engine.ExampleX", "nonsense")),
	)

	DescribeTable("rejects a link", expectRejected,
		Entry("to no file", "missing.md is broken", "[a](missing.md)"),
		Entry("by label to no file", "missing.md is broken", "[a]: missing.md"),
		Entry("to no heading of its page", "no heading", "# A\n[b](#b)"),
		Entry("to no heading of a named page", "no heading", "# A\n[b](page.md#b)"),
		Entry("to a comment in a block", "no heading", fenced("yaml", "# b", mower, passing), "[b](#b)"),
	)
})
