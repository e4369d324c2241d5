package report

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/source"
)

// jsonVersion is in every object that --json prints. Keys may be added under one version, but none changes.
const jsonVersion = 1

type testJSON struct {
	Version int `json:"version"`
	Passed  int `json:"passed"`
	Failed  int `json:"failed"`
	Skipped int `json:"skipped"`
	*harness.Report
	Missed []MissedDemand `json:"missed_gates,omitempty"`
}

// TestJSON writes a run as one object.
func TestJSON(out io.Writer, r *harness.Report, missed []MissedDemand) error {
	return writeJSON(out, testJSON{
		Version: jsonVersion,
		Passed:  r.Count(harness.Passed),
		Failed:  r.Count(harness.Failed),
		Skipped: r.Count(harness.Skipped),
		Report:  r,
		Missed:  missed,
	})
}

type explorationJSON struct {
	Version int `json:"version"`
	*harness.Exploration
	Missed []MissedDemand `json:"missed_gates,omitempty"`
}

// ExplorationJSON writes a search's result as one object.
func ExplorationJSON(out io.Writer, x *harness.Exploration, missed []MissedDemand) error {
	return writeJSON(out, explorationJSON{Version: jsonVersion, Exploration: x, Missed: missed})
}

func writeJSON[T any](out io.Writer, value T) error {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	_, err := io.WriteString(out, safeJSON(text.String()))
	return err
}

// safeJSON writes what a terminal or a CI runner would obey as \u escapes, which leave each value the same.
func safeJSON(text string) string {
	var out strings.Builder
	for _, r := range source.EscapeLogCommands(text, `\u005b`) {
		if source.IsControl(r) && r != '\n' {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
