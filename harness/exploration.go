package harness

import (
	"github.com/rehearse/rehearse/internal/cannotfail"
	"github.com/rehearse/rehearse/internal/explore"
	"github.com/rehearse/rehearse/internal/handle"
	"github.com/rehearse/rehearse/internal/lintrule"
	"github.com/rehearse/rehearse/internal/scenario"
)

// Exploration is what a search found.
type Exploration struct {
	Path string `json:"path"`
	// Inputs says what the search was allowed to choose. A proof covers no more.
	Inputs     string     `json:"inputs"`
	Invariants []*Finding `json:"invariants"`
	Effort
	// Complete says that the search left nothing open, and showed that every tick can be run.
	Complete bool `json:"complete"`
	// Faults is what is wrong with a tree that has no invariants to check: nodes
	// that can never run, and a way to run for ever with no action or timer under way.
	Faults   Problems `json:"faults"`
	Warnings Problems `json:"warnings"`
	// Advice is set if there are no invariants, and the search is not Complete.
	Advice *Advice `json:"advice,omitempty"`
	// Unsettled says what a Complete search left open that could only have been a warning.
	Unsettled string `json:"unsettled,omitempty"`

	searchedHandle
}

// searchedHandle gives the command what the viewer shows of a search.
type searchedHandle = handle.Handle[*searched]

type searched struct {
	File   *scenario.File
	Faults []explore.Fault // one for each of the exploration's
}

func explorationOf(file *scenario.File, result *explore.Result) *Exploration {
	x := &Exploration{
		searchedHandle: handle.New(&searched{File: file}),
		Path:           file.Path,
		Inputs:         explore.Inputs(file),
		Invariants:     []*Finding{},
		Effort:         Effort(result.Stats),
		Complete:       result.Complete && len(result.Unsettled) == 0,
		Faults:         Problems{},
		Warnings:       Problems{},
		Advice:         adviceOf(result.Advice),
	}
	x.Warnings = append(x.Warnings, asWarnings(file, lintrule.Assumption, file.Warnings...)...)
	caveats := append(file.ReleaseWarning(file.Roles[0].Release.Taken), file.FreshWarning()...)
	x.Warnings = append(x.Warnings, asWarnings(file, lintrule.Assumption, caveats...)...)
	x.Warnings = append(x.Warnings, asWarnings(file, lintrule.ChecksNothing, cannotfail.InSearch(file)...)...)
	for _, found := range result.Findings {
		x.Invariants = append(x.Invariants, findingOf(file, found))
		x.warnOfUntestedDeadline(file, found)
	}
	treeReport{Exploration: x, file: file, silencer: file.Silencer()}.add(result)
	return x
}

// warnOfUntestedDeadline warns of an invariant that is unbroken only because no run put its deadline to the test.
func (x *Exploration) warnOfUntestedDeadline(file *scenario.File, found *explore.Finding) {
	if found.Violated {
		return
	}
	where := ""
	if !found.DeadlineIsFinal {
		where = " as far as the search got"
	}
	if warning := cannotfail.Deadline(found.Invariant, found.Deadline, where); warning != nil {
		x.Warnings = append(x.Warnings, asWarnings(file, lintrule.ChecksNothing, warning)...)
	}
}
