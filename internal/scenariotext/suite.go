package scenariotext

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/prose"
)

// Scenario is a name and some steps.
type Scenario struct {
	Name   string
	Leaves *doc.Value // its own scripts, or nil
	Steps  []Step
}

// Merge adds the entries of a key's map that the file lacks under that key.
func (f *File) Merge(key Key) {
	at := slices.IndexFunc(f.Keys, func(own Key) bool { return own.Name == key.Name })
	if at < 0 {
		f.Keys = append(f.Keys, key)
		return
	}
	merged := doc.NewMap()
	isKnown := map[string]bool{}
	for _, field := range slices.Concat(f.Keys[at].Value.Fields, key.Value.Fields) {
		if !isKnown[field.Key.Text] {
			isKnown[field.Key.Text] = true
			merged.Fields = append(merged.Fields, field)
		}
	}
	f.Keys[at].Value = merged
}

// Suite writes a file that has some scenarios in place of its own one.
func (f *File) Suite(scenarios ...Scenario) string {
	var out strings.Builder
	out.WriteString(comment(f.Header, ""))
	for _, key := range f.Keys {
		key.writeAnnotated(&out)
	}
	if len(scenarios) > 0 {
		out.WriteString("\nscenarios:")
	}
	for _, sc := range scenarios {
		out.WriteString("\n" + prose.Indent(sc.Text(), "  ") + "\n")
	}
	return out.String()
}

// Text writes the scenario as an item of a list. Each key of a step has a line of its own, or more if it is long.
func (sc Scenario) Text() string {
	var out strings.Builder
	fmt.Fprintf(&out, "- name: %s\n", doc.String(sc.Name).Flow())
	if sc.Leaves != nil {
		fmt.Fprintf(&out, "  leaves: %s\n", sc.Leaves.Flow())
	}
	out.WriteString("  steps:\n")
	for _, step := range sc.Steps {
		const margin = "      "
		var lines strings.Builder
		writeFields(&lines, step.value(), margin)
		out.WriteString("    - " + strings.TrimPrefix(lines.String(), margin))
	}
	return strings.TrimSuffix(out.String(), "\n")
}
