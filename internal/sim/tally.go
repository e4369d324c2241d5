package sim

import (
	"math/bits"
	"slices"

	"github.com/rehearse/rehearse/internal/expr"
)

// blockSize is how many agents' shares a tally adds up afresh when one of them changes.
const blockSize = 8

// tally keeps an aggregate's total up to date through one beat, so that a crowd need not be counted for each agent.
//
// It follows the beat's changes, and adds up again only the blocks of agents that they touch. The blocks' sums are
// added in pairs, always in the same order, so rounding does not depend on which changes there have been.
// Nodes need no following, as expressions ask about them only while none is being ticked.
type tally struct {
	scene     *scene
	aggregate *expr.Aggregate
	// sums is a binary heap. The total is at 1, item i is the sum of items 2i and 2i+1, and the blocks come last.
	sums     []float64
	followed int // how many of the beat's changes the sums allow for
}

func newTally(s *scene, a *expr.Aggregate) *tally {
	blocks := (len(s.world.Agents) + blockSize - 1) / blockSize
	firstBlock := 1 << bits.Len(uint(blocks-1))
	t := &tally{scene: s, aggregate: a, sums: make([]float64, 2*firstBlock)}
	t.addUpAll()
	return t
}

func (t *tally) total() float64 {
	changes := t.scene.world.Changes
	for t.followed < len(changes) {
		change := &changes[t.followed]
		t.followed++
		switch {
		case slices.Contains(t.aggregate.CommonVars, change.Var):
			t.addUpAll()
		case slices.Contains(t.aggregate.OwnVars, change.Var):
			t.addUpAround(int(change.Agent))
		}
	}
	return t.sums[1]
}

func (t *tally) addUpAll() {
	t.followed = len(t.scene.world.Changes)
	for agent := 0; agent < len(t.scene.world.Agents); agent += blockSize {
		t.addUpBlock(agent / blockSize)
	}
	for i := len(t.sums)/2 - 1; i >= 1; i-- {
		t.sums[i] = t.sums[2*i] + t.sums[2*i+1]
	}
}

// addUpAround allows for a change to one agent's share.
func (t *tally) addUpAround(agent int) {
	for i := t.addUpBlock(agent/blockSize) / 2; i >= 1; i /= 2 {
		t.sums[i] = t.sums[2*i] + t.sums[2*i+1]
	}
}

// addUpBlock returns the block's place in sums.
func (t *tally) addUpBlock(block int) int {
	from := block * blockSize
	to := min(from+blockSize, len(t.scene.world.Agents))
	place := len(t.sums)/2 + block
	t.sums[place] = t.aggregate.Sum(t.scene, from, to)
	return place
}
