package harness_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/harness"
)

// digger counts the calls of its Go code.
type digger struct{ digs, stops, cleanups int }

// diggerBinding has the action "dig", which never ends, and the cleanup "tidy".
func diggerBinding() harness.Binding[*digger] {
	dig := func(d *digger, _ time.Duration) engine.Status {
		d.digs++
		return engine.Running
	}
	tidy := func(d *digger, _ time.Duration) engine.Status {
		d.cleanups++
		return engine.Success
	}
	return harness.Binding[*digger]{
		New: func() *digger { return &digger{} },
		Registry: engine.Registry[*digger]{
			Actions: map[string]func(*digger, time.Duration) engine.Status{"dig": dig, "tidy": tidy},
			OnHalt:  map[string]func(*digger){"dig": func(d *digger) { d.stops++ }},
		},
		Vars: []harness.Var[*digger]{
			harness.Computed("digs", func(d *digger) int { return d.digs }),
			harness.Computed("stops", func(d *digger) int { return d.stops }),
			harness.Computed("cleanups", func(d *digger) int { return d.cleanups }),
		},
	}
}

var _ = DescribeTable("Starting and stopping bound code",
	func(scenario string) {
		const file = `
tree:
  type: cooldown
  ms: 1m
  from: start
  child: {type: finally, cleanup: tidy, child: {type: timeout, ms: 2s, child: {type: action, name: dig}}}
scenarios:
  - name: s`
		Expect(boundFailures(diggerBinding(), file+scenario)).To(Equal([]string{""}))
	},
	Entry("'start' calls no code, and the timers go on from it", `
    start: {after: 1m, running: {dig: 58.2s}}
    steps:
      - expect: {running: [dig], that: [digs == 1, stops == 0, cleanups == 0]}
      - expect: {halted: [dig], that: [digs == 1, stops == 1, cleanups == 1]}`),
	Entry("'halt' calls the hooks of what 'start' left running", `
    start: {after: 1m, running: {dig: 59s}}
    steps:
      - {halt: true, expect: {halted: [dig], that: [digs == 0, stops == 1, cleanups == 1]}}`),
	Entry("'halt' keeps a cooldown", `
    steps:
      - expect: {running: [dig]}
      - {halt: true, expect: {halted: [dig], that: [stops == 1, cleanups == 1]}}
      - expect: {status: failure, that: digs == 1}`),
	Entry("'then: halt' skips the leaf's code, calls its hooks, and keeps a cooldown", `
    steps:
      - force: {node: dig, answers: running, then: halt}
        expect: {status: failure, halted: [dig], that: [digs == 0, stops == 1, cleanups == 1]}
      - expect: {status: failure, that: digs == 0}`),
	Entry("'then: reset' comes with the last answer, and clears a cooldown", `
    steps:
      - force: {node: dig, answers: running x2, then: reset}
        ticks: 2
        expect: {status: failure, halted: [dig], that: [digs == 0, stops == 1, cleanups == 1]}
      - expect: {running: [dig], that: digs == 1}`),
)
