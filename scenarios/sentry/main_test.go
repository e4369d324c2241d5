package main

import (
	"testing"

	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/harness/cli"
)

var binding = harness.Binding[*sentry]{
	New:  func() *sentry { return &sentry{hp: 10} },
	Tree: tree,
	Vars: []harness.Var[*sentry]{
		harness.Field("hp", func(s *sentry) *int { return &s.hp }),
		harness.Field("moving", func(s *sentry) *bool { return &s.moving }),
	},
	VarsAreState: true, // The leaves keep nothing but these fields.
}

func TestScenarios(t *testing.T) { harness.Test(t, ".", harness.Bind(binding)) }

func TestSearch(t *testing.T) {
	cli.Test(t, []string{"explore", "sentry.scenario.yaml", "--require-proof"}, harness.Bind(binding))
}
