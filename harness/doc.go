// Package harness tests behaviour trees without the game or the robot.
//
// Scenario files drive a tree on a fake clock through a scripted world, and
// check what it does. [Test] runs a folder of them under go test:
//
//	func TestScenarios(t *testing.T) { harness.Test(t, "scenarios") }
//
// With [Bind], the same files drive your own context type, leaves and custom
// nodes. A [Rig] does without files. [Run] and [Load] give plain results, for
// tools of your own, and [Explore] searches for the shortest way to break an invariant.
//
// Set REHEARSE_UPDATE=1 to write goldens instead of comparing with them.
//
// Package suite makes Ginkgo specs of scenario files, package match has Gomega
// matchers for a Rig, and package prop has property tests.
package harness
