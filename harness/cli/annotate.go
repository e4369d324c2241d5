package cli

import (
	"os"

	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/report"
)

// annotate prints warnings and missed demands as annotations, if GitHub Actions runs the command.
func (p *program) annotate(warnings harness.Problems, missed []report.MissedDemand) {
	if workspace, inActions := p.githubWorkspace(); inActions {
		printer(p.stdout).AnnotateProblems("warning", warnings, workspace)
		printer(p.stdout).AnnotateDemands(missed)
	}
}

func (p *program) githubWorkspace() (workspace string, inActions bool) {
	return os.Getenv("GITHUB_WORKSPACE"), p.ownsProcess && os.Getenv("GITHUB_ACTIONS") == "true"
}
