package explore_test

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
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
				checkWorld(t, c.aim, c.saving, seed, &seen)
			}
			compared := min(seen.proofs, seen.late)
			NewWithT(t).Expect(compared).To(BeNumerically(">", *worldsPerAim/4), "dull worlds: %+v", seen)
		})
	}
}

// tally counts the verdicts that were compared.
type tally struct{ proofs, late int }

// checkWorld searches a world with its invariants and without, with just one saving and with all.
func checkWorld(t *testing.T, a aim, saving explore.Saving, seed int, seen *tally) {
	tree, rest, invariants := newBuilder(a, uint64(seed)).world()
	name := "tree.yaml"
	if a.isXML {
		name = "tree.xml"
	}
	dir := t.TempDir()
	for _, text := range []string{rest + invariants, rest} {
		g := NewGomega(func(message string, _ ...int) { t.Fatalf("world %d: %s\n%s\n%s", seed, message, tree, text) })
		g.Expect(os.WriteFile(filepath.Join(dir, name), []byte(tree), 0o600)).To(Succeed())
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
	}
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
