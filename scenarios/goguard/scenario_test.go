package goguard

import (
	"testing"

	"github.com/rehearse/rehearse/harness"
)

// bound gives scenario files the guard's tree, and its fields as variables.
var bound = harness.Bind(harness.Binding[*Guard]{
	New:  New,
	Tree: Tree,
	Vars: []harness.Var[*Guard]{
		harness.Field("hp", func(g *Guard) *int { return &g.HP }),
		harness.Field("at", func(g *Guard) *int { return &g.At }),
		harness.Field("sees", func(g *Guard) *bool { return &g.Sees }),
		harness.Field("target", func(g *Guard) *int { return &g.Target }),
		harness.Field("nerve", func(g *Guard) *float64 { return &g.Nerve }),
		harness.Computed("moving", func(g *Guard) bool { return g.Moving }),
		harness.Computed("shouts", func(g *Guard) int { return g.Shouts }),
		harness.Computed("home", func(g *Guard) bool { return g.At == 0 }),
	},
})

func TestScenarios(t *testing.T) { harness.Test(t, ".", bound) }
