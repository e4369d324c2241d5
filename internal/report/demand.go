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
