package run_test

import (
	"errors"
	"testing"
	"testing/fstest"

	"github.com/rehearse/rehearse/internal/explain"
	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/source"
	"github.com/rehearse/rehearse/internal/transcript"
)

// FuzzScenario checks that any scenario file is refused with positions, or runs without a panic.
func FuzzScenario(f *testing.F) {
	for _, seed := range []string{
		guarded + `agents: [ada, bob]
shared: {food: 1}
invariants: [{name: i, while: hp < 3, eventually: running("b"), within: 1s}, {name: j, never: food < 0}]
explore: {vary: {hp: {min: 0, max: 3}, hurt: [true]}, free: [a], dt: [1s], reset: true}
scenarios:
- name: s
  golden: true
  steps:
  - &x {set: {ada.hp: 1}, for: 2s}
  - {<<: *x, force: {node: a, agent: bob, answers: [failure]}}
  - {until: status("$") == running, within: 1s, leaves: {b: {takes: 1, then: [failure]}}}
  - {reset: [ada], expect: [{agent: ada, halt_order: [a, limit]}]}`,
		oneLeaf + "scenarios: [{name: s, leaves: {a: {fail_when: 1/n > 1}}, " +
			"steps: [{at: 5, expect: {events: a running, trace: x, running: a}}]}]",
		"tree: {type: tree, name: t}\n" +
			"trees: {t: {type: chance, p: 1, child: {type: finally, cleanup: c, child: {type: wait, ms: 1}}}}\n" +
			"default_leaf: success\n" +
			"scenarios: {name: s, steps: " +
			"[{force: {node: $, answers: hit}, ticks: 2, expect: {status: failure, halted: []}}]}",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		loadAndRun(t, fstest.MapFS{"f.scenario.yaml": {Data: data}})
	})
}

// FuzzTree checks the same of any tree, read as JSON and as YAML.
func FuzzTree(f *testing.F) {
	for _, seed := range []string{
		`{"type":"reactiveSelector","haltFirst":true,"children":[{"type":"condition","name":"c"},` +
			`{"type":"retry","times":"Infinity","child":{"type":"action","name":"a"}}]}`,
		`{"type":"parallel","succeed":1,"fail":2,"children":[{"type":"wait","ms":0.5},` +
			`{"type":"cooldown","ms":150,"child":{"type":"tree","name":"t"}}]}`,
		"type: finally\ncleanup: c\nchild: {type: timeout, ms: 1s, " +
			"child: {type: chance, p: .5, child: {type: invert, child: {type: action, name: a}}}}",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, name := range []string{"tree.json", "tree.yaml"} {
			loadAndRun(t, fstest.MapFS{name: {Data: data}, "f.scenario.yaml": {Data: []byte("tree: " + name + `
trees: {t: {type: action, name: a}}
leaves: {a: {answers: [running, failure, success], cycle: true}}
default_leaf: {answers: [failure, success], cycle: true}
scenarios: {name: s, steps: [{ticks: 5}, {reset: true}, {expect: {that: false}}]}`)}})
		}
	})
}

func loadAndRun(t *testing.T, files fstest.MapFS) {
	f, err := scenario.Loader{Disk: source.Disk{FS: files}}.Load("f.scenario.yaml")
	if err != nil {
		requirePositions(t, err)
		return
	}
	const short = 10_000
	for _, sc := range f.Scenarios {
		if f.NeedsGo || sc.Ticks*int64(len(f.Agents)*len(f.Roles[0].Tree.Nodes)) > short {
			continue
		}
		var recorded transcript.Transcript
		outcome := run.Scenario(sc, run.Options{Watchers: []func(*sim.World){recorded.Watch}})
		if fault := outcome.World.Fault; fault != nil && fault.Stack != "" {
			t.Fatalf("%s\n%s", fault.Reason, fault.Stack)
		}
		if outcome.Failure != nil && explain.Failure(outcome.World, outcome.Failure) == "" {
			t.Fatal("a failure has no text")
		}
	}
}

func requirePositions(t *testing.T, err error) {
	errs, _ := errors.AsType[source.Errors](err)
	for _, e := range errs {
		if e.Pos.File == nil || explain.Problem(e.Pos, e.Message) == "" {
			t.Fatalf("an error has no position: %v", e)
		}
	}
}
