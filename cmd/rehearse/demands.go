package main

import (
	"fmt"
	"os"

	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/prose"
	"github.com/rehearse/rehearse/internal/report"
	"github.com/rehearse/rehearse/internal/source"
)

const strictUsage = "exit 1 if there is a warning"

// strictDemand returns what --strict has against a run.
func strictDemand(strict bool, warnings harness.Problems) []report.MissedDemand {
	if !strict || len(warnings) == 0 {
		return nil
	}
	message := "--strict allows no warning, and the run has " + prose.Count(len(warnings), "warning")
	return []report.MissedDemand{{Flag: "--strict", Message: message}}
}

// belowMinimum is the gate of a flag that sets the least percentage of something.
func belowMinimum(flag, what string, percent, minimum float64) []report.MissedDemand {
	if percent >= minimum {
		return nil
	}
	message := fmt.Sprintf("%s is %s, below the minimum of %g%%", what, report.Percent(percent), minimum)
	return []report.MissedDemand{{Flag: flag, Message: message}}
}

// annotate prints warnings and missed gates as annotations, if GitHub Actions runs the command.
func annotate(warnings harness.Problems, missed []report.MissedDemand) {
	if workspace, inActions := githubWorkspace(); inActions {
		printer(os.Stdout).AnnotateProblems("warning", warnings, workspace)
		printer(os.Stdout).AnnotateDemands(missed)
	}
}

func githubWorkspace() (workspace string, inActions bool) {
	return os.Getenv("GITHUB_WORKSPACE"), os.Getenv("GITHUB_ACTIONS") == "true"
}

// problemf makes a problem that is about no file.
func problemf(format string, args ...any) harness.Problem {
	message := fmt.Sprintf(format, args...)
	return harness.Problem{Message: message, Text: source.Safe(message)}
}
