package explore_test

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/internal/explore"
	"github.com/rehearse/rehearse/internal/scenario"
)

var (
	worldsPerAim = flag.Int("worlds", 40, "how many worlds to aim at each saving")
	firstWorld   = flag.Int("first-world", 0, "the seed of the first")
)

const noSaving = ^explore.Saving(0)

// TestSavings holds each saving to brute force, and to the search without any saving, which goes deeper.
func TestSavings(t *testing.T) {
	const lazy = explore.LazyInputs // the savings that work inside a tick need it
	for _, c := range []struct {
		name   string
		saving explore.Saving
		aim    aim
	}{
		{"lazy inputs", lazy, atLazyInputs(nativeAim())},
		{"lazy inputs in XML", lazy, atLazyInputs(xmlAim())},
		{"merging", explore.Merging | lazy, atMerging(nativeAim())},
		{"merging in XML", explore.Merging | lazy, atMerging(xmlAim())},
		{"merging of skips", explore.Merging | lazy, atSkips()},
		{"loose timers", explore.LooseTimers, atLooseTimers(nativeAim())},
		{"loose timers in XML", explore.LooseTimers, atLooseTimers(xmlAim())},
		{"loose inputs", explore.LooseInputs | lazy, atLooseInputs(nativeAim())},
		{"loose inputs in XML", explore.LooseInputs | lazy, atLooseInputs(xmlAim())},
		{"cone", explore.Cone, atCone()},
		{"still branches", explore.StillBranches | explore.Cone, atStillBranches()},
		{"caps", explore.Caps, atCaps()},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			var seen tally
			for seed := *firstWorld; seed < *firstWorld+*worldsPerAim && !t.Failed(); seed++ {
				world := aimedWorld{name: fmt.Sprint("world ", seed)}
				world.tree, world.rest, world.invariants = newBuilder(c.aim, uint64(seed)).world()
				checkWorld(t, world, c.saving, &seen)
			}
			compared := min(seen.proofs, seen.late)
			NewWithT(t).Expect(compared).To(BeNumerically(">", *worldsPerAim/4), "dull worlds: %+v", seen)
		})
	}
}

// aimedWorld is the text of a tree file, of the rest of its scenario file, and of its invariants.
type aimedWorld struct{ name, tree, rest, invariants string }

// TestSavingsInCorners has worlds that the generators seldom write. Each rests on one condition of a saving.
func TestSavingsInCorners(t *testing.T) {
	const asks = "{type: succeed, child: {type: condition, name: %s}}"
	for _, c := range []struct {
		saving explore.Saving
		world  aimedWorld
	}{
		{explore.Merging | explore.LazyInputs, aimedWorld{
			name: "ticks that differ only in what an invariant asks",
			tree: fmt.Sprintf("{type: sequence, children: ["+asks+", "+asks+", "+asks+"]}", "a", "b", "c"),
			rest: "default_leaf: success\nexplore: {free: all}\n",
			invariants: `invariants:
  - {name: both fail, never: status('a') == 'failure' and status('c') == 'failure'}
  - {name: both succeed, never: status('a') == 'success' and status('c') == 'success'}`,
		}},
		{explore.LooseInputs | explore.LazyInputs, aimedWorld{
			name: "an input that is given a value which is not declared",
			tree: fmt.Sprintf("{type: sequence, children: ["+asks+", "+asks+", {type: condition, name: c}, "+
				"{type: action, name: d}]}", "a", "b"),
			rest: `vars: {x: 0, p: false}
leaves: {a: {answers: x == 1, on_success: x = 2}, b: p, c: x == 2, d: running}
explore: {vary: {x: [0, 1], p: [false, true]}}
`,
			invariants: "invariants: [{name: never d, never: running('d')}]",
		}},
		{explore.StillBranches | explore.Cone, aimedWorld{
			name: "a list that a branch with one answer shares",
			tree: `{type: sequence, children: [
  {type: succeed, child: {type: sequence, children: [{type: condition, name: a}, {type: condition, name: b}]}},
  {type: condition, name: b}, {type: action, name: c}]}`,
			rest: `vars: {p: false}
leaves: {a: p, b: {answers: [success, failure]}, c: running}
explore: {vary: {p: [false, true]}}
`,
			invariants: "invariants: [{name: never c, never: running('c')}]",
		}},
	} {
		t.Run(c.world.name, func(t *testing.T) { checkWorld(t, c.world, c.saving, new(tally)) })
	}
}

// tally counts the verdicts that were compared.
type tally struct{ proofs, late int }

