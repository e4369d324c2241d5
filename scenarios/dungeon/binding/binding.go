// Package binding lets scenario files drive the dungeon's code. It is apart so that the game ships without the harness.
package binding

import (
	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/scenarios/dungeon"
)

// Grunts gives scenario files the game's registry, and a grunt's fields as variables.
var Grunts = harness.Bind(harness.Binding[*dungeon.Grunt]{
	New:      dungeon.NewGrunt,
	Registry: dungeon.Registry,
	Vars: []harness.Var[*dungeon.Grunt]{
		harness.Field("hp", func(g *dungeon.Grunt) *int { return &g.HP }),
		harness.Field("stunned", func(g *dungeon.Grunt) *bool { return &g.Stunned }),
		harness.Field("sees", func(g *dungeon.Grunt) *bool { return &g.SeesHero }),
		harness.Field("dealt", func(g *dungeon.Grunt) *int { return &g.Dealt }),
		harness.Computed("clip", func(g *dungeon.Grunt) string { return g.Clip }),
	},
})
