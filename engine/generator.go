package engine

// Seed seeds the agent's generator, a math/rand/v2 PCG. Agents start with the
// seed (0, 0), so give each its own, or all will roll alike.
//
// If no node of the tree can roll, the agent keeps 32 bits of the seed, for an
// edited tree that can. See [Agent.MoveTo].
func (a *Agent[C]) Seed(seed1, seed2 uint64) {
	if a.tree.rolls {
		a.extra.pcg.Seed(seed1, seed2)
	} else {
		a.spareSeed = foldSeed(seed1, seed2)
	}
}

// foldSeed keeps seeds apart that count up in either word, or in both.
func foldSeed(seed1, seed2 uint64) uint32 {
	const spread = 0x9e3779b9 // odd, so multiplying by it loses no bit
	return uint32(seed1^seed1>>32) + spread*uint32(seed2^seed2>>32)
}

// takeGenerator has the agent roll on from another, whose tree may differ. It does not change the other.
func (a *Agent[C]) takeGenerator(other *Agent[C]) {
	switch {
	case !other.tree.rolls:
		a.Seed(uint64(other.spareSeed), 0)
	case a.tree.rolls:
		a.extra.pcg = other.extra.pcg
	default:
		pcg := other.extra.pcg
		a.Seed(pcg.Uint64(), 0)
	}
}

// roll draws a number in [0, 1). Goldens depend on this formula.
func (a *Agent[C]) roll() float64 {
	const precision = 53 // the bits that a float64 keeps exactly
	topBits := a.extra.pcg.Uint64() >> (64 - precision)
	return float64(topBits) / (1 << precision)
}
