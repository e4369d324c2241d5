// Package harness tests behaviour trees without the game or the robot.
//
// It ticks a tree on a fake clock, in a world that the test scripts, and checks what the tree does. No real time
// passes, so a run is quick and gives the same result every time.
//
// # Running scenario files
//
// A scenario file names a tree, says how its leaves answer, and lists scenarios. Each step of a scenario changes the
// world, ticks the tree and states what should be true. This is guard.scenario.yaml:
//
//	tree: guard.json
//	vars: {hp: 10}
//	leaves: {hurt: hp < 3, flee: running, patrol: running}
//	scenarios:
//	  - name: an injury ends the patrol
//	    steps:
//	      - expect: {running: [patrol]}
//	      - set: {hp: 2}
//	        expect: {running: [flee], halted: [patrol]}
//
// [Test] runs all such files in and below a folder, with a subtest for each file and each scenario:
//
//	func TestScenarios(t *testing.T) { harness.Test(t, "scenarios") }
//
// The names of the files end in .scenario.yaml, .scenario.yml or .scenario.json. The module's docs/scenarios.md
// describes the format.
//
// # Driving your own code
//
// With [Bind], the same files drive your context type, leaves and custom nodes. [Field] and [Computed] make parts of
// the context into variables of the file. A leaf runs its Go code unless the file gives it a script.
//
//	bound := harness.Bind(harness.Binding[*Guard]{
//		New:  NewGuard,
//		Tree: guardTree,
//		Vars: []harness.Var[*Guard]{
//			harness.Field("hp", func(g *Guard) *int { return &g.HP }),
//		},
//	})
//	harness.Test(t, "scenarios", bound)
//
// Put "go: true" in a file that needs the binding, so that the rehearse command skips it.
//
// # Testing without files
//
// A [Rig] is one agent on a fake clock. Change its context, tick it, and ask what happened:
//
//	guard := NewGuard()
//	rig := harness.NewRig(t, guardTree, guard)
//	rig.For(time.Second)
//	guard.HP = 2
//	rig.Tick()
//	if halted := rig.Halted(); !slices.Equal(halted, []string{"patrol"}) {
//		t.Errorf("halted %v, want the patrol\n%v", halted, rig)
//	}
//
// # Goldens
//
// A scenario with "golden: true" is also compared with its golden, a stored transcript of the whole run. Set
// REHEARSE_UPDATE=1, or pass [WithUpdate], to write goldens instead of comparing with them.
//
// # Searching for a failure
//
// An invariant is a rule that must be true at every tick. [Explore] tries the inputs that a file declares under
// "explore", and returns an [Exploration] with a [Finding] for each invariant: [Proved], [Violated] or [Unproven].
// [Finding.Save] writes a violation as a scenario file that replays it. A [Search] bounds the time and the memory.
//
// # Writing tools
//
// [Run] runs files as "rehearse test" does, and prints nothing. Its [Report] has a [Result] for each scenario, and a
// [Failure] in each result that failed. The option [WithCoverage] adds the [Coverage] of the trees.
//
// [Load] only reads. It returns each [File] with its scenarios, to be run one at a time with [Scenario.Run].
//
// Errors and warnings about the input are [Problems]. Each has a [Position], and a text that is safe to print.
//
// [github.com/rehearse/rehearse/harness/cli] is the whole command with your code bound, as a program or within a
// Go test: timelines, the HTML report, coverage gates, mutation and lint.
//
// # Other test libraries
//
// [github.com/rehearse/rehearse/harness/suite] makes Ginkgo specs of scenario files.
// [github.com/rehearse/rehearse/harness/match] has Gomega matchers for a Rig.
// [github.com/rehearse/rehearse/harness/prop] has property tests, on rapid.
package harness
