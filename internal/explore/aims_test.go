package explore_test

import "slices"

var nodeObservations = []string{
	"running('NODE')", "running('NODE')", "halted('NODE')", "called('NODE')",
	"status('NODE') == 'success'", "status('NODE') == 'failure'", "status('NODE') == 'running'",
}

// nativeAim is what the aims at the engine's trees start from.
func nativeAim() aim {
	return aim{
		nodes:  9,
		leaves: []string{"wait, ms: 200"},
		decorators: []string{
			"invert, child: %s", "succeed, child: %s", "repeat, times: 2, child: %s",
			"retry, times: forever, child: %s",
			"finally, cleanup: tidy, child: %s", "chance, p: 0.5, child: %s",
			"timeout, ms: 300, child: %s", "cooldown, ms: 200, child: %s",
		},
		composites: []string{
			"sequence, children: [%s]", "selector, children: [%s]", "randomSelector, children: [%s]",
			"reactiveSequence, children: [%s]", "reactiveSelector, children: [%s]",
			"reactiveSelector, haltFirst: true, children: [%s]",
			"parallel, children: [%s]", "parallel, succeed: 1, fail: 2, children: [%s]",
			"parallel, succeed: 2, fail: 2, children: [%s]",
		},
		conditions:   []string{`answers: "FACT"`, `answers: "FACT and FACT"`},
		actions:      []string{"answers: running", "takes: 200ms", `answers: "FACT"`, `succeed_when: "FACT"`},
		facts:        []string{"p", "not p", "q", "not q", "r"},
		observations: nodeObservations,
		vars:         "vars: {p: false, q: false, n: 0}\nshared: {r: true}",
		vary:         []string{"p: [false, true], q: [false, true], r: [false, true]"},
		dts:          []string{"100ms", "100ms", "[100ms, 250ms]"},
		freeOneIn:    6,
		resetOneIn:   5,
		sceneOneIn:   8,
	}
}

// xmlAim has every rule that keeps something in a local variable, and scripts of the tree's own.
func xmlAim() aim {
	a := nativeAim()
	a.isXML = true
	a.leaves = []string{
		`Sleep msec="200"`, `ScriptCondition code="p"`, `ScriptCondition code="q &amp;&amp; n != 1"`,
		`Script code="n = n == 1 ? 2 : 1"`, `AlwaysSuccess _skipIf="q"`,
	}
	a.decorators = []string{
		`Inverter`, `ForceSuccess _skipIf="p"`, `ForceFailure _while="q"`, `RunOnce`, `KeepRunningUntilFailure`,
		`Repeat num_cycles="2"`, `Repeat num_cycles="{n}"`, `RetryUntilSuccessful num_attempts="2"`,
		`Timeout msec="300"`, `Delay delay_msec="200"`, `RateController hz="4"`, `Precondition if="p" else="SKIPPED"`,
	}
	a.composites = []string{
		`Sequence`, `Fallback`, `SequenceWithMemory`, `AsyncFallback`, `ReactiveSequence`, `ReactiveFallback`,
		`Parallel success_count="2" failure_count="2"`, `Parallel success_count="-1"`, `ParallelAll`,
		`PipelineSequence`, `RoundRobin wrap_around="true"`, `RecoveryNode number_of_retries="2"`,
		`NonblockingSequence`, `WhileDoElse`, `TryCatch catch_on_halt="true"`,
	}
	a.vars = "vars: {p: false, q: false, n: 1}\nshared: {r: true}"
	return a
}

// atLazyInputs reads and writes inputs at every hook, and starts some outside their declared values.
func atLazyInputs(a aim) aim {
	a.nodes = 6
	a.vars = "vars: {p: false, q: false, n: 1, x: 5, echo: 0}\nshared: {r: true}"
	a.vary = []string{"p: [false, true], x: [0, 1]", "q: [true], x: [1, 5], r: [false, true]", "p: [true], q: [true]"}
	a.facts = []string{"p", "not p", "not q", "r", "x == 5", "x == 1", "x == 2", "echo == 1", "echo == 5"}
	a.effects = []string{"echo = x", "echo = p ? 1 : 0", "x = 2", "x = 1", "p = not p", "q = false", "r = any(p)"}
	a.actions = append(a.actions, `answers: running, on_halt: "EFFECT"`, `takes: 100ms, on_start: "EFFECT"`)
	a.conditions = append(a.conditions, `answers: "FACT", on_success: "EFFECT"`)
	a.worlds = []string{"", "", `"EFFECT"`}
	a.resetOneIn = 3
	return a
}

// atMerging has many ways through a tick, which differ in little.
func atMerging(a aim) aim {
	a.nodes = 12
	a.freeOneIn = 2
	a.sceneOneIn = 20
	a.effects = []string{"n = p ? 1 : 2", "n = 1"}
	a.actions = append(a.actions, `answers: running, on_halt: "EFFECT"`, "answers: [running, failure], cycle: true")
	a.conditions = append(a.conditions, `answers: "FACT", on_failure: "EFFECT"`)
	a.observations = append(slices.Clone(a.observations), "n == 2")
	return a
}

// atSkips has the XML rules that count skips, over children that are skipped or not with the same memory.
func atSkips() aim {
	a := atMerging(xmlAim())
	a.nodes = 8
	a.leaves = []string{`AlwaysSuccess _skipIf="p"`, `AlwaysFailure _skipIf="q"`}
	a.decorators = []string{`ForceSuccess _skipIf="p"`, `ForceFailure _skipIf="q"`, `Inverter _skipIf="r"`}
	return a
}