// checkWorld searches a world with its invariants and without, with just one saving and with all.
func checkWorld(t *testing.T, world aimedWorld, saving explore.Saving, seen *tally) {
	name := "tree.yaml"
	if strings.HasPrefix(world.tree, "<") {
		name = "tree.xml"
	}
	dir := t.TempDir()
	for _, text := range []string{world.rest + world.invariants, world.rest} {
		g := NewGomega(func(message string, _ ...int) {
			t.Fatalf("%s: %s\n%s\n%s", world.name, message, world.tree, text)
		})
		g.Expect(os.WriteFile(filepath.Join(dir, name), []byte(world.tree), 0o600)).To(Succeed())
		file, err := scenario.Loader{}.LoadText(filepath.Join(dir, "a.scenario.yaml"), "tree: "+name+"\n"+text)
		g.Expect(err).NotTo(HaveOccurred())

		reference := searchWithout(file, noSaving)
		o := consult(file, 200)
		for _, without := range []explore.Saving{noSaving &^ saving, 0} {
			result := searchWithout(file, without)
			expectSameVerdicts(g, result, reference, seen)
			if without != 0 && saving&explore.Merging != 0 {
				expectSameStates(g, result, searchWithout(file, without|explore.Merging))
			}
			for _, f := range result.Findings {
				o.expectAgreement(g, dir, f)
			}
		}
	}
}

func searchWithout(file *scenario.File, without explore.Saving) *explore.Result {
	options := explore.Options{Runs: 1, RunTicks: 1, Memory: 150_000, Workers: 1, Without: without, LooseFirst: true}
	options.Work = 40_000
	return explore.File(context.Background(), file, options)
}

// outcome is a verdict with its length. It is "" for one that a larger search might change.
func outcome(f *explore.Finding) string {
	if !f.Proved && !f.Violated || f.Example != nil && !f.Example.Shortest {
		return ""
	}
	text := fmt.Sprintf("proved: %t", f.Proved)
	if f.Example != nil {
		text += fmt.Sprintf(", in %d ticks", f.Example.Ticks())
	}
	return text
}

func expectSameVerdicts(g Gomega, result, reference *explore.Result, seen *tally) {
	for i, f := range result.Findings[:min(len(result.Findings), len(reference.Findings))] {
		expectSameVerdict(g, f, reference.Findings[i], seen)
	}
	g.Expect(result.Complete && hasFault(reference) || reference.Complete && hasFault(result)).To(BeFalse(), "a fault")
	if result.Complete && reference.Complete {
		g.Expect(result.Unreachable).To(Equal(reference.Unreachable))
		g.Expect(stuckAfter(result)).To(Equal(stuckAfter(reference)), "the ticks to get stuck")
		expectSameFinishing(g, result.Finishing, reference.Finishing)
	}
}

func expectSameFinishing(g Gomega, f, want explore.Finishing) {
	if f.MayBeDoomed || want.MayBeDoomed || len(f.Unsettled)+len(want.Unsettled) > 0 {
		return
	}
	sameNode := func(a, b explore.Endless) bool { return a.Node == b.Node }
	g.Expect(slices.EqualFunc(f.Endless, want.Endless, sameNode)).To(BeTrue(), "the nodes that never finish")
	g.Expect(f.Doomed == nil).To(Equal(want.Doomed == nil), "whether the tree can no longer finish")
}

func expectSameVerdict(g Gomega, f, want *explore.Finding, seen *tally) {
	name := "the fault"
	if f.Invariant != nil {
		name = f.Invariant.Name
	}
	if f.Advice != nil { // the sign of a fault that only the search itself had
		g.Expect(f.Advice.Cause).NotTo(ContainSubstring("overflow"))
	}
	g.Expect(f.Proved && want.Violated || f.Violated && want.Proved).To(BeFalse(), name)
	if f.DeadlineIsFinal && want.DeadlineIsFinal && f.Proved {
		g.Expect(f.Deadline).To(Equal(want.Deadline), "the deadline of %s", name)
	}
	if outcome(f) == "" || outcome(want) == "" {
		return
	}
	g.Expect(outcome(f)).To(Equal(outcome(want)), name)
	if f.Example == nil {
		seen.proofs++
	} else if f.Example.Ticks() > 2 {
		seen.late++
	}
}

func hasFault(r *explore.Result) bool {
	return len(r.Findings) > 0 && r.Findings[len(r.Findings)-1].Invariant == nil
}

func stuckAfter(r *explore.Result) int {
	if r.Stuck == nil {
		return 0
	}
	return r.Stuck.Ticks()
}

// expectSameStates is for a saving that only spares moves.
func expectSameStates(g Gomega, result, whole *explore.Result) {
	for i, f := range result.Findings[:min(len(result.Findings), len(whole.Findings))] {
		if f.Proved && f.Example == nil && whole.Findings[i].Proved {
			g.Expect(f.States).To(Equal(whole.Findings[i].States), "the states of finding %d", i)
		}
	}
	if result.Complete && whole.Complete && len(result.Findings) == 0 {
		g.Expect(result.States).To(Equal(whole.States))
	}
}
