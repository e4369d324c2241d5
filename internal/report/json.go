package report

import (
	"encoding/json"
	"io"

	"github.com/rehearse/rehearse/harness"
)

// jsonVersion is in every object that --json prints. Keys may be added under one version, but none changes.
const jsonVersion = 1

// TestJSON writes a run as one object.
func TestJSON(out io.Writer, r *harness.Report) error {
	return writeJSON(out, struct {
		Version int `json:"version"`
		Passed  int `json:"passed"`
		Failed  int `json:"failed"`
		Skipped int `json:"skipped"`
		*harness.Report
	}{jsonVersion, r.Count(harness.Passed), r.Count(harness.Failed), r.Count(harness.Skipped), r})
}

func writeJSON[T any](out io.Writer, value T) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
