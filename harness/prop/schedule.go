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
	return Input[C]{rapid.Map(values, func(value T) Change[C] {
		if zero := *new(T); value == zero {
			value = zero // files have no negative zero
		}
		return Change[C]{name, native.Load(reflect.ValueOf(value)).Doc(), func(ctx C) { *address(ctx) = value }}
	})}
}

// Schedules generates ticks, jumps in time and resets. Each step may change several of the inputs.
func Schedules[C any](inputs ...Input[C]) *rapid.Generator[[]Step[C]] {
	changes := make([]*rapid.Generator[Change[C]], len(inputs))
	for i, input := range inputs {
		changes[i] = input.changes
	}
	const dt = scenario.DefaultDt
	gaps := rapid.SampledFrom([]time.Duration{dt, dt, dt, dt, dt, 0, dt / 2, time.Second, time.Minute})
	step := rapid.Custom(func(t *rapid.T) Step[C] {
		s := Step[C]{Now: gaps.Draw(t, "gap"), Reset: rapid.SampledFrom([]int{0, 1, 2, 3, 4, 5, 6}).Draw(t, "reset") == 6}
		if len(changes) > 0 {
			s.Changes = rapid.SliceOfN(rapid.OneOf(changes...), 0, len(changes)+1).Draw(t, "changes")
		}
		return s
	})
	// A list of lists is long on average, yet shrinks to one step.
	return rapid.Map(rapid.SliceOfN(rapid.SliceOfN(step, 1, 8), 1, 8), func(parts [][]Step[C]) (steps []Step[C]) {
		var now time.Duration
		ticked := false
		for _, part := range parts {
			for _, s := range part {
				if !s.Reset && ticked {
					now += s.Now
				}
				s.Now, ticked = now, ticked || !s.Reset
				steps = append(steps, s)
			}
		}
		return steps
	})
}

// writtenSteps gives a schedule as a scenario's steps.
func writtenSteps[C any](steps []Step[C]) (written []scenariotext.Step) {
	for _, s := range steps {
		written = append(written, scenariotext.Step{Set: s.lastChanges(), ResetAll: s.Reset, At: &s.Now})
	}
	return written
}

// lastChanges leaves out each change that a later one of the step undoes.
func (s Step[C]) lastChanges() (changes []scenariotext.Change) {
	for i, change := range s.Changes {
		if !slices.ContainsFunc(s.Changes[i+1:], func(later Change[C]) bool { return later.name == change.name }) {
			changes = append(changes, scenariotext.Change{Target: change.name, Value: change.value})
		}
	}
	return changes
}
