package explore_test

import (
	"fmt"
	"strings"
)

// largeWorld is a world of the size that users have. docs/performance.md has a row for each.
type largeWorld struct {
	name     string
	text     string
	xml      string // its tree, if that is in tree.xml
	verdicts []string
}

func largeWorlds() []largeWorld {
	return []largeWorld{
		{name: "boss", text: bossWorld(), verdicts: []string{"proved", "proved"}},
		{name: "potion", text: potionWorld(), verdicts: []string{"violated in 1206"}},
		{name: "chord", text: chordWorld(), verdicts: []string{"violated in 1"}},
		{name: "checklist", text: checklistWorld(), verdicts: []string{"proved"}},
		{name: "chimes", text: chimesWorld(), verdicts: []string{"violated in 33263"}},
		{name: "grid", text: gridWorld, verdicts: []string{"proved"}},
		{name: "tug", text: tugWorld, xml: tugTree, verdicts: []string{"proved"}},
	}
}

// each joins a text for each number below a count. The text has the number as %[1]d.
func each(count int, text, separator string) string {
	var parts []string
	for i := range count {
		parts = append(parts, fmt.Sprintf(text, i))
	}
	return strings.Join(parts, separator)
}

// switches declares some bools, named s0 and on, as inputs beside some others.
func switches(count int, otherVars, otherInputs string) string {
	vars := each(count, "s%[1]d: false", ", ")
	inputs := each(count, "s%[1]d: [false, true]", ", ")
	return fmt.Sprintf("vars: {%s, %s}\nexplore: {vary: {%s, %s}}\n", vars, otherVars, inputs, otherInputs)
}

// attacks writes branches that each have two of the switches as guards, and a cooldown.
func attacks(count, switchCount int) (branches, scripts string) {
	for i := range count {
		branches += fmt.Sprintf(`
    - type: reactiveSequence
      children:
        - {type: condition, name: on %[2]d}
        - {type: condition, name: off %[3]d}
        - type: cooldown
          ms: %[4]d
          child: {type: sequence, children: [{type: action, name: wind up %[1]d}, {type: action, name: strike %[1]d}]}`,
			i, i%switchCount, (i*7+3)%switchCount, 2000+500*i)
		scripts += fmt.Sprintf(", on %[1]d: s%[1]d", i%switchCount)
		scripts += fmt.Sprintf(", off %[1]d: not s%[1]d", (i*7+3)%switchCount)
	}
	return branches, scripts
}

// bossWorld has 250 nodes, 37 inputs and 35 cooldowns, at 60 Hz.
func bossWorld() string {
	branches, scripts := attacks(35, 36)
	return `
tree:
  type: reactiveSelector
  children:
    - {type: reactiveSequence, children: [{type: condition, name: stunned}, {type: action, name: reel}]}` + branches + `
    - {type: action, name: roam}
dt: 16ms
default_leaf: {takes: 400ms}
leaves: {stunned: stunned, reel: running, roam: running` + scripts + `}
invariants:
  - {name: a stun stops it, always: 'implies(stunned, running("reel"))'}
  - {name: one attack at a time, never: running("strike 3") and running("wind up 30")}
` + switches(36, "stunned: false", "stunned: [false, true]")
}

// potionWorld loses a potion if a drink is cut short in one tick, after 6.4 s. It takes three such to run out.
func potionWorld() string {
	branches, scripts := attacks(4, 4)
	return `
tree:
  type: reactiveSelector
  children:
    - type: reactiveSequence
      name: drink
      children:
        - {type: condition, name: thirsty}
        - type: sequence
          children:
            - {type: wait, ms: 6400}
            - {type: action, name: uncork}
            - {type: wait, ms: 16}
            - {type: finally, cleanup: refill, child: {type: action, name: gulp}}` + branches + `
dt: 16ms
default_leaf: {takes: 400ms}
leaves:
  {thirsty: thirsty, uncork: {answers: potions > 0, on_success: potions -= 1},
   refill: {answers: success, on_start: potions += 1}` + scripts + `}
invariants: [{name: a potion is left, never: potions == 0 and not running("drink")}]
` + switches(4, "thirsty: false, potions: 3", "thirsty: [false, true]")
}

