package btcpp

import (
	"github.com/rehearse/rehearse/internal/btcpp/blackboard"
	"github.com/rehearse/rehearse/internal/shape"
)

// BoardsOf returns a machine's blackboard, or nil.
func BoardsOf(m shape.Machine) *blackboard.Boards { return m.(*machine).boards }

// TypesOf lists the IDs in the catalog that some options choose.
func TypesOf(options Options) []string {
	return catalogs[newDialect(options.Version, options.Nav2)].names()
}

// MaySkip reports whether the analysis knows that a node, or one below it, can be the source of a skip.
func MaySkip(tree *shape.Tree, node int) bool { return tree.Program.(*program).nodes[node].hasSkips }

// VariableValue is what a scenario sees of an entry's value.
var VariableValue = variableValue
