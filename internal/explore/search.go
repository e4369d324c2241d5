package explore

import (
	"context"
	"slices"
	"time"
)

// walkShare is the share of the budget that the walks may take.
const walkShare = 0.7

// search shares a budget among parts.
type search struct {
	Options
	start time.Time // when Budget began to count
}

// run searches a division, within what earlier runs have left of the budget.
func (s *search) run(ctx context.Context, d *division) *Result {
	r := s.settle(ctx, d)
	if r.falseClaim != nil {
		return &Result{FalseClaim: r.falseClaim}
	}
	result := d.conclude()
	result.Footprint = r.footprint
	return result
}

// settle finds out what it can of a division's targets: by walks, and then by random runs.
func (s *search) settle(ctx context.Context, d *division) *rounds {
	if s.Budget > 0 {
		left := s.Budget - time.Since(s.start)
		s.Budget = max(time.Nanosecond, left) // 0 would mean no limit
		s.start = time.Now()
	}
	r := &rounds{Options: s.Options, division: d}
	// Go code may have state that a state key leaves out, so its states cannot be compared or restored.
	if code := d.file.Code; code == nil || code.VarsAreState() {
		walkCtx, cancel := s.within(ctx, walkShare, 1)
		r.run(walkCtx)
		cancel()
	}
	if r.falseClaim != nil {
		return r
	}
	open := slices.DeleteFunc(slices.Clone(d.parts), func(p *part) bool { return !p.needsRandomRuns() })
	for i, p := range open {
		const wholeBudget = 1
		partCtx, cancel := s.within(ctx, wholeBudget, len(open)-i)
		s.randomRuns(partCtx, p)
		cancel()
	}
	return r
}

// within gives the first of some takers an equal slice of the time that is left of a share of the budget.
func (s *search) within(ctx context.Context, share float64, takers int) (context.Context, context.CancelFunc) {
	if s.Budget == 0 {
		return context.WithCancel(ctx)
	}
	left := time.Duration(float64(s.Budget)*share) - time.Since(s.start)
	return context.WithTimeout(ctx, left/time.Duration(takers))
}

func (options Options) showProgress(d *division) {
	if options.Progress != nil {
		options.Progress(d.stats())
	}
}
