package engine_test

import (
	"fmt"
	"time"

	"github.com/rehearse/rehearse/engine"
)

// sentry builds a tree that waits and hums a tune at once.
func sentry(rest time.Duration, tune string) *engine.Tree[any] {
	keepOn := func(any, time.Duration) engine.Status { return engine.Running }
	hum := engine.Action(tune, keepOn, engine.OnHalt(func(any) { fmt.Println("stop the", tune) }))
	return engine.Must(engine.New(engine.Parallel(1, 1, engine.Wait(rest), hum)))
}

func ExampleAgent_MoveTo() {
	agent := sentry(1000*time.Millisecond, "march").NewAgent()
	agent.Tick(nil, 0)

	report := agent.MoveTo(nil, sentry(1100*time.Millisecond, "waltz"))
	for _, node := range report.Kept {
		fmt.Println("kept", node.Label, "at", node.Path)
	}
	for _, node := range report.Dropped {
		fmt.Println("dropped", node.Label, "at", node.Path)
	}
	fmt.Println("at 1000 ms:", agent.Tick(nil, 1000*time.Millisecond))
	fmt.Println("at 1100 ms:", agent.Tick(nil, 1100*time.Millisecond))
	// Output:
	// stop the march
	// kept parallel at $
	// kept wait at $.children[0]
	// dropped march at $.children[1]
	// at 1000 ms: running
	// stop the waltz
	// at 1100 ms: success
}

func ExampleAgent_UnmarshalMovable() {
	agent := sentry(1000*time.Millisecond, "march").NewAgent()
	agent.Tick(nil, 0)
	saved, err := agent.MarshalMovable()
	if err != nil {
		panic(err)
	}

	patched := sentry(1100*time.Millisecond, "march").NewAgent()
	report, err := patched.UnmarshalMovable(saved)
	if err != nil {
		panic(err)
	}
	fmt.Println(len(report.Kept), "kept,", len(report.Dropped), "dropped")
	// Output: 3 kept, 0 dropped
}
