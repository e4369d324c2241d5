package main

import (
	"fmt"
	"os"

	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/report"
	"github.com/rehearse/rehearse/internal/source"
)

const strictUsage = "exit 1 if there is a warning"

// strictGate returns what --strict has against a run.
func strictGate(strict bool, warnings harness.Problems) []report.MissedGate {
	if !strict || len(warnings) == 0 {
		return nil
	}
	message := "--strict allows no warning, and the run has " + source.Count(len(warnings), "warning")
	return []report.MissedGate{{Flag: "--strict", Message: message}}
}

// belowMinimum is the gate of a flag that sets the least percentage of something.
func belowMinimum(flag, what string, percent, minimum float64) []report.MissedGate {
	if percent >= minimum {
		return nil
	}
	message := fmt.Sprintf("%s is %s, below the minimum of %g%%", what, report.Percent(percent), minimum)
	return []report.MissedGate{{Flag: flag, Message: message}}
}

// annotate prints warnings and missed gates as annotations, if GitHub Actions runs the command.
func annotate(warnings harness.Problems, missed []report.MissedGate) {
	if workspace, inActions := githubWorkspace(); inActions {
		printer(os.Stdout).AnnotateProblems("warning", warnings, workspace)
		printer(os.Stdout).AnnotateGates(missed)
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
