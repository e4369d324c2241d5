package replay

import (
	"fmt"
	"time"

	"github.com/rehearse/rehearse/internal/btlog"
)

// usualRates is those at which robots tick, in Hz, slowest first.
var usualRates = []float64{1, 2, 4, 5, 10, 20, 25, 30, 40, 50, 60, 100, 200, 250, 500}

// inferPeriod returns the time between ticks, and a sentence that says so.
func inferPeriod(records []btlog.Record) (time.Duration, string) {
	const fewestSteps, usualPeriod = 3, 10 * time.Millisecond
	steps := stepsBetweenBursts(records)
	period := markedPeriod(steps)
	if period == 0 && len(steps) >= fewestSteps {
		period = gridPeriod(steps)
	}
	if period == 0 {
		const text = "The log does not show how far apart its ticks were, so %v is assumed. --dt says otherwise."
		return usualPeriod, fmt.Sprintf(text, usualPeriod)
	}
	return period, fmt.Sprintf("The ticks are inferred to be %v apart. --dt says otherwise.", period)
}

// stepsBetweenBursts returns the times from the start of each burst of records to that of the next.
// It passes over resets and halts, as a timer can make those between ticks.
func stepsBetweenBursts(records []btlog.Record) (steps []time.Duration) {
	const longestInBurst = 1500 * time.Microsecond
	var start, last time.Duration
	for _, record := range records {
		if record.Status == btlog.Idle {
			continue
		}
		if record.Time-last > longestInBurst {
			steps = append(steps, record.Time-start)
			start = record.Time
		}
		last = record.Time
	}
	return steps
}

// markedPeriod is for a log in which most ticks left records. It returns 0 for any other.
// A loop that sleeps after each tick has a period that is not round.
func markedPeriod(steps []time.Duration) time.Duration {
	const fewestSteps, longest, tolerance, roundEnough = 20, 150 * time.Millisecond, 10, 500
	mean := meanStep(steps)
	near := 0
	for _, step := range steps {
		if (step - mean).Abs() <= mean/tolerance {
			near++
		}
	}
	if near < fewestSteps || 4*near < 3*len(steps) || mean > longest {
		return 0
	}
	for _, rate := range usualRates {
		if period := periodOf(rate); (mean - period).Abs() <= period/roundEnough {
			return period
		}
	}
	return mean
}

func periodOf(rate float64) time.Duration { return time.Duration(float64(time.Second) / rate) }

// gridPeriod returns the longest usual period of which nearly every step is a multiple, or 0.
func gridPeriod(steps []time.Duration) time.Duration {
	const jitter, partOfPeriod, percent = 2 * time.Millisecond, 12, 75
	// A few steps are often all multiples of a longer period than the robot's.
	const fewSteps, slowestOfFew = 20, 10
	for _, rate := range usualRates {
		if len(steps) < fewSteps && rate < slowestOfFew {
			continue
		}
		period := periodOf(rate)
		onGrid := 0
		for _, step := range steps {
			if (step-step.Round(period)).Abs() <= min(jitter, period/partOfPeriod) && step > period/2 {
				onGrid++
			}
		}
		if 100*onGrid >= percent*len(steps) {
			return period
		}
	}
	return 0
}
