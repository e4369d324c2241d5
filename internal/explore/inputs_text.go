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
	var clauses []string
	if len(file.Agents) > 1 {
		clauses = append(clauses, prose.Count(len(file.Agents), "agent"))
	}
	for _, vary := range file.Explore.Vary {
		name := vary.Var.Name
		if vary.Agent != scenario.Every {
			name = file.Agents[vary.Agent] + "." + name
		}
		clauses = append(clauses, name+" in "+vary.Text)
	}
	free := file.Explore.FreeNames
	switch {
	case len(free) > 0 && areAllFree(file):
		clauses = append(clauses, "any answer from every leaf")
	case len(free) > 0:
		clauses = append(clauses, "any answer from "+strings.Join(free, ", "))
	case len(file.Explore.Vary) == 0:
		clauses = append(clauses, "no variable varies and no leaf is free")
	}
	if slices.ContainsFunc(file.Tree.Nodes, func(n shape.Node) bool { return n.Kind == shape.Chance }) {
		clauses = append(clauses, "any roll of a chance")
	}
	if slices.ContainsFunc(file.Tree.Nodes, func(n shape.Node) bool { return n.Picks() }) {
		clauses = append(clauses, "any pick of a child")
	}
	var dts []string
	for _, dt := range file.Explore.Dts {
		dts = append(dts, dt.String())
	}
	clauses = append(clauses, "steps of "+strings.Join(dts, " or "))
	if file.Explore.Reset {
		clauses = append(clauses, "resets at any time")
	} else {
		clauses = append(clauses, "no resets")
	}
	return source.Printable(strings.Join(clauses, "; "))
}

func areAllFree(file *scenario.File) bool {
	for node, index := range file.Setup.ScriptOf {
		if index >= 0 && !file.Explore.Free[node] && !file.Tree.Nodes[node].Picks() {
			return false
		}
	}
	return true
}
