package lint_test

import (
	"fmt"
	"strings"
	"testing/fstest"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/internal/lint"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/source"
)

// linted lints a folder, and returns each finding as "level rule: message".
func linted(files map[string]string) (found []string) {
	GinkgoHelper()
	disk := fstest.MapFS{}
	for name, text := range files {
		disk[name] = &fstest.MapFile{Data: []byte(text)}
	}
	loaded, err := lint.Load(scenario.Loader{Disk: source.Disk{FS: disk}}, []string{"."})
	Expect(err).NotTo(HaveOccurred())
	for _, f := range lint.Files(loaded.Files) {
		Expect([]string{f.Why, f.Fix}).NotTo(ContainElement(""))
		found = append(found, fmt.Sprintf("%v %s: %s", f.Level, f.Rule, f.Message))
	}
	return found
}

func expectBeginnings(got, want []string) {
	GinkgoHelper()
	Expect(got).To(HaveLen(len(want)))
	for i := range want {
		Expect(got[i]).To(HavePrefix(want[i]))
	}
}

const models = `<TreeNodesModel>
  <Condition ID="Near"/> <Action ID="Go"/>
  <Action ID="Plan"><output_port name="route"/></Action>
  <Action ID="Drive">
    <input_port name="route"/> <input_port name="speed" type="double" default="1"/>
    <input_port name="laps" type="unsigned int" default="1"/> <input_port name="quiet" type="bool" default=""/>
  </Action>
  <Action ID="Beep"><input_port name="tune">If not given, it hums.</input_port></Action>
</TreeNodesModel>`

// xmlFile has a main tree. What follows a "|" is the subtree Sub.
func xmlFile(trees string) string {
	main, sub, hasSub := strings.Cut(trees, "|")
	if hasSub {
		sub = `<BehaviorTree ID="Sub">` + sub + `</BehaviorTree>`
	}
	const start = `<root BTCPP_format="4" main_tree_to_execute="Main"><BehaviorTree ID="Main">`
	return start + main + `</BehaviorTree>` + sub + models + `</root>`
}

func findsInXML(trees string, want ...string) {
	GinkgoHelper()
	expectBeginnings(linted(map[string]string{"t.xml": xmlFile(trees)}), want)
}

func inSequence(children string) string { return "<Sequence>" + children + "</Sequence>" }

func scripts(codes ...string) string {
	return inSequence(`<Script code="` + strings.Join(codes, `"/><Script code="`) + `"/>`)
}

func retryForEver(child string) string {
	return `<RetryUntilSuccessful num_attempts="-1">` + child + `</RetryUntilSuccessful>`
}

const patrol = `<Repeat num_cycles="-1"><Go/></Repeat>`

