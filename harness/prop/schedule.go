package prop

import (
	"reflect"
	"slices"
	"time"

	"pgregory.net/rapid"

	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/native"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/scenariotext"
)

// Step is one step of a schedule: some changes, and then a reset or a tick.
type Step[C any] struct {
	Changes []Change[C]
	Reset   bool
	Now     time.Duration // the tick's time; it never goes backwards
}

// Change is one value of an [Input].
type Change[C any] struct {
	name  string
	value *doc.Value
	apply func(C)
}

// Apply makes the change.
func (c Change[C]) Apply(ctx C) { c.apply(ctx) }

// GoString is what rapid logs.
func (c Change[C]) GoString() string { return c.name + " = " + c.value.Flow() }

// Input is a field of a context that may change between ticks. Make one with [Vary].
type Input[C any] struct{ changes *rapid.Generator[Change[C]] }

// Vary draws a field from some values. Give it the name that its
// [harness.Field] has, and a failure's scenario file can be run as it is.
func Vary[C any, T harness.Scalar](name string, values *rapid.Generator[T], address func(C) *T) Input[C] {
	changes := rapid.Map(values, func(value T) Change[C] {
		var zero T
		if value == zero {
			value = zero // this turns a negative zero, which files cannot write, into zero
		}
		return Change[C]{
			name:  name,
			value: native.Load(reflect.ValueOf(value)).Doc(),
			apply: func(ctx C) { *address(ctx) = value },
		}
	})
	return Input[C]{changes: changes}
}

// Schedules generates ticks, jumps in time and resets. Each step may change several of the inputs.
func Schedules[C any](inputs ...Input[C]) *rapid.Generator[[]Step[C]] {
	changes := make([]*rapid.Generator[Change[C]], len(inputs))
	for i, input := range inputs {
		changes[i] = input.changes
	}
	const dt = scenario.DefaultDt
	gaps := rapid.SampledFrom([]time.Duration{dt, dt, dt, dt, dt, 0, dt / 2, time.Second, time.Minute})
	// One step in seven is a reset. It is the last face, as rapid shrinks towards the first.
	die := rapid.SampledFrom([]int{0, 1, 2, 3, 4, 5, 6})
	const resetFace = 6
	step := rapid.Custom(func(t *rapid.T) Step[C] {
		var s Step[C]
		s.Now = gaps.Draw(t, "gap")
		s.Reset = die.Draw(t, "reset") == resetFace
		if len(changes) > 0 {
			s.Changes = rapid.SliceOfN(rapid.OneOf(changes...), 0, len(changes)+1).Draw(t, "changes")
		}
		return s
	})
	// A list of lists is long on average, yet shrinks to one step.
	parts := rapid.SliceOfN(rapid.SliceOfN(step, 1, 8), 1, 8)
	return rapid.Map(parts, func(parts [][]Step[C]) []Step[C] {
		steps := slices.Concat(parts...)
		gapsToTimes(steps)
		return steps
	})
}

// gapsToTimes changes each step's Now from the gap before it to its time.
// The first tick is at 0, and a reset takes no time.
func gapsToTimes[C any](steps []Step[C]) {
	var now time.Duration
	ticked := false
	for i := range steps {
		s := &steps[i]
		if !s.Reset {
			if ticked {
				now += s.Now
			}
			ticked = true
		}
		s.Now = now
	}
}

// writtenSteps gives a schedule as a scenario's steps.
func writtenSteps[C any](steps []Step[C]) []scenariotext.Step {
	var written []scenariotext.Step
	for _, s := range steps {
		written = append(written, scenariotext.Step{Set: s.lastChanges(), ResetAll: s.Reset, At: &s.Now})
	}
	return written
}

// lastChanges returns the step's changes, without those that a later one overwrites.
func (s Step[C]) lastChanges() []scenariotext.Change {
	var changes []scenariotext.Change
	for i, change := range s.Changes {
		overwrites := func(later Change[C]) bool { return later.name == change.name }
		if !slices.ContainsFunc(s.Changes[i+1:], overwrites) {
			changes = append(changes, scenariotext.Change{Target: change.name, Value: change.value})
		}
	}
	return changes
}
