package cli

import (
	"fmt"

	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/prose"
	"github.com/rehearse/rehearse/internal/report"
)

const strictUsage = "exit 1 if there is a warning"

// strictDemand returns the demand of --strict if the run missed it, and otherwise nil.
func strictDemand(strict bool, warnings harness.Problems) []report.MissedDemand {
	if !strict || len(warnings) == 0 {
		return nil
	}
	message := "--strict allows no warning, and the run has " + prose.Count(len(warnings), "warning")
	return []report.MissedDemand{{Flag: "--strict", Message: message}}
}

// minimumDemand returns the demand of a flag such as --cover-min if the percentage is too low, and otherwise nil.
func minimumDemand(flag, what string, percent, minimum float64) []report.MissedDemand {
	if percent >= minimum {
		return nil
	}
	message := fmt.Sprintf("%s is %s, below the minimum of %g%%", what, prose.Percent(percent), minimum)
	return []report.MissedDemand{{Flag: flag, Message: message}}
}
