package btcpp_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/rehearse/rehearse/internal/btcpp"
	"github.com/rehearse/rehearse/internal/btcpp/xmlgen"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/shape"
)

var randomTrees = flag.Int("trees", 700, "how many random trees to try for each dialect")

func oneOf[T any](rng *rand.Rand, choices ...T) T { return choices[rng.IntN(len(choices))] }

type sample struct {
	name string
	tree *shape.Tree
}

// randomFile is a tree of any of the nodes that some options have.
func randomFile(rng *rand.Rand, options btcpp.Options) files {
	generator := xmlgen.Generator{Rand: rng, Types: btcpp.TypesOf(options), Version: int(options.Version)}
	if options.Nav2 != "" {
		generator.Version = int(btcpp.Version4)
		generator.AlwaysWraps = true
	}
	return files{"t.xml": generator.File(2 + rng.IntN(3))}
}

// samples are random trees that load.
func samples(options btcpp.Options) (all []sample) {
	options.ActsAs = map[string]btcpp.Stand{xmlgen.Guard: {Node: btcpp.Word{Text: "guard"}}}
	rng := rand.New(rand.NewPCG(1, 1))
	for len(all) < *randomTrees {
		f := randomFile(rng, options)
		if tree, errs, _ := f.load(options); len(errs) == 0 {
			all = append(all, sample{strings.TrimPrefix(f["t.xml"], "<root"), tree})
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

func randomVariables(rng *rand.Rand) []shape.FirstEntry {
	entry := func(name string, value expr.Value) shape.FirstEntry {
		return shape.FirstEntry{Variable: name, Value: shape.TypedValue{Value: value}}
	}
	return []shape.FirstEntry{
		entry("count", expr.OfNumber(float64(rng.IntN(3)))),
		entry("place", expr.OfNumber(float64(rng.IntN(4)))),
		entry("ms", expr.OfNumber(oneOf(rng, 0.0, 100, 400))),
		entry("flag", expr.OfBool(rng.IntN(2) == 0)),
		entry("word", expr.OfString(oneOf(rng, "0", "1", "1;0"))),
	}
}

func newWanderer(tree *shape.Tree, seed uint64) *wanderer {
	rng := rand.New(rand.NewPCG(seed, 2))
	answer := func(n *shape.Node) shape.Status {
		if n.CanAnswerRunning() {
			return oneOf(rng, shape.Success, shape.Failure, shape.Running)
		}
		return oneOf(rng, shape.Success, shape.Failure)
	}
	w := &wanderer{rng: rng, robot: newRobot(tree, answer, randomVariables(rng)...)}
	if tree.Blackboard == nil {
		w.change(w.first)
	}
	return w
}

// change sets some variables. An entry that the tree has given another type may refuse its value.
func (w *wanderer) change(entries []shape.FirstEntry) {
	for _, entry := range entries {
		if w.tree.Blackboard == nil {
			w.vars[entry.Variable] = entry.Value.Value
		} else {
			_ = w.machine.(shape.BoardMachine).Put(entry.Variable, entry.Value)
		}
	}
}

// wander takes one step, with the clock shifted. It is not ok if the step throws.
func (w *wanderer) wander(shift time.Duration) (status shape.Status, ok bool) {
	if w.rng.IntN(3) == 0 {
		all := randomVariables(w.rng)
		w.change(all[w.rng.IntN(len(all)):])
	}
	reset := w.rng.IntN(12) == 0
	if !reset {
		w.now += oneOf[time.Duration](w.rng, 0, 1, 50, 100, 100, 250, 1000) * time.Millisecond
	}
	status, fault := w.step(reset, w.now+shift)
	if fault != nil {
		w.heard = append(w.heard, fmt.Sprint(fault.Node, fault.Reason))
	}
	return status, fault == nil
}
