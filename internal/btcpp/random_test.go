package btcpp_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/rehearse/rehearse/internal/btcpp"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/shape"
)

var randomTrees = flag.Int("trees", 1500, "how many random trees to add to the recorded ones")

func oneOf[T any](rng *rand.Rand, choices ...T) T { return choices[rng.IntN(len(choices))] }

// randomNodes writes a tree that also has what the recordings lack: keys, Switch, and Nav2's other nodes.
func randomNodes(rng *rand.Rand, depth int) string {
	if depth == 0 || rng.IntN(6) == 0 {
		return oneOf(rng, `<A/>`, `<Condition ID="C"/>`, `<Condition ID="C"/>`, `<AlwaysSuccess/>`, `<AlwaysFailure/>`,
			`<Sleep msec="100"/>`, `<Sleep msec="300"/>`, `<Sleep msec="{ms}"/>`, `<RunOnce><Condition ID="C"/></RunOnce>`)
	}
	count, on := oneOf(rng, "0", "1", "2", "3", "{count}"), oneOf(rng, "true", "false", "{flag}")
	ms, threshold := oneOf(rng, "0", "100", "250", "{ms}"), oneOf(rng, "-2", "-1", "0", "1", "2", "{count}")
	var tag string
	children := 1
	switch rng.IntN(6) {
	case 0, 1:
		tag = oneOf(rng, "Inverter", "ForceSuccess", "ForceFailure", "KeepRunningUntilFailure", "SingleTrigger", "GoalUpdater",
			"DistanceController", "PathLongerOnApproach", `RateController hz="4"`, `RateController hz="{count}"`,
			`Repeat num_cycles="`+count+`"`, `RetryUntilSuccessful num_attempts="`+count+`"`, `RunOnce then_skip="`+on+`"`,
			`Timeout msec="`+ms+`"`, `Timeout msec="200"`, `Delay delay_msec="`+ms+`"`)
	case 2:
		tag, children = oneOf(rng, "IfThenElse", "WhileDoElse", `TryCatch catch_on_halt="`+on+`"`, `ParallelAll max_failures="`+threshold+`"`,
			`Parallel success_count="`+threshold+`" failure_count="`+oneOf(rng, "-1", "0", "1", "2")+`"`), 2+rng.IntN(2)
	case 3:
		if tag, children = `RecoveryNode number_of_retries="`+count+`"`, 2; rng.IntN(2) == 0 {
			tag, children = `Switch2 variable="{count}" case_1="0" case_2="1"`, 3
		}
	default:
		tag, children = oneOf(rng, "Sequence", "Fallback", "AsyncSequence", "AsyncFallback", "SequenceWithMemory", "ReactiveSequence", "ReactiveFallback",
			"PipelineSequence", "NonblockingSequence", `RoundRobin wrap_around="`+on+`"`, `PersistentSequence current_child_idx="{place}"`), 1+rng.IntN(3)
	}
	var below []string
	for range children {
		below = append(below, randomNodes(rng, depth-1))
	}
	return "<" + tag + ">" + strings.Join(below, "") + "</" + strings.Fields(tag)[0] + ">"
}

type sample struct {
	name string
	tree *shape.Tree
}

// samples are the recorded trees, and some random ones.
func samples(options btcpp.Options) (all []sample) {
	for _, run := range readRuns("builtin", "nav2-nodes") {
		all = append(all, sample{run.Name, run.tree(options)})
	}
	rng := rand.New(rand.NewPCG(1, 1))
	for len(all) < 450+*randomTrees {
		nodes := randomNodes(rng, 2+rng.IntN(3))
		if tree, errs, _ := document(nodes).load(options); len(errs) == 0 {
			all = append(all, sample{nodes, tree})
		}
	}
	return all
}

// wanderer is a robot whose leaves, variables, steps and resets are drawn from a seed.
type wanderer struct {
	*robot
	rng *rand.Rand
	now time.Duration
}

func newWanderer(tree *shape.Tree, seed uint64) *wanderer {
	rng := rand.New(rand.NewPCG(seed, 2))
	return &wanderer{rng: rng, robot: newRobot(tree, func(n *shape.Node) shape.Status {
		if n.CanAnswerRunning() {
			return oneOf(rng, shape.Success, shape.Failure, shape.Running)
		}
		return oneOf(rng, shape.Success, shape.Failure)
	})}
}

// wander takes one step, with the clock shifted. It is not ok if the step throws.
func (w *wanderer) wander(shift time.Duration) (status shape.Status, ok bool) {
	if len(w.vars) == 0 || w.rng.IntN(4) == 0 {
		w.vars["count"], w.vars["place"] = expr.OfNumber(float64(w.rng.IntN(3))), expr.OfNumber(float64(w.rng.IntN(4)))
		w.vars["ms"], w.vars["flag"] = expr.OfNumber(oneOf(w.rng, 0.0, 100, 400)), expr.OfBool(w.rng.IntN(2) == 0)
	}
	reset := w.rng.IntN(12) == 0
	if !reset {
		w.now += oneOf[time.Duration](w.rng, 0, 1, 50, 100, 100, 250, 1000) * time.Millisecond
	}
	status, fault := w.step(reset, w.now+shift)
	if fault != nil {
		w.heard = append(w.heard, fmt.Sprint(*fault))
	}
	return status, fault == nil
}
