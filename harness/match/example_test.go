package match_test

import (
	"fmt"
	"log"
	"time"

	"github.com/onsi/gomega"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/harness/match"
)

// exampleT stands for the test's own t.
type exampleT struct{ *log.Logger }

func (exampleT) Helper() {}

func Example() {
	g := gomega.NewGomega(func(message string, _ ...int) { fmt.Println(message) })
	dial := engine.Action("dial", func(struct{}, time.Duration) engine.Status { return engine.Running })
	tree := engine.Must(engine.New(engine.Timeout(time.Second, dial)))
	rig := harness.NewRig(exampleT{log.Default()}, tree, struct{}{})

	rig.Tick()
	g.Expect(rig).To(match.HaveRunning("dial"))
	rig.At(time.Second)
	g.Expect(rig).To(match.HaveHalted("dial"))
	g.Expect(rig).To(match.HaveStatus(engine.Success))
	// Output:
	// Mismatch in the status:
	// want success, got failure
	//
	// tick 2 at 1s
	// timeout failure   1s of 1s
	//   dial ·          halt 1: timeout ran out of time
}
