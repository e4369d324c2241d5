package scenario

import (
	"math"
	"time"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/source"
)

// clock follows the time through a scenario, to find mistakes in it before it runs.
type clock struct {
	// The last tick is between these times. They differ after an 'until', which may stop early.
	earliest, latest time.Duration
	// overLimit is set once the scenario is reported as too long, so that later steps do not repeat that.
	overLimit bool
}

// readTicks reads how a step that does not reset ticks, and moves the clock to its end.
func (r *stepReader) readTicks(step *Step, keys keyValues) {
	step.Ticks = 1
	lengthPos := step.Pos
	switch {
	case keys["ticks"] != nil:
		step.Ticks = int64(r.Whole(keys["ticks"], 1, MaxAgentTicks))
		lengthPos = keys["ticks"].Pos
	case keys["for"] != nil:
		step.Ticks = r.ticksIn(r.positiveDuration(keys["for"]))
		lengthPos = keys["for"].Pos
	case keys["until"] != nil && keys["within"] != nil:
		step.Until = r.condition(keys["until"], r.checkScope())
		step.Within = r.Duration(keys["within"])
		step.Ticks = r.ticksIn(step.Within)
		lengthPos = keys["within"].Pos
	case keys["at"] != nil:
		r.readAt(step, keys["at"])
		return
	}
	fewestTicks := step.Ticks
	if keys["until"] != nil {
		fewestTicks = 1
	}
	r.advanceClock(fewestTicks, step.Ticks, lengthPos)
}

// ticksIn is a duration divided by dt and rounded up. It is at least 1.
func (r *stepReader) ticksIn(d time.Duration) int64 {
	if d <= 0 {
		return 1
	}
	return int64((d-1)/r.file.Dt) + 1
}

// readAt reads the time of a step's one tick, and sets the clock to it.
func (r *stepReader) readAt(step *Step, v *doc.Value) {
	at, err := v.Duration()
	r.errs.Add(v.Pos, err)
	if err == nil && at < r.clock.earliest {
		r.errs.Addf(v.Pos, "time cannot go backwards: %v is before the last tick, at %v", at, r.clock.earliest)
	}
	step.At = &at
	step.AtPos = v.Pos
	r.clock.earliest = at
	r.clock.latest = at
	r.scenario.Ticks++
}

// advanceClock adds a step's ticks to the scenario, or reports at pos that they pass a limit.
func (r *stepReader) advanceClock(fewestTicks, mostTicks int64, pos source.Pos) {
	if r.clock.overLimit {
		return
	}
	fewestDts := fewestTicks
	mostDts := mostTicks
	if r.scenario.Ticks == 0 && r.scenario.Setup.Start == nil { // the first tick is at 0, so it takes no time
		fewestDts--
		mostDts--
	}
	dt := r.file.Dt
	ticksLeft := MaxAgentTicks/int64(len(r.file.Agents)) - r.scenario.Ticks
	dtsLeft := int64((math.MaxInt64 - r.clock.latest) / dt)
	switch {
	case mostTicks > ticksLeft:
		r.clock.overLimit = true
		r.errs.Addf(pos, "the scenario is too long: ticks times agents is over the limit of %d", MaxAgentTicks)
	case mostDts > dtsLeft:
		r.clock.overLimit = true
		r.errs.Addf(pos, "the clock would overflow here: a scenario can last at most 292 years")
	default:
		r.clock.earliest += time.Duration(fewestDts) * dt
		r.clock.latest += time.Duration(mostDts) * dt
		r.scenario.Ticks += mostTicks
	}
}

// positiveDuration reads a duration that must be more than zero. After a mistake it returns DefaultDt.
func (l *loader) positiveDuration(v *doc.Value) time.Duration {
	d, err := v.Duration()
	l.errs.Add(v.Pos, err)
	if err == nil && d == 0 {
		l.errs.Addf(v.Pos, "this must be longer than zero, got %s", v.Describe())
	}
	if d == 0 {
		return DefaultDt
	}
	return d
}
