package harness_test

import (
	"fmt"
	"log"
	"testing/fstest"
	"time"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/harness"
)

func ExampleRun() {
	report := harness.Run([]string{"testdata/door"})
	for _, result := range report.Results {
		fmt.Printf("%s: %s\n", result.Name, result.Outcome)
	}
	// Output:
	// the door closes: passed
	// a foot stops it: passed
}

func ExampleBind() {
	type kettle struct{ degrees int }
	files := fstest.MapFS{"kettle.scenario.yaml": {Data: []byte(`
tree: {type: action, name: heat}
scenarios:
  - name: it boils in two ticks
    vars: {degrees: 70}
    steps:
      - ticks: 2
        expect: {that: degrees == 100}`)}}

	bound := harness.Bind(harness.Binding[*kettle]{
		New: func() *kettle { return new(kettle) },
		Registry: engine.Registry[*kettle]{Actions: map[string]func(*kettle, time.Duration) engine.Status{
			"heat": func(k *kettle, _ time.Duration) engine.Status {
				k.degrees += 10
				return engine.Running
			},
		}},
		Vars: []harness.Var[*kettle]{harness.Field("degrees", func(k *kettle) *int { return &k.degrees })},
	})
	fmt.Println(harness.Run([]string{"."}, harness.WithFS(files), bound).Results[0].Failure.Message)
	// Output: 'degrees == 100' is false, with degrees = 90
}

// exampleT stands for the test's own t.
type exampleT struct{ *log.Logger }

func (exampleT) Helper() {}

func ExampleRig() {
	t := exampleT{log.Default()}
	dial := engine.Action("dial", func(struct{}, time.Duration) engine.Status { return engine.Success })
	rig := harness.NewRig(t, engine.Must(engine.New(engine.Timeout(time.Second, dial))), struct{}{})

	rig.Script("dial", engine.Running)
	fmt.Println(rig.For(time.Second), rig.Running())
	fmt.Println(rig.Tick(), rig.Halted(), rig.Now())
	// Output:
	// running [dial]
	// failure [dial] 1s
}

func ExampleRig_Timeline() {
	t := exampleT{log.Default()}
	dial := engine.Action("dial", func(struct{}, time.Duration) engine.Status { return engine.Running })
	rig := harness.NewRig(t, engine.Must(engine.New(engine.Timeout(time.Second, dial))), struct{}{})

	rig.Ticks(11)
	fmt.Println(rig.Timeline())
	fmt.Println(rig.Why("dial"))
	// Output:
	// tick             1-10 11
	// at               0s   1s
	// timeout ms=1000  ▸    ✗
	//   dial           ▸    H1
	//
	// ✓ success  ✗ failure  ▸ running  H1 first halt  · not ticked
	// dial was halted: timeout ran out of time (1s of 1s).
}
