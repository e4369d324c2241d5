package cannotfail_test

import (
	"testing"
	"testing/fstest"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/internal/cannotfail"
	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/source"
)

func TestCannotFail(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "cannotfail")
}

const mower = `
tree:
  type: selector
  name: mower
  children:
    - {type: sequence, name: work, children: [{type: condition, name: dry}, {type: action, name: mow}]}
    - {type: invert, name: wet, child: {type: condition, name: dry}}
    - {type: succeed, name: anyway, child: {type: wait, name: rest, ms: 100}}
vars: {stop: false, fuel: 5}
default_leaf: success
`

const robot = `<root BTCPP_format="4"><BehaviorTree><Sequence name="job">
	<Repeat num_cycles="2"><Beep/></Repeat><RunOnce><Dock/></RunOnce><ForceFailure><Mow/></ForceFailure>
	</Sequence></BehaviorTree></root>`

func load(text string) *scenario.File {
	GinkgoHelper()
	loader := scenario.Loader{Disk: source.Disk{FS: fstest.MapFS{"robot.xml": {Data: []byte(robot)}}}}
	file, err := loader.LoadText("a.scenario.yaml", text)
	Expect(err).NotTo(HaveOccurred())
	return file
}

// expectWarning wants one warning with some words in it, or none if they are "".
func expectWarning(warnings source.Errors, words string) {
	GinkgoHelper()
	if words == "" {
		Expect(warnings.Error()).To(BeEmpty())
		return
	}
	Expect(warnings.Error()).To(ContainSubstring(words))
	Expect(warnings).To(HaveLen(1))
}

func never(condition string) string { return "invariants: [{name: a, never: '" + condition + "'}]\n" }

var _ = DescribeTable("in a search", func(condition, rest, words string) {
	expectWarning(cannotfail.InSearch(load(mower+never(condition)+rest)), words)
},
	Entry(nil, `running("mow")`, "", `11:32: running("mow") is never true, so it checks nothing: the script of mow`),
	Entry(nil, `halted("mow")`, "", `halted("mow") is never true`),
	Entry(nil, `running_for("mow") > 5`, "", `running_for("mow") is always 0`),
	Entry(nil, `running("mow")`, "leaves: {mow: {takes: 0}}", "answers at once"),
	Entry(nil, `running("mow")`, "leaves: {mow: {takes: 1s}}", ""),
	Entry(nil, `running("mow")`, "leaves: {mow: {fail_when: stop}}", ""),
	Entry(nil, `running("mow")`, "leaves: {mow: {succeed_when: fuel > 0}}",
		"never answers running, as nothing changes fuel"),
	Entry(nil, `status("dry") == "success"`, "leaves: {dry: stop}", "never answers success, as nothing changes stop"),
	Entry(nil, `status("dry") == "success"`, "leaves: {dry: stop}\nexplore: {vary: {stop: [true]}}", ""),
	Entry(nil, `status("work") == "failure"`, "", "every leaf below work always gives the same answer"),
	Entry(nil, `status("work") == "failure"`, "explore: {free: mow}", ""),
	Entry(nil, `status("work") == "success"`, "", ""),
	Entry(nil, `running("mow")`, "explore: {free: mow}", ""),
	Entry(nil, `running("mow")`, "scenarios: {name: s, leaves: {mow: running}, steps: {}}", "answers at once"),
	Entry(nil, `running("dry")`, "explore: {free: all}", "dry is a condition"),
	Entry(nil, `running("work")`, "", "the scripts of the actions below work all answer at once"),
	Entry(nil, `running("wet")`, "", "wet always finishes in the tick that starts it"),
	Entry(nil, `running("mower")`, "", ""),
	Entry("what the rest of the tree rules out", `running("work")`, "leaves: {dry: false, mow: running}", ""),
	Entry(nil, `halted("$")`, "explore: {reset: true}", "only a reset halts the root"),

	Entry(nil, `status("mow") == "failure"`, "", "the script of mow never answers failure"),
	Entry(nil, `failure != status("mow")`, "", `status("mow") is never "failure"`),
	Entry(nil, `status("mow") in ["failure", "running"]`, "", `is never "failure" or "running"`),
	Entry(nil, `status("mow") in ["failure", "success"]`, "", ""),
	Entry(nil, `status("mow") == ""`, "", ""),
	Entry(nil, `status("mow") == status("dry")`, "", ""),
	Entry(nil, `status("mow") == "skipped"`, "explore: {free: all}", "no node of its type answers skipped"),
	Entry(nil, `status("rest") == "failure"`, "", "no node of its type answers failure"),
	Entry(nil, `status("anyway") == "failure"`, "", "no node of its type answers failure"),
	Entry("what the tree's shape rules out", `status("mower") == "failure"`, "", ""),

	Entry(nil, `1 == 2`, "", "the invariant 'a' checks nothing: this is always false"),
	Entry(nil, `1 == 1`, "", ""),
	Entry(nil, `stop and running("rest")`, "", "this is always false, as nothing changes stop"),
	Entry(nil, `not implies(running("rest"), fuel > 0)`, "", "as nothing changes fuel"),
	Entry(nil, `stop and running("rest")`, "explore: {vary: {stop: [false]}}", "nothing changes stop"),
	Entry(nil, `stop and running("rest")`, "explore: {vary: {stop: [true]}}", ""),
	Entry(nil, `stop and running("rest")`, "leaves: {mow: {answers: failure, on_tick: stop = true}}", ""),
	Entry(nil, `stop or running("rest")`, "", ""),
	Entry(nil, `fuel < now`, "", ""),
	Entry(nil, `1 / (fuel - 5) > 9`, "", ""),
)

