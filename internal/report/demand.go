package report

import "github.com/rehearse/rehearse/harness"

// MissedDemand is a demand of the command line that a run did not meet.
type MissedDemand struct {
	Flag    string `json:"flag"` // as in "--cover-min"
	Message string `json:"message"`
}

// Demands prints the gates that were missed.
func (p Printer) Demands(missed []MissedDemand) {
	for _, gate := range missed {
		p.printf("%s\n", p.paint(red, gate.Message))
	}
}

// AnnotateDemands prints missed gates as GitHub Actions commands.
func (p Printer) AnnotateDemands(missed []MissedDemand) {
	for _, gate := range missed {
		p.annotation("error", harness.Position{}, "", "rehearse "+gate.Flag, gate.Message)
	}
}

// Notes words all that a page should say above its runs.
func Notes(missed []MissedDemand, errors, warnings harness.Problems) []string {
	notes := []string{}
	for _, gate := range missed {
		notes = append(notes, gate.Message)
	}
	for _, problem := range errors {
		notes = append(notes, problem.Text)
	}
	for _, problem := range warnings {
		notes = append(notes, "warning: "+problem.Text)
	}
	return notes
}
