package harness_test

import (
	"encoding/json"
	"testing/fstest"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/harness"
)

// robot is the Go code that the specs bind.
type robot struct {
	name                  string
	charge                int
	driven, stops, parked int
	dock                  *dock
	faulty                string // the function that panics
}

type dock struct{ taken bool }

type robotNode = engine.Node[*robot]

func newRobot() *robot { return &robot{charge: 5, dock: new(dock)} }

func (r *robot) enter(function string) {
	if r.faulty == function {
		panic("a short circuit")
	}
}

func (r *robot) charged() bool {
	r.enter("charged")
	return r.charge > 0
}

func (r *robot) drive(time.Duration) engine.Status {
	r.enter("drive")
	r.driven++
	return engine.Running
}

func (r *robot) stop() {
	r.enter("stop")
	r.stops++
}

func (r *robot) park(time.Duration) engine.Status {
	r.enter("park")
	r.parked++
	return engine.Success
}

func (r *robot) claim(time.Duration) engine.Status {
	if r.dock.taken {
		return engine.Failure
	}
	r.dock.taken = true
	return engine.Success
}

// drain is a custom decorator that spends charge before each tick of its child.
func drain(by int, child robotNode) robotNode {
	return engine.Custom(engine.Rule[*robot]{
		Type: "drain",
		Tick: func(r *robot, run engine.Run[*robot]) engine.Status {
			r.enter("drain before")
			r.charge -= by
			status := run.Tick(0)
			r.enter("drain after")
			return status
		},
		Halt: func(r *robot, _ engine.Run[*robot]) { r.enter("drain halt") },
	}, child)
}

// beep is a custom leaf.
func beep() robotNode {
	return engine.Custom(engine.Rule[*robot]{Type: "beep", Tick: func(r *robot, _ engine.Run[*robot]) engine.Status {
		r.enter("beep")
		return engine.Success
	}})
}

func robotTree() *engine.Tree[*robot] {
	return engine.Must(engine.New(engine.Named("errand", engine.ReactiveSequence(
		engine.Condition("charged", (*robot).charged),
		beep(),
		engine.Named("trip", engine.Finally(
			drain(0, engine.Action("drive", (*robot).drive, engine.OnHalt((*robot).stop))),
			engine.Action("park", (*robot).park),
		)),
	))))
}

func robotBinding() harness.Binding[*robot] {
	return harness.Binding[*robot]{
		New:  newRobot,
		Tree: robotTree(),
		Registry: engine.Registry[*robot]{
			Conditions: map[string]func(*robot) bool{"charged": (*robot).charged},
			Actions: map[string]func(*robot, time.Duration) engine.Status{
				"drive": (*robot).drive,
				"claim": (*robot).claim,
			},
			OnHalt: map[string]func(*robot){"drive": (*robot).stop},
			Types: map[string]func(*engine.Spec, []robotNode) (robotNode, error){
				"drain": func(spec *engine.Spec, children []robotNode) (robotNode, error) {
					var by int
					err := json.Unmarshal(spec.Params["by"], &by)
					return drain(by, children[0]), err
				},
			},
		},
		Vars: []harness.Var[*robot]{
			harness.Field("charge", func(r *robot) *int { return &r.charge }),
			harness.Field("faulty", func(r *robot) *string { return &r.faulty }),
			harness.Field("taken", func(r *robot) *bool { return &r.dock.taken }),
			harness.Computed("driven", func(r *robot) int { return r.driven }),
			harness.Computed("stops", func(r *robot) int { return r.stops }),
			harness.Computed("parked", func(r *robot) int { return r.parked }),
		},
	}
}

const boundPath = "robot.scenario.yaml"

func boundFile(text string) harness.Option {
	return harness.WithFS(fstest.MapFS{boundPath: {Data: []byte(text)}})
}

func runBound[C any](binding harness.Binding[C], text string) *harness.Report {
	return harness.Run([]string{boundPath}, boundFile(text), harness.Bind(binding))
}

// boundFailures runs a file that must load, and returns each scenario's failure, or "".
func boundFailures[C any](binding harness.Binding[C], text string) []string {
	GinkgoHelper()
	report := runBound(binding, text)
	Expect(report.Errors.Error()).To(BeEmpty())
	failures := make([]string, len(report.Results))
	for i, result := range report.Results {
		if result.Outcome != harness.Passed {
			failures[i] = result.Failure.Text
		}
	}
	return failures
}
