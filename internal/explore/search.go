package explore

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/scenario"
)

const (
	// exhaustiveShare is the share of the budget that breadth-first search may take.
	exhaustiveShare = 0.7
	// fixedWork bounds breadth-first search when the result must not depend on the machine's speed.
	fixedWork = 3_000_000
	// firstPassWork bounds a first, short search of every part. The small parts then take no
	// share of the budget, and a short counterexample in one part spares the others.
	firstPassWork = 20_000
)

// search shares a budget among parts.
type search struct {
	Options
	start time.Time // when Budget began to count
	total Stats
}

// phase is one way to search a part. It stops when ctx ends, and calls progress now and then.
type phase func(ctx context.Context, p *part, progress func())

// run searches some parts of a file, within what earlier runs have left of the budget.
func (s *search) run(ctx context.Context, file *scenario.File, parts []*part) *Result {
	s.total = Stats{}
	if s.Budget > 0 {
		left := s.Budget - time.Since(s.start)
		s.Budget = max(time.Nanosecond, left) // 0 would mean no limit
		s.start = time.Now()
	}
	// Go code may have state that a state key leaves out, so its states cannot be compared or restored.
	if file.Code == nil {
		if len(parts) > 1 {
			s.exhaustEach(ctx, parts, firstPassWork)
		}
		maxWork := math.MaxInt
		if s.Runs > 0 {
			maxWork = fixedWork
		}
		s.exhaustEach(ctx, parts, maxWork)
	}
	const wholeBudget = 1
	s.runPhase(ctx, parts, wholeBudget, s.randomRuns)
	return conclude(file, parts, s.total)
}

func (s *search) exhaustEach(ctx context.Context, parts []*part, maxWork int) {
	s.runPhase(ctx, parts, exhaustiveShare, func(ctx context.Context, p *part, progress func()) {
		exhaust(ctx, p, limits{memory: s.Memory, work: maxWork}, progress)
	})
}

// runPhase runs a phase on each part that still needs searching, until a share of the budget is spent.
// Each part gets an equal slice of the time that is left when its turn comes.
func (s *search) runPhase(ctx context.Context, parts []*part, share float64, searchPart phase) {
	open := slices.DeleteFunc(slices.Clone(parts), func(p *part) bool {
		return p.exhausted || p.cannotImprove(p.Depth)
	})
	for i, p := range open {
		if ctx.Err() != nil {
			return
		}
		if s.Budget <= 0 {
			s.runPart(ctx, p, searchPart)
			continue
		}
		left := time.Duration(float64(s.Budget)*share) - time.Since(s.start)
		if left <= 0 {
			return
		}
		partCtx, cancel := context.WithTimeout(ctx, left/time.Duration(len(open)-i))
		s.runPart(partCtx, p, searchPart)
		cancel()
	}
}

// runPart runs a phase on one part, and adds what it does to the total.
func (s *search) runPart(ctx context.Context, p *part, searchPart phase) {
	before := p.Stats
	totalSoFar := func() Stats {
		return Stats{
			States: s.total.States + p.States - before.States,
			Depth:  p.Depth,
			Runs:   s.total.Runs + p.Runs - before.Runs,
		}
	}
	searchPart(ctx, p, func() {
		if s.Progress != nil {
			s.Progress(totalSoFar())
		}
	})
	s.total = totalSoFar()
}