var _ = DescribeTable("lint of an XML tree's shape", findsInXML,
	Entry("only hints at an if-then", inSequence(`<Near/><Go/>`), "hint unchecked-guard"),
	Entry("only hints at an action in front", `<ReactiveSequence><Go/><Go/></ReactiveSequence>`,
		"hint repeated-action"),
	Entry("warns of a Sleep in front", `<ReactiveSequence><Sleep msec="5"/><Go/></ReactiveSequence>`,
		"warning repeated-action: Sleep waits in front of Go"),

	Entry("finds a guard before an endless loop", `<Fallback><Near/>`+inSequence(`<Go/>`+patrol)+`</Fallback>`,
		"warning never-asked-again: Near is never asked again once the later Repeat runs"),
	Entry("finds that through a subtree",
		`<Fallback><Near/><SubTree ID="Sub"/></Fallback>|<KeepRunningUntilFailure><Go/></KeepRunningUntilFailure>`,
		"warning never-asked-again"),
	Entry("names a guard once, however many loops follow",
		`<Fallback><Near/>`+inSequence(`<Go/>`+patrol)+
			`<KeepRunningUntilFailure><Go/></KeepRunningUntilFailure></Fallback>`,
		"warning never-asked-again"),
	Entry("passes a loop that a condition ends",
		`<Fallback><Near/><Repeat num_cycles="-1">`+inSequence(`<Go/><Near/>`)+`</Repeat></Fallback>`),
	Entry("passes a loop that a reactive node can leave",
		`<Fallback><Near/><ReactiveSequence><Near/>`+patrol+`</ReactiveSequence></Fallback>`),
	Entry("passes a guard that a reactive node above asks too",
		`<ReactiveSequence><Inverter><Near/></Inverter><Fallback><Near/>`+patrol+`</Fallback></ReactiveSequence>`),
	Entry("finds a guard if the reactive node above asks something else",
		`<ReactiveSequence><ScriptCondition code="a"/><Fallback><ScriptCondition code="b"/>`+patrol+
			`</Fallback></ReactiveSequence>`,
		"warning never-asked-again: ScriptCondition"),
	Entry("finds a guard if the reactive node above asks it with other ports",
		`<ReactiveSequence><Inverter><Condition ID="At" x="1"/></Inverter>`+
			`<Fallback><Condition ID="At" x="2"/>`+patrol+`</Fallback></ReactiveSequence>`,
		"warning never-asked-again: At"),
	Entry("passes a loop that a Timeout ends", `<Timeout msec="9"><Fallback><Near/>`+patrol+`</Fallback></Timeout>`),

	Entry("finds a spin", retryForEver(`<Near/>`),
		"warning tick-spins: RetryUntilSuccessful can go round without end, as Near can answer failure at once"),
	Entry("finds a spin in front of an action", retryForEver(`<ReactiveSequence><Near/><Go/></ReactiveSequence>`),
		"warning tick-spins"),
	Entry("finds a spin up to a huge limit",
		`<RecoveryNode number_of_retries="99999999"><Near/><AlwaysSuccess/></RecoveryNode>`, "warning tick-spins"),
	Entry("passes a pass that waits", retryForEver(`<Delay delay_msec="5"><Near/></Delay>`)),
	Entry("passes a pass that acts", retryForEver(`<Go/>`)),
	Entry("passes a pass that counts",
		inSequence(`<Script code="n := 0"/>`+retryForEver(`<ScriptCondition code="n += 1; n > 3"/>`))),
	Entry("only hints at a spin that another branch may end",
		`<Parallel>`+retryForEver(`<ScriptCondition code="ok"/>`)+`<Go _post="ok := true"/></Parallel>`,
		"hint tick-spins"),

	Entry("adds up Sleeps and Delays, through a subtree",
		`<Timeout msec="1000">`+inSequence(`<SubTree ID="Sub"/><Sleep msec="400"/><Sleep msec="1"/>`)+`</Timeout>|`+
			`<Delay delay_msec="600"><Go/></Delay>`,
		"warning wait-outlasts-timeout: this wait of 400ms, after 600ms of other waits, cannot"),
	Entry("counts each pass of a Repeat",
		`<Timeout msec="1000"><Repeat num_cycles="3"><Sleep msec="400"/></Repeat></Timeout>`,
		"warning wait-outlasts-timeout: this loop, with 1.2s of waits in all, cannot"),
	Entry("counts those before a later Sleep", `<Timeout msec="1000">`+
		inSequence(`<Repeat num_cycles="2"><Sleep msec="400"/></Repeat><Sleep msec="400"/>`)+`</Timeout>`,
		"warning wait-outlasts-timeout: this wait of 400ms, after 800ms"),
	Entry("names only the Sleep if one pass is too long",
		`<Timeout msec="100"><Repeat num_cycles="3"><Sleep msec="400"/></Repeat></Timeout>`,
		"warning wait-outlasts-timeout: this wait of 400ms"),
	Entry("does not count the passes of a retry", `<Timeout msec="1000"><RetryUntilSuccessful num_attempts="3">`+
		inSequence(`<Sleep msec="400"/><Go/>`)+`</RetryUntilSuccessful></Timeout>`),
	Entry("does not count a Sleep that may be skipped",
		`<Timeout msec="1000">`+inSequence(`<Sleep msec="600" _skipIf="a"/><Sleep msec="600"/>`)+`</Timeout>`),
	Entry("does not count a Sleep that a sequence remembers",
		`<Timeout msec="1000"><SequenceWithMemory><Sleep msec="600"/><Sleep msec="600"/>`+
			`</SequenceWithMemory></Timeout>`),

	Entry("finds a condition that is always fresh", `<ReactiveFallback><GoalUpdated/><Go/></ReactiveFallback>`,
		"warning always-fresh: GoalUpdated can never succeed here"),
	Entry("passes one that is asked again", `<WhileDoElse><GoalUpdated/><Go/><Go/></WhileDoElse>`),
	Entry("finds a RoundRobin that does not wrap", `<RoundRobin><Near/><Go/></RoundRobin>`,
		"warning last-success-lost: if Go succeeds, RoundRobin fails"),
	Entry("passes one that does", `<RoundRobin wrap_around="true"><Near/><Go/></RoundRobin>`),

	Entry("only hints at what a placeholder hides", `<Fallback><SubTree ID="Sub"/><Go/></Fallback>|<AlwaysSuccess/>`,
		"hint unreachable-child: Go can never be reached, unless Sub really acts otherwise"),
)