var _ = DescribeTable("in a search of an XML tree", func(condition, rest, words string) {
	file := load("tree: robot.xml\ndefault_leaf: success\n" + never(condition) + rest)
	expectWarning(cannotfail.InSearch(file), words)
},
	Entry(nil, `running("job")`, "", "the scripts of the actions below job all answer at once"),
	Entry(nil, `running("job")`, "btcpp: {tick: exactly_once}", ""),
	Entry(nil, `running("job")`, "explore: {free: Mow}", ""),
	Entry(nil, `status("Repeat") == "failure"`, "", "every leaf below Repeat always gives the same answer"),
	Entry(nil, `status("RunOnce") == "skipped"`, "", ""),
	Entry(nil, `status("Repeat") == "skipped"`, "", "nothing can make Repeat skip"),
	Entry(nil, `status("ForceFailure") == "success"`, "", "no node of its type answers success"),
)

var _ = DescribeTable("in scenarios", func(steps, rest, words string) {
	expectWarning(cannotfail.InScenarios(load(mower+"scenarios: [{name: s, steps: ["+steps+"]}]\n"+rest)), words)
},
	Entry(nil, "{expect: {}}", "", "11:40: this is empty"),
	Entry(nil, "{expect: []}", "", "this is empty"),
	Entry(nil, "{expect: {agent: 0}}", "", "this is empty"),
	Entry(nil, "{expect: {status: success, that: []}}", "", "this is empty"),
	Entry(nil, "{expect: {that: 1 == 1}}", "", "this is always true"),
	Entry(nil, "{until: true, within: 1s}", "", "this is always true"),
	Entry(nil, "{expect: {that: fuel == 5}}", "", ""),
	Entry(nil, "{expect: {that: status('work') != 'failure'}}", "", ""),
	Entry(nil, "{expect: {halted: []}}", "", "'halted: []' checks nothing"),
	Entry(nil, "{expect: {halted: []}}", "leaves: {mow: running}", ""),
	Entry(nil, "{expect: {status: success, running: []}}", "", ""),
	Entry(nil, "{expect: {that: not running('mow')}}", "", "answers at once"),
	Entry(nil, "{leaves: {mow: running}}, {expect: {that: not running('mow')}}", "", ""),
	Entry(nil, "{force: {node: mow, answers: running}}, {expect: {that: not running('work')}}", "", ""),
	Entry(nil, "{expect: {that: not running('mow')}}, {leaves: {mow: running}}", "", "answers at once"),
	Entry(nil, "{}", never(`running("mow")`), "answers at once"),
	Entry(nil, "{}, {leaves: {mow: running}}", never(`running("mow")`), ""),
	Entry(nil, "{}", never(`running("mow")`)+"explore: {free: mow}", ""),
	Entry(nil, "{}", never("stop"), "nothing changes stop"),
	Entry(nil, "{set: {stop: true}}", never("stop"), ""),
)

const emptyTank = "while: stop, eventually: fuel == 0"

var _ = DescribeTable("a deadline", func(rule, steps, words string) {
	invariants := "invariants: [{name: a, within: 1s, " + rule + "}]\n"
	file := load(mower + invariants + "scenarios: {name: s, steps: [" + steps + "]}")
	outcome := run.Scenario(file.Scenarios[0], run.Options{})
	Expect(outcome.Failure).To(BeNil())
	var warnings source.Errors
	if warning := cannotfail.Deadline(file.Invariants[0], outcome.World.Deadlines[0], ""); warning != nil {
		warnings = append(warnings, warning)
	}
	expectWarning(warnings, words)
},
	Entry("that is never set", emptyTank, "{for: 2s}", "never held, so"),
	Entry("that the run ends before", emptyTank, "{set: {stop: true}}", "neither met nor"),
	Entry("that is called off", emptyTank, stopAnd("stop: false"), "neither met nor"),
	Entry("that is met", emptyTank, stopAnd("fuel: 0"), ""),
	Entry("that is met as its while ends", emptyTank, stopAnd("stop: false, fuel: 0"), ""),
	Entry("that asks only for its while to end", "while: stop, eventually: false", stopAnd("stop: false"), ""),
	Entry("whose eventually cannot be evaluated once its while has ended",
		"while: stop, eventually: 9 / fuel > 9", stopAnd("stop: false, fuel: 0"), "neither met nor"),
)

func stopAnd(changes string) string { return "{set: {stop: true}}, {set: {" + changes + "}}" }
