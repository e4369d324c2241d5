package cli_test

import (
	"encoding/json"
	"errors"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/harness/cli"
)

type mob struct {
	hp    int
	angry bool
}

func isHurt(m *mob) bool { return m.hp < 3 }

func keepRunning(*mob, time.Duration) engine.Status { return engine.Running }

func newIdle(_ *engine.Spec, children []engine.Node[*mob]) (engine.Node[*mob], error) {
	if len(children) > 0 {
		return engine.Node[*mob]{}, errors.New("idle takes no child")
	}
	return engine.Action("yawn", keepRunning), nil
}

// newFrozen builds a decorator below which no time passes.
func newFrozen(_ *engine.Spec, children []engine.Node[*mob]) (engine.Node[*mob], error) {
	if len(children) != 1 {
		return engine.Node[*mob]{}, errors.New("frozen takes one child")
	}
	tick := func(_ *mob, run engine.Run[*mob]) engine.Status { return run.TickAt(0, 0) }
	return engine.Custom(engine.Rule[*mob]{Type: "frozen", Tick: tick}, children...), nil
}

// newRaging builds a decorator that makes the mob angry before it ticks its child.
func newRaging(_ *engine.Spec, children []engine.Node[*mob]) (engine.Node[*mob], error) {
	if len(children) != 1 {
		return engine.Node[*mob]{}, errors.New("raging takes one child")
	}
	tick := func(m *mob, run engine.Run[*mob]) engine.Status {
		m.angry = true
		return run.Tick(0)
	}
	return engine.Custom(engine.Rule[*mob]{Type: "raging", Tick: tick}, children...), nil
}

type bleedPorts struct {
	Damage int

	// The code ignores these.
	Pause time.Duration
	Quiet bool
}

func newBleed(ports bleedPorts) engine.Node[*mob] {
	if ports.Damage > 9 {
		panic("no wound is so deep")
	}
	return engine.Action("bleed", func(m *mob, _ time.Duration) engine.Status {
		m.hp -= ports.Damage
		return engine.Success
	})
}

func newHPBelow(spec *engine.Spec, _ []engine.Node[*mob]) (engine.Node[*mob], error) {
	var limit int
	err := json.Unmarshal(spec.Params["hp"], &limit)
	tick := func(m *mob, _ engine.Run[*mob]) engine.Status {
		if m.hp < limit {
			return engine.Success
		}
		return engine.Failure
	}
	return engine.Custom(engine.Rule[*mob]{Type: "hpBelow", Condition: true, Tick: tick}), err
}

func newHPIs(spec *engine.Spec, _ []engine.Node[*mob]) (engine.Node[*mob], error) {
	var hp int
	err := json.Unmarshal(spec.Params["hp"], &hp)
	return engine.Condition("hpIs", func(m *mob) bool { return m.hp == hp }), err
}

// bound has a tree in Go, and a leaf and custom types for trees in files.
var bound = harness.Bind(harness.Binding[*mob]{
	New: func() *mob { return &mob{hp: 10} },
	Tree: engine.Must(engine.New(engine.ReactiveSelector(
		engine.ReactiveSequence(engine.Condition("hurt", isHurt), engine.Action("flee", keepRunning)),
		engine.Action("roam", keepRunning),
	))),
	Registry: engine.Registry[*mob]{
		Conditions: map[string]func(*mob) bool{"hurt": isHurt},
		Types: map[string]func(*engine.Spec, []engine.Node[*mob]) (engine.Node[*mob], error){
			"idle":    newIdle,
			"frozen":  newFrozen,
			"raging":  newRaging,
			"hpBelow": newHPBelow,
			"hpIs":    newHPIs,
		},
		Leaves: map[string]engine.Factory[*mob]{"bleed": engine.WithPorts(newBleed)},
	},
	Vars: []harness.Var[*mob]{
		harness.Field("hp", func(m *mob) *int { return &m.hp }),
		harness.Field("angry", func(m *mob) *bool { return &m.angry }),
		harness.Computed("dead", func(m *mob) bool { return m.hp <= 0 }),
	},
})

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"mobs": func() { cli.Main(bound) }})
}

// TestScripts runs a user's own command. The plain one has its scripts in cmd/rehearse.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata/script", RequireExplicitExec: true})
}
