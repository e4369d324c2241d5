package explore_test

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rehearse/rehearse/internal/explore"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
)

// oracle knows nothing of keys, parts or kinds of value. It plays whole runs from nothing, with every agent.
type oracle struct {
	file      *scenario.File
	depth     int                         // it has played every input of this many ticks
	earliest  map[*scenario.Invariant]int // the soonest tick at which it saw each broken; nil stands for a fault
	deadlines map[*scenario.Invariant]sim.Deadline
	met       map[*scenario.Invariant]map[int]int // by agent: the soonest tick at which it saw a 'possibly' true
}

func consult(file *scenario.File, mostRuns int) *oracle {
	const deepest, sampleTicks = 8, 16
	samples := mostRuns / 40
	searched := *file
	searched.IsSearched = true
	o := &oracle{
		file:      &searched,
		earliest:  map[*scenario.Invariant]int{},
		deadlines: map[*scenario.Invariant]sim.Deadline{},
		met:       map[*scenario.Invariant]map[int]int{},
	}
	for _, inv := range file.Invariants {
		o.met[inv] = map[int]int{}
	}
	for left := mostRuns; o.depth < deepest && o.playAll(o.depth+1, &left); {
		o.depth++
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range samples {
		o.play(sampleTicks, random.IntN)
	}
	return o
}

// playAll reports whether there were enough runs left for every input of a length.
func (o *oracle) playAll(ticks int, left *int) bool {
	for pending := [][]int{nil}; len(pending) > 0; *left-- {
		if *left == 0 {
			return false
		}
		picks, at := pending[len(pending)-1], 0
		pending = pending[:len(pending)-1]
		o.play(ticks, func(options int) int {
			if at == len(picks) {
				for other := 1; other < options; other++ {
					pending = append(pending, append(picks[:at:at], other))
				}
				picks = append(picks, 0)
			}
			at++
			return picks[at-1]
		})
	}
	return true
}

func (o *oracle) play(ticks int, pick func(options int) int) {
	f := o.file
	w := sim.New(sim.Config{File: f, Setup: f.Setup, Invariants: f.Invariants})
	w.Choose = func(a *sim.Agent, node int) shape.Status { return o.answer(a, node, pick) }
	w.ChooseChild = func(_ *sim.Agent, _ int, among []int) int { return among[pick(len(among))] }
	var now time.Duration
	for tick := 1; tick <= ticks; tick++ {
		w.Begin()
		o.varyAll(w, pick)
		for resets := 0; o.mayReset(tick) && resets < len(w.Agents) && pick(2) == 1; resets++ {
			w.Agents[pick(len(w.Agents))].Reset()
			o.varyAll(w, pick)
		}
		if tick > 1 {
			now += f.Explore.Dts[pick(len(f.Explore.Dts))]
		}
		if w.Tick(now); w.Fault != nil {
			o.note(nil, tick)
			break
		}
		for _, breach := range w.Breaches {
			o.note(f.Invariants[breach.Invariant], tick)
		}
		for _, m := range w.Met {
			met := o.met[f.Invariants[m.Invariant]]
			met[m.Agent.Index] = min(tick, cmp.Or(met[m.Agent.Index], tick))
		}
	}
	for i, deadline := range w.Deadlines {
		o.deadlines[f.Invariants[i]] = max(o.deadlines[f.Invariants[i]], deadline)
	}
}

func (o *oracle) answer(a *sim.Agent, node int, pick func(options int) int) shape.Status {
	free := o.file.Explore.Free[a.Role.Number][node]
	switch n := &a.Tree.Nodes[node]; {
	case n.Kind == shape.Chance && n.P > 0 && n.P < 1:
		return shape.StatusOf(pick(2) == 0)
	case n.Kind == shape.Chance || free == 0:
		return 0
	}
	isUnlisted := func(s shape.Status) bool { return !free.Has(s.Outcome()) }
	listed := slices.DeleteFunc([]shape.Status{shape.Running, shape.Success, shape.Failure}, isUnlisted)
	return listed[pick(len(listed))]
}

// mayReset allows a reset before the first tick only where a script could run in it, to keep the runs few.
func (o *oracle) mayReset(tick int) bool {
	hasBoard := o.file.AnyTree(func(tree *shape.Tree) bool { return tree.Blackboard != nil })
	return o.file.Explore.Reset && (tick > 1 || hasBoard)
}

func (o *oracle) varyAll(w *sim.World, pick func(int) int) {
	for _, a := range w.Agents {
		o.vary(a, pick)
	}
}

// vary leaves each variable alone, or gives it another of its declared values. An agent's own list replaces everyone's.
func (o *oracle) vary(a *sim.Agent, pick func(int) int) {
	for _, v := range o.file.Vars {
		var declared []expr.Value
		for _, vary := range o.file.Explore.Vary {
			forAgent := vary.Agents.Has(a.Index) && (vary.Agents != scenario.Every || declared == nil)
			if vary.Var == v && forAgent && (!v.Shared || a.Index == 0) {
				declared = vary.Values
			}
		}
		// A blackboard can tell a write of the same value from none.
		isNoChange := func(value expr.Value) bool { return value == *a.Env.Slot(v) && !v.OnBoard }
		options := slices.DeleteFunc(slices.Clone(declared), isNoChange)
		if choice := pick(1 + len(options)); choice > 0 {
			a.Set(v, options[choice-1], v.Pos)
		}
	}
}

func (o *oracle) note(inv *scenario.Invariant, tick int) {
	if before, seen := o.earliest[inv]; !seen || tick < before {
		o.earliest[inv] = tick
	}
}

func TestVerdictsAgreeWithBruteForce(t *testing.T) {
	holdToBruteForce(t, func(t *rapid.T, g Gomega, dir string) *scenario.File {
		tree, rest := drawWorld(t)
		t.Logf("tree: %s\n%s", tree, rest)
		return loadWithTreeFile(g, dir, tree, rest)
	})
}

// holdToBruteForce compares the search with the oracle, on files whose trees are in a folder.
func holdToBruteForce(t *testing.T, draw func(t *rapid.T, g Gomega, dir string) *scenario.File) {
	var proofs, late int
	dir := t.TempDir()
	tried := 0
	rapid.Check(t, func(t *rapid.T) {
		tried++
		g := NewWithT(t)
		file := draw(t, g, dir)
		// A little memory leaves more to the random runs.
		memory := oneOf[int64](t, 20_000, 20_000, 1000)
		options := bounded(2, memory)
		options.LooseFirst = oneOf(t, true, false)
		result := explore.File(context.Background(), file, options)
		o := consult(file, 1000)
		for _, f := range result.Findings {
			o.expectAgreement(g, dir, f)
			if f.Proved {
				proofs++
			}
			if f.Example != nil && f.Example.Ticks() > 2 && f.Example.Shortest {
				late++
			}
		}
	})
	NewWithT(t).Expect(min(proofs, late)).To(BeNumerically(">", tried*15/100),
		"the worlds are too dull: %d proofs, %d late violations", proofs, late)
}

func (o *oracle) expectAgreement(g Gomega, dir string, f *explore.Finding) {
	switch {
	case f.Invariant != nil && f.Invariant.Possibly != nil:
		o.expectSamePossibly(g, f)
	case f.Example == nil:
		o.expectNothingMissed(g, f)
	default:
		o.expectPossible(g, dir, f)
		expectReplay(g, dir, f)
	}
}

// expectSamePossibly checks what runs of a bounded length can show of a 'possibly' or an 'always_possibly'.
func (o *oracle) expectSamePossibly(g Gomega, f *explore.Finding) {
	earliest, isMet := o.met[f.Invariant][f.Agent]
	if f.Violated && f.Example == nil {
		g.Expect(isMet).To(BeFalse(), "%s is true at tick %d", f.Invariant.Name, earliest)
	}
	if f.Proved && f.Example != nil && f.Example.Shortest && (isMet || f.Example.Ticks() <= o.depth) {
		g.Expect(f.Example.Ticks()).To(BeNumerically("<=", earliest), f.Invariant.Name)
		g.Expect(f.Example.Ticks() == earliest || f.Example.Ticks() > o.depth).To(BeTrue(), f.Invariant.Name)
	}
}

// expectNothingMissed checks a finding that has no example.
func (o *oracle) expectNothingMissed(g Gomega, f *explore.Finding) {
	earliest, broken := o.earliest[f.Invariant]
	missed := broken && (f.Proved || earliest <= f.Depth)
	g.Expect(missed).To(BeFalse(), "%s: missed at tick %d", f.Invariant.Name, earliest)
	if f.Proved {
		g.Expect(o.earliest).NotTo(HaveKey(BeNil()), "proved past a fault")
	}
	if f.DeadlineIsFinal {
		g.Expect(f.Deadline).To(BeNumerically(">=", o.deadlines[f.Invariant]), "a run asked more of its deadline")
	}
}

// expectPossible checks that the declared inputs allow a finding's example, and none shorter if it claims so.
func (o *oracle) expectPossible(g Gomega, dir string, f *explore.Finding) {
	earliest, broken := o.earliest[f.Invariant]
	ticks := f.Example.Ticks()
	text := f.Example.Text(dir)
	g.Expect(f.Proved).To(BeFalse())
	possible := ticks > o.depth || broken && earliest <= ticks
	g.Expect(possible).To(BeTrue(), "no declared input of %d ticks does this:\n%s", ticks, text)
	hasShorter := broken && earliest < ticks
	g.Expect(f.Example.Shortest && hasShorter).To(BeFalse(), "%d ticks will do, for:\n%s", earliest, text)
	g.Expect(f.Example.Shortest || f.Depth < ticks).To(BeTrue(), "it was in reach of the breadth-first search")
}

// expectReplay checks that a saved example fails for its own reason, on its last tick.
func expectReplay(g Gomega, dir string, f *explore.Finding) {
	text := f.Example.Text(dir)
	saved, err := scenario.Loader{}.LoadText(dir+"/saved.scenario.yaml", text)
	g.Expect(err).NotTo(HaveOccurred(), text)
	outcome := run.Scenario(saved.Scenarios[0], run.Options{})
	g.Expect(outcome.Failure).NotTo(BeNil(), text)
	ticks := int(outcome.World.Ticks)
	if outcome.World.IsReset {
		ticks++
	}
	g.Expect(ticks).To(Equal(f.Example.Ticks()), text)
	if f.Invariant == nil {
		g.Expect(outcome.World.Fault).NotTo(BeNil(), text)
	} else {
		g.Expect(outcome.Failure.Invariant).To(Equal(f.Invariant.Name), text)
	}
}
