package explore_test

import (
	"context"
	"testing"

	"github.com/rehearse/rehearse/internal/draft"
	"github.com/rehearse/rehearse/internal/explore"
	"github.com/rehearse/rehearse/internal/mutate"
)

// TestPairsOfMutants checks that no mutant which is proved the same has a killer.
func TestPairsOfMutants(t *testing.T) {
	for name, a := range map[string]aim{"native": atPairs(nativeAim(), 2), "XML": atPairs(xmlAim(), 2)} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var seen tally
			for seed := *firstWorld; seed < *firstWorld+*worldsPerAim/2; seed++ {
				checkMutantsOf(t, a, seed, &seen)
			}
			if min(seen.proofs, seen.late) < *worldsPerAim/2 {
				t.Fatalf("dull worlds: %+v", seen)
			}
		})
	}
}

func checkMutantsOf(t *testing.T, a aim, seed int, seen *tally) {
	tree, rest, _ := newBuilder(a, uint64(seed)).world()
	world := draft.NewWorld(loadPairWorld(t, tree, rest))
	for _, m := range mutate.List(world.File) {
		if target := m.In(world); target != nil && isFalselySame(target, seen) {
			t.Fatalf("world %d: %s: %s\n%s\n%s", seed, m.Label, m.Change, tree, rest)
		}
	}
}

func isFalselySame(target *mutate.Target, seen *tally) bool {
	found := target.Search(context.Background(), explore.PairOptions{Work: 5_000})
	if found.Killer != nil {
		seen.late++
	}
	if !found.IsSame {
		return false
	}
	seen.proofs++
	return target.Search(context.Background(), explore.PairOptions{Work: 5_000, Without: noSaving}).Killer != nil
}