var _ = DescribeTable("lint of ports", findsInXML,
	Entry("passes those that fit", `<Drive route="{r}" speed="0.5f" laps="2" quiet="true" _description="x"/>`),
	Entry("finds an unknown one", `<Drive route="a" sped="1"/>`,
		"warning unknown-port: the model of Drive has no port 'sped'; did you mean 'speed'?"),
	Entry("only hints at one if the model lists none", `<Go to="a"/>`, "hint unknown-port"),
	Entry("finds one that is left out", `<Drive/>`, "warning missing-port: Drive is not given its port 'route'"),
	Entry("only hints at one that is described as optional", `<Beep/>`, "hint missing-port"),
	Entry("finds literals of other types", `<Drive route="a" speed="fast" laps="-1" quiet="yes"/>`,
		"warning bad-literal: speed of Drive must be a number, and is 'fast'",
		"warning bad-literal: laps of Drive must be a whole number from 0",
		"warning bad-literal: quiet of Drive must be true or false"),
	Entry("only hints at what may be an enum", `<Drive route="a" laps="MANY"/>`, "hint bad-literal"),
	Entry("finds tails", `<Delay delay_msec="10,000"><Drive route="a" speed="0,5" laps="2.5"/></Delay>`,
		"warning bad-literal: delay_msec of Delay is '10,000', which runs as 10",
		"warning bad-literal: speed of Drive is '0,5', which runs as 0",
		"warning bad-literal: laps of Drive is '2.5', which runs as 2"),
	Entry("finds an exponent in a whole number", `<Sleep msec="1e3"/>`, "warning bad-literal"),
	Entry("passes a tail that changes nothing", `<Sleep msec="100.0"/>`),
	Entry("finds an output without braces", `<Plan route="route"/>`, "warning bad-literal: route of Plan is an output"),
)

func planAndDrive(written, read string) string {
	return inSequence(`<Plan route="{` + written + `}"/><Drive route="{` + read + `}"/>`)
}

