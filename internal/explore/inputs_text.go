package explore

import (
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/prose"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// Inputs says what a search of the file may choose, which is all that a proof covers.
func Inputs(file *scenario.File) string {
	var parts, free, dts []string
	if len(file.Agents) > 1 {
		parts = append(parts, prose.Count(len(file.Agents), "agent"))
	}
	for _, vary := range file.Explore.Vary {
		name := vary.Var.Name
		if vary.Agent != scenario.Every {
			name = file.Agents[vary.Agent] + "." + name
		}
		parts = append(parts, name+" in "+vary.Text)
	}
	for key, isFree := range file.Explore.Free {
		if isFree {
			free = append(free, file.Setup.ScriptNames[key])
		}
	}
	if len(free) > 0 && len(free) == len(file.Setup.ScriptNames) {
		parts = append(parts, "any answer from every leaf")
	} else if len(free) > 0 {
		parts = append(parts, "any answer from "+strings.Join(free, ", "))
	}
	if len(file.Explore.Vary)+len(free) == 0 {
		parts = append(parts, "no variable varies and no leaf is free")
	}
	if slices.ContainsFunc(file.Tree.Nodes, func(n shape.Node) bool { return n.Kind == shape.Chance }) {
		parts = append(parts, "any roll of a chance")
	}
	for _, dt := range file.Explore.Dts {
		dts = append(dts, dt.String())
	}
	parts = append(parts, "steps of "+strings.Join(dts, " or "), map[bool]string{true: "resets at any time", false: "no resets"}[file.Explore.Reset])
	return source.Printable(strings.Join(parts, "; "))
}
