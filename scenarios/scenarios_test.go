package scenarios_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/harness/suite"
)

func TestScenarios(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "scenarios")
}

// The files that need Go code are skipped here: the tests beside them bind it.
var _ = suite.Scenarios(".")

var _ = Describe("proofs", func() {
	// With Runs and no Budget, a slow machine reaches the same verdict.
	proof := suite.Demand{Proof: true, Search: harness.Search{Runs: 1}}
	suite.Invariants("guard/mended.scenario.yaml", proof)
	suite.Invariants("guard/three.scenario.yaml", proof)
	suite.Invariants("boss/boss.scenario.yaml", proof)
	suite.Invariants("squad/squad.scenario.yaml", proof)
	suite.Invariants("raid/raid.scenario.yaml", proof)
	suite.Invariants("dungeon/design.scenario.yaml", proof)
	suite.Invariants("robot/courier.scenario.yaml", proof)
})