// atLooseTimers has timers that race each other, and halts whose order shows.
func atLooseTimers(a aim) aim {
	a.nodes = 8
	a.vary = []string{"p: [false, true]", "q: [false, true]", ""}
	a.effects = []string{"n = 1", "n = 2", "n = 3"}
	a.actions = []string{
		"takes: 200ms", "takes: 400ms, then: failure", `takes: "p ? 300 : 0"`, `takes: 300ms, on_success: "EFFECT"`,
		`answers: running, on_halt: "EFFECT"`, `answers: running, on_halt: "EFFECT"`,
	}
	a.observations = append(slices.Clone(a.observations), "n == 2", "n == 3", "running_for('NODE') > 200")
	if a.isXML {
		a.leaves = []string{`Sleep msec="200"`, `Sleep msec="350"`}
		a.decorators = []string{
			`Timeout msec="200"`, `Timeout msec="220"`, `Timeout msec="100"`, `Timeout msec="400"`,
			`Delay delay_msec="200"`, `RateController hz="4"`, `ForceSuccess`, `KeepRunningUntilFailure`,
		}
		a.composites = []string{`ParallelAll`, `ParallelAll`, `PipelineSequence`, `ReactiveFallback`, `Sequence`}
		return a
	}
	a.leaves = []string{"wait, ms: 200", "wait, ms: 350"}
	a.decorators = []string{
		"timeout, ms: 200, child: %s", "timeout, ms: 400, child: %s", "cooldown, ms: 300, child: %s",
		"cooldown, ms: 500, from: start, child: %s", "cooldown, ms: 200, from: success, child: %s",
		"repeat, times: forever, child: %s", "succeed, child: %s",
	}
	return a
}

// atLooseInputs has each input read by several leaves, and by no invariant.
func atLooseInputs(a aim) aim {
	a.nodes = 12
	a.vary = []string{"p: [false, true], q: [false, true], r: [false, true]", "p: [true], q: [false, true], r: [false]"}
	a.conditions = []string{
		"answers: p", "answers: not p", "answers: q", "answers: not q", "answers: r", "answers: not r",
	}
	a.actions = append(slices.Clone(a.conditions),
		"answers: running", "succeed_when: p", "answers: running, on_start: q = true")
	a.facts = []string{"running('NODE')"}
	return a
}

// atCone has chains of effects, some of which lead nowhere and some of which can fail.
func atCone() aim {
	a := nativeAim()
	a.nodes = 6
	a.vars = "vars: {p: false, q: false, u: 0, v: 0, w: 0, total: 0}\nshared: {r: true}"
	a.vary = []string{"p: [false, true]", "p: [false, true], q: [false, true]"}
	a.facts = []string{"p", "not q", "u == 1", "u == 2"}
	a.effects = []string{
		"u = v", "v = w", "w = (w + 1) % 3", "w = p ? 2 : w", "v = q ? 1 : 2", "total += 1", "total += w",
		"total = 1 / (w - 2)", "total = v == 2 ? 1 / 0 : 0",
	}
	a.conditions = []string{`answers: "FACT"`, `answers: success, on_success: ["EFFECT", "EFFECT"]`}
	a.actions = []string{`takes: 100ms, on_start: "EFFECT", on_halt: "EFFECT"`, `answers: success, on_tick: "EFFECT"`}
	a.worlds = []string{"", `"EFFECT"`}
	return a
}

// atStillBranches has many branches with one answer, which may share lists, variables or halts with the rest.
func atStillBranches() aim {
	a := nativeAim()
	a.nodes = 11
	a.sceneOneIn = 20
	a.decorators = []string{
		"succeed, child: %s", "repeat, times: forever, child: {type: succeed, child: %s}",
		"invert, child: {type: succeed, child: %s}", "timeout, ms: 200, child: %s", "cooldown, ms: 200, child: %s",
	}
	a.effects = []string{"n = 1", "n = 2", "q = not q"}
	a.worlds = []string{"", "", `"q = running('NODE')"`}
	a.vary = []string{"p: [false, true]"}
	a.facts = []string{"p", "not p", "p", "q", "n == 1"}
	a.conditions = []string{
		`answers: "FACT"`, `answers: "FACT"`, "answers: [success, failure], cycle: true", `answers: "1 / (n - 2) < 0"`,
	}
	a.actions = []string{"answers: running", "takes: 200ms", `answers: "FACT"`, `answers: "FACT", on_success: "EFFECT"`}
	return a
}

// atCaps has counters that are compared with constants in every way, and some that are used in other ways.
func atCaps() aim {
	a := nativeAim()
	a.nodes = 5
	a.vars = "vars: {p: false, up: 0, down: 0, both: 0, copy: 0}"
	a.vary = []string{"p: [false, true]"}
	a.facts = []string{
		"p", "p", "up > 2", "up == 3", "2.5 <= up", "up in [1, 4]", "up in 2..3", "down < -2", "down != -1",
		"both == 2", "both > 0", "now > 200", "now == 300", "copy == 4",
	}
	a.effects = []string{
		"up += 1", "up = up + 2", "up += 0.5", "up = 0", "down -= 1", "down += -2", "both += 2", "both = both - 1",
		"copy = min(up - 1, 4)",
	}
	a.conditions = []string{`answers: "FACT"`, `answers: "FACT", on_success: "EFFECT"`}
	a.actions = []string{
		`answers: running, on_tick: "EFFECT"`, `takes: 100ms, on_success: "EFFECT"`, `succeed_when: "FACT"`,
	}
	a.worlds = []string{"", `"EFFECT"`, `"EFFECT", "EFFECT"`, "up += dt / 100"}
	a.observations = []string{
		"starts('NODE') == 2", "starts('NODE') > 3", "starts('NODE') % 4 == 3", "running('NODE')",
		"running_for('NODE') == 300", "running_for('NODE') > 200", "running_for('NODE') in 150..400",
	}
	return a
}
