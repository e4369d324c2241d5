package report

import "github.com/rehearse/rehearse/harness"

// MissedDemand is a demand of the command line that a run did not meet.
type MissedDemand struct {
	Flag    string `json:"flag"` // as in "--cover-min"
	Message string `json:"message"`
}

// Demands prints the demands that were missed.
func (p Printer) Demands(missed []MissedDemand) {
	for _, demand := range missed {
		p.printf("%s\n", p.paint(red, demand.Message))
	}
}

// AnnotateDemands prints missed demands as GitHub Actions commands.
func (p Printer) AnnotateDemands(missed []MissedDemand) {
	for _, demand := range missed {
		p.annotation("error", harness.Position{}, "", "rehearse "+demand.Flag, demand.Message)
	}
}

// Notes lists all that a page should say above its runs.
func Notes(missed []MissedDemand, errors, warnings harness.Problems) []string {
	notes := []string{}
	for _, demand := range missed {
		notes = append(notes, demand.Message)
	}
	for _, problem := range errors {
		notes = append(notes, problem.Text)
	}
	for _, problem := range warnings {
		notes = append(notes, "warning: "+problem.Text)
	}
	return notes
}
