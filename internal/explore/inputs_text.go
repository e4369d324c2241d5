package explore

import (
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
		if vary.Agents != scenario.Every {
			name = file.NameOf(vary.Agents) + "." + name
		}
		clauses = append(clauses, name+" in "+vary.Text)
	}
	if calls := callsText(file); calls != "" {
		clauses = append(clauses, calls)
	}
	limited := file.Explore.Limited
	for _, leaf := range limited {
		clauses = append(clauses, strings.Join(leaf.Answers.Words(), " or ")+" from "+leaf.Name)
	}
	free := file.Explore.FreeNames
	switch {
	case len(free) > 0 && len(limited) == 0 && areAllFree(file):
		clauses = append(clauses, "any answer from every leaf")
	case len(free) > 0:
		clauses = append(clauses, "any answer from "+strings.Join(free, ", "))
	case len(file.Explore.Vary) == 0 && len(file.Explore.Do) == 0 && len(limited) == 0:
		clauses = append(clauses, "no variable varies and no leaf is free")
	}
	if hasNode(file, func(n *shape.Node) bool { return n.Kind == shape.Chance }) {
		clauses = append(clauses, "any roll of a chance")
	}
	if hasNode(file, (*shape.Node).Picks) {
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

func callsText(file *scenario.File) string {
	var calls []string
	for _, call := range file.Explore.Do {
		calls = append(calls, CallText(file, call))
	}
	if len(calls) == 0 {
		return ""
	}
	return "at most one call before each tick of " + strings.Join(calls, ", then ")
}

// CallText writes a call as a file does.
func CallText(file *scenario.File, call scenario.Call) string {
	if call.Agents == scenario.Every || len(file.Agents) == 1 {
		return call.Text
	}
	return file.NameOf(call.Agents) + "." + call.Text
}

func hasNode(file *scenario.File, test func(*shape.Node) bool) bool {
	const root = 0
	return file.AnyTree(func(tree *shape.Tree) bool { return tree.Contains(root, test) })
}

func areAllFree(file *scenario.File) bool {
	for _, role := range file.Roles {
		for node, index := range file.Setup.Roles[role.Number].ScriptOf {
			if index >= 0 && file.Explore.Free[role.Number][node] == 0 && !role.Tree.Nodes[node].Picks() {
				return false
			}
		}
	}
	return true
}
