package match

import (
	"fmt"
	"slices"

	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/handle"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// checkKnown returns an error for the first word that is not among the known ones.
func checkKnown(noun string, words, known []string) error {
	for _, word := range words {
		if !slices.Contains(known, word) {
			return fmt.Errorf("the tree has no %s '%s'%s", noun, word, source.Suggest(word, known))
		}
	}
	return nil
}

func actionsOf(rig *harness.Rig) (names []string) {
	for _, node := range handle.Of(rig).Agent.Tree.Nodes {
		if node.Kind == shape.Action {
			names = append(names, node.ID)
		}
	}
	return names
}

func possibleEvents(rig *harness.Rig) (events []string) {
	for _, leaf := range handle.Of(rig).Agent.Role.Scripting.ScriptNames {
		events = append(events, leaf+" success", leaf+" failure", leaf+" running", leaf+" halted")
	}
	return events
}
