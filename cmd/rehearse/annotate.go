package main

import (
	"os"

	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/report"
)

// annotate prints warnings and missed demands as annotations, if GitHub Actions runs the command.
func annotate(warnings harness.Problems, missed []report.MissedDemand) {
	if workspace, inActions := githubWorkspace(); inActions {
		printer(os.Stdout).AnnotateProblems("warning", warnings, workspace)
		printer(os.Stdout).AnnotateDemands(missed)
	}
}

func githubWorkspace() (workspace string, inActions bool) {
	return os.Getenv("GITHUB_WORKSPACE"), os.Getenv("GITHUB_ACTIONS") == "true"
}