var _ = DescribeTable("lint of keys", findsInXML,
	Entry("finds a dropped letter", planAndDrive("route", "rout"),
		"warning misspelt-key: nothing creates 'rout', which Drive uses; did you mean 'route'?"),
	Entry("finds swapped letters", planAndDrive("route", "ruote"), "warning misspelt-key"),
	Entry("finds another style", planAndDrive("next_route", "nextRoute"), "warning misspelt-key"),
	Entry("finds a plural of a key that nothing reads", planAndDrive("routes", "route"), "warning misspelt-key"),
	Entry("finds one in a port without a model", inSequence(`<Script code="target := 1"/><Aim at="{targt}"/>`),
		"warning misspelt-key"),
	Entry("finds one in a SubTree's port",
		inSequence(`<Plan route="{route}"/><SubTree ID="Sub" r="{rout}"/>`)+`|<Drive route="{r}"/>`,
		"warning misspelt-key: nothing creates 'rout', which Sub uses"),
	Entry("passes a key that the program may set", planAndDrive("route", "goal")),
	Entry("passes keys that differ in a number", planAndDrive("route1", "route2")),
	Entry("passes keys that differ in a lone letter", planAndDrive("route_a", "route_b")),
	Entry("passes that in another style", planAndDrive("routeA", "routeB")),
	Entry("passes words that rhyme", planAndDrive("locked", "docked")),
	Entry("passes an enum that is named like a key", scripts("idle := true", "state := IDLE")),
	Entry("finds a slip in a key in capitals", scripts("LIMIT := 1", "n := LIMT"), "warning misspelt-key"),
	Entry("passes twins of which nothing is known", inSequence(`<Aim at="{target}"/><Aim at="{targt}"/>`)),

	Entry("finds a key that is not passed", `<SubTree ID="Sub" rout="{r}"/>|<Drive route="{route}"/>`,
		"warning unpassed-key: this SubTree does not pass 'route'"),
	Entry("finds a script's", `<SubTree ID="Sub"/>|<Script code="n += 1"/>`, "warning unpassed-key"),
	Entry("finds a lone port's, if the caller writes that key",
		inSequence(`<Plan route="{route}"/><SubTree ID="Sub"/>`)+`|<Aim at="{route}"/>`, "warning unpassed-key"),
	Entry("passes an enum in a subtree", `<SubTree ID="Sub"/>|<Script code="colour := RED"/>`),
	Entry("finds a key in capitals, if the caller writes it",
		inSequence(`<Script code="MAX := 1"/><SubTree ID="Sub"/>`)+`|<Script code="n := MAX"/>`,
		"warning unpassed-key"),
	Entry("passes a lone port otherwise", `<SubTree ID="Sub"/>|<Aim at="{route}"/>`),
	Entry("passes a key that is remapped", `<SubTree ID="Sub" route="{r}"/>|<Drive route="{route}"/>`),
	Entry("passes one that is given", `<SubTree ID="Sub" route="home"/>|<Drive route="{route}"/>`),
	Entry("passes one under _autoremap", `<SubTree ID="Sub" _autoremap="true"/>|<Drive route="{route}"/>`),
	Entry("passes one of the root's", `<SubTree ID="Sub"/>|<Drive route="{@route}"/>`),

	Entry("finds an assignment that creates nothing", scripts("n = 1"), "warning unset-entry"),
	Entry("only hints at it if the program sets other entries", scripts("n = limit"), "hint unset-entry"),
	Entry("finds a text in arithmetic", scripts("mode := 'idle'", "n := mode * 2"),
		"warning script-throws: code of Script throws whenever it runs, as in: '*' cannot take"),
	Entry("finds a number given to a text", scripts("mode := 'idle'", "mode = 3"), "warning script-throws"),
	Entry("finds a text compared with a number", scripts("mode := 'idle'", "n := mode > 3"), "warning script-throws"),
	Entry("finds what no value can mend", scripts("n := other - 'a'"), "warning script-throws"),
	Entry("passes a text that may be a number's", scripts("mode := 'idle'", "mode = other", "n := mode > 3")),
	Entry("passes a script that throws only for some values", scripts("n := other > 100 ? 1 : 'a' * 2")),
)

var _ = Describe("a scenario file", func() {
	lintedWith := func(keys, trees string) []string {
		GinkgoHelper()
		return linted(map[string]string{
			"t.xml":           xmlFile(trees),
			"a.scenario.yaml": "tree: t.xml\nexplore: {free: all}\n" + keys,
		})
	}

	It("answers for a key by giving it a value", func() {
		Expect(lintedWith("btcpp: {version: 4}\nvars: {rout: a}", planAndDrive("route", "rout"))).To(BeEmpty())
	})

	It("gets one finding for one key", func() {
		found := lintedWith("btcpp: {version: 4}", scripts("count := 1", "n := cuont"))
		expectBeginnings(found, []string{"warning misspelt-key"})
	})

	It("can name a release whose RoundRobin wraps", func() {
		Expect(lintedWith("btcpp: {nav2: jazzy}", `<RoundRobin><Near/><Go/></RoundRobin>`)).To(BeEmpty())
	})
})
