package explore

import (
	"math"
	"slices"
)

// target is something that a run may do, such as break an invariant. The parts that could do it share it.
type target struct {
	found *trail // the shortest real run that is known to do it, or nil
	aims  []*aim
	// anyRunWillDo says that nobody is shown the run, so it need not be the shortest.
	anyRunWillDo bool
	// isQuestion says that it is a doomed state, which no single run shows: see ways.go.
	isQuestion bool
	// isMoot says that no verdict depends on it.
	isMoot bool
	// isOptional says that only a warning depends on it, so it is worth no more than optionalWork.
	isOptional bool
	advice     *Advice // why a walk did not settle it
}

// aim is what one part knows of a target.
type aim struct {
	*target
	part    *part
	atLeast int32 // no run of the part does it in fewer ticks
	depth   int32 // a walk has tried every input of up to this many ticks for it
	states  int32 // of that walk, or else of the largest that looked for it
	// unless, if set, is a target whose being found makes this one moot.
	unless *target
}

// impossible is the value of atLeast for a target that no run of the part can hit.
const impossible = math.MaxInt32

// offer keeps a trail if it is the shortest so far.
func (t *target) offer(found *trail) {
	if t.found == nil || found.ticks < t.found.ticks {
		t.found = found
	}
}

// isImpossible reports whether it is proved that no run hits the target.
func (t *target) isImpossible() bool {
	isOpen := func(a *aim) bool { return a.atLeast != impossible || a.part.aims[faultAim].atLeast != impossible }
	return t.found == nil && !slices.ContainsFunc(t.aims, isOpen)
}

// hasShortest reports whether no run can be shorter than the one that has been found.
func (t *target) hasShortest() bool {
	return !slices.ContainsFunc(t.aims, func(a *aim) bool { return int(a.atLeast) < t.found.ticks })
}

// isSettled reports whether searching the part further could tell nothing new of the target.
func (a *aim) isSettled() bool {
	switch {
	case a.isMoot || a.atLeast == impossible:
		return true
	case a.found != nil:
		return a.anyRunWillDo || a.found.ticks <= int(a.atLeast)
	default:
		return a.unless != nil && a.unless.found != nil
	}
}
