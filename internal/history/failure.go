package history

import (
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/source"
)

// Miss is one check that did not hold.
type Miss struct {
	At      string `json:"at"`
	Line    string `json:"line"` // as it is in the file
	Message string `json:"message"`
	Detail  string `json:"detail,omitempty"` // a diff or a stack
}

func missesOf(failure *run.Failure) (misses []Miss) {
	for _, miss := range failure.Misses {
		excerpt, _, _ := strings.Cut(miss.Pos.Excerpt(""), "\n")
		_, line, _ := strings.Cut(excerpt, "|")
		misses = append(misses, Miss{
			At:      miss.Pos.String(),
			Line:    source.Safe(strings.TrimSpace(line)),
			Message: source.Safe(miss.Message),
			Detail:  source.Safe(miss.Detail),
		})
	}
	return misses
}

// RuleOf returns the invariant of a name as the file writes it, without that name. It is "" if there is none.
func RuleOf(file *scenario.File, name string) string {
	at := slices.IndexFunc(file.Invariants, func(inv *scenario.Invariant) bool { return inv.Name == name })
	if at < 0 || file.Invariants[at].Doc == nil {
		return ""
	}
	var parts []string
	for _, field := range file.Invariants[at].Doc.Fields {
		if source.Fold(field.Key.Text) != "name" && field.Value.Kind == doc.Scalar {
			parts = append(parts, field.Key.Text+": "+field.Value.Text)
		}
	}
	return source.Safe(strings.Join(parts, ", "))
}