// chordWorld has a branch that one combination of 40 inputs opens.
func chordWorld() string {
	return `
tree: {type: sequence, children: [{type: condition, name: chord}, {type: action, name: cheat}]}
leaves: {cheat: running, chord: ` + each(40, "s%[1]d == (%[1]d %% 3 == 0)", " and ") + `}
invariants: [{name: no cheat, never: running("cheat")}]
` + switches(40, "", "")
}

// checklistWorld has 3^60 ways through one tick.
func checklistWorld() string {
	const item = "{type: selector, children: [{type: condition, name: ok %[1]d}, {type: action, name: mend %[1]d}]}"
	return `
tree: {type: sequence, children: [` + each(60, item, ", ") + `]}
invariants: [{name: no needless mending, never: status("ok 59") == "success" and called("mend 59")}]
explore: {free: all}
`
}

// chimesWorld has three periods that first meet after nine minutes, beside a branch that does not matter.
func chimesWorld() string {
	branches, scripts := attacks(6, 6)
	chime := func(name string, ticks int) string {
		const text = "\n  - {type: repeat, times: forever, child: {type: wait, name: %s, ms: %d}}"
		return fmt.Sprintf(text, name, 16*(ticks-1))
	}
	return `
tree:
  type: parallel
  children:` + chime("low", 29) + chime("mid", 31) + chime("high", 37) + `
  - type: reactiveSelector
    children:` + strings.ReplaceAll(branches, "{type: action, name: strike", "{type: action, name: hold") + `
    - {type: action, name: roam}
dt: 16ms
default_leaf: running
leaves: {roam: running` + scripts + `}
invariants:
  - {name: no chord, never: status("low") == "success" and status("mid") == "success" and status("high") == "success"}
` + switches(6, "", "")
}

// gridWorld walks to any goal on a grid of 20 by 20.
const gridWorld = `
tree: {type: selector, children: [{type: action, name: arrive}, {type: action, name: step}]}
vars: {x: 0, y: 0, goal_x: 0, goal_y: 0, next_x: 0, next_y: 0}
leaves:
  arrive: {answers: x == goal_x and y == goal_y, on_success: [goal_x = next_x, goal_y = next_y]}
  step:
    answers: success
    on_tick: ["x += max(-1, min(1, goal_x - x))", "y += max(-1, min(1, goal_y - y))"]
invariants: [{name: stays on the grid, always: x in 0..19 and y in 0..19}]
explore: {vary: {next_x: {min: 0, max: 19}, next_y: {min: 0, max: 19}}}
`

// tugTree retries at three levels, all within one tick.
const tugTree = `<root BTCPP_format="4"><BehaviorTree ID="Tug">
<RecoveryNode number_of_retries="5">
  <PipelineSequence>
    <ReadChart/><ReadTide/><ReadWind/>
    <RateController hz="0.5">
      <RecoveryNode number_of_retries="2"><PlotCourse/><Sequence><AskPilot/><MarkChart/></Sequence></RecoveryNode>
    </RateController>
    <RecoveryNode number_of_retries="2">
      <Tow/><RetryUntilSuccessful num_attempts="3"><Rehitch/></RetryUntilSuccessful>
    </RecoveryNode>
  </PipelineSequence>
  <RoundRobin wrap_around="true"><Signal/><Timeout msec="5000"><Anchor/></Timeout><GoAstern/></RoundRobin>
</RecoveryNode>
</BehaviorTree></root>`

const tugWorld = `
tree: tree.xml
btcpp: {version: 4}
invariants: [{name: no towing at anchor, never: running("Tow") and running("Anchor")}]
explore: {free: all}
`
