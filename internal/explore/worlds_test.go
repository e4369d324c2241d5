package explore_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/harness/prop"
)

// author writes a small world as a scenario file. Rapid favours its first options,
// so all but the tree comes from a generator that it seeds.
type author struct {
	*rand.Rand
	conditions, actions, cleanups, paths []string
	agents                               int
	endless, faulty                      bool // it may read the clock and count; it may divide by zero
	targets                              []string
	// echoHook is where scripts copy an input to the variable echo, which shows what the input was at that moment.
	echoHook string
}

var smallTrees = prop.Trees(prop.Grammar{}).Filter(func(s *engine.Spec) bool {
	a := new(author)
	a.learn(s, "$")
	return len(a.paths) <= 14 && len(a.actions) > 0
})

// drawWorld returns a file's tree, and the rest of it.
func drawWorld(t *rapid.T) (tree, rest string) {
	spec := smallTrees.Draw(t, "tree")
	text, err := json.Marshal(spec)
	if err != nil {
		t.Fatal(err)
	}
	a := &author{Rand: rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "world"), uint64(len(text))))}
	a.learn(spec, "$")
	a.agents, a.endless, a.faulty = 1+a.IntN(2), a.oneIn(4), a.oneIn(5)
	if a.targets = []string{"x", "x", "b", "m"}; a.oneIn(3) {
		a.targets = append(a.targets, "s", "s")
	}
	a.echoHook = a.of("", "on_halt", "on_halt", "on_tick", "on_success")
	rest = a.file()
	if a.oneIn(3) {
		const choices = "types: {utility: choice}\ndefault_leaf: success\n"
		return strings.ReplaceAll(string(text), `"type":"selector"`, `"type":"utility"`), rest + choices
	}
	return string(text), rest
}

func (a *author) learn(s *engine.Spec, path string) {
	a.paths = append(a.paths, path)
	switch s.Type {
	case "condition":
		a.conditions = append(a.conditions, s.Name)
	case "action":
		a.actions = append(a.actions, s.Name)
	case "finally":
		a.cleanups = append(a.cleanups, s.Cleanup)
	}
	if s.Child != nil {
		a.learn(s.Child, path+".child")
	}
	for i, child := range s.Children {
		a.learn(child, fmt.Sprintf("%s.children[%d]", path, i))
	}
}

func (a *author) oneIn(n int) bool            { return a.IntN(n) == 0 }
func (a *author) of(options ...string) string { return options[a.IntN(len(options))] }

// some keeps each option with odds of one in n.
func (a *author) some(n int, options ...string) string {
	return strings.Join(slices.DeleteFunc(options, func(string) bool { return !a.oneIn(n) }), ", ")
}

func (a *author) file() string {
	var out strings.Builder
	fmt.Fprintf(&out, "agents: %s\nseed: %d\n", [...]string{"", "[ada]", "[ada, bo]"}[a.agents], a.IntN(9))
	fmt.Fprintf(&out, "vars: {x: %s, b: %s, m: idle, echo: 9}\nshared: {s: %s}\nleaves:\n",
		a.of("0", "1", "2", "5"), a.of("false", "true"), a.of("0", "1", "3"))
	leaves := slices.Compact(slices.Sorted(slices.Values(slices.Concat(a.conditions, a.actions, a.cleanups))))
	for _, name := range leaves {
		fmt.Fprintf(&out, "  %s: {%s}\n", name, a.script(name[0] == 'a'))
	}
	out.WriteString("invariants:\n")
	for i := range 1 + a.IntN(4) {
		fmt.Fprintf(&out, "  - {name: rule %d, %s}\n", i, a.invariant())
	}
	for value := range 5 {
		if a.echoHook != "" {
			fmt.Fprintf(&out, "  - {name: echo %d, never: echo == %[1]d}\n", value)
		}
		if slices.Contains(a.targets, "s") {
			fmt.Fprintf(&out, "  - {name: s %d, never: s == %[1]d}\n", value)
		}
	}
	vary := a.some(5,
		a.of("b: [false, true]", "b: [true]"),
		a.of("s: [0, 2]", "s: [1]"),
		a.of("m: [idle, alert]", "ada.b: [false]"))
	own := a.lastAgent() + ".x: [0, 3]"
	varyX := a.of("", "", "x: [0, 1]", "x: {min: 1, max: 3}", "x: [2]", own, own, "x: [1], "+own)
	vary = strings.Trim(varyX+", "+vary, ", ")
	fmt.Fprintf(&out, "explore: {vary: {%s}, free: [%s], dt: %s, reset: %t}\n",
		vary, a.some(5, leaves...), a.of("100ms", "100ms", "250ms", "[100ms, 1s]", "[50ms, 150ms]"),
		a.oneIn(5) || a.echoHook == "on_halt")
	return out.String()
}

func (a *author) lastAgent() string { return [...]string{"", "ada", "bo"}[a.agents] }

func (a *author) script(action bool) string {
	forms := []string{
		fmt.Sprintf("answers: %q", a.fact()), fmt.Sprintf("answers: %q", a.fact()+a.of(" and ", " or ")+a.fact()),
		"answers: [success, failure, success], cycle: " + a.of("true", "false"), "answers: success",
	}
	if action {
		forms = append(forms, "answers: running", "answers: running",
			"answers: [running, running, failure], cycle: "+a.of("true", "false"),
			"takes: 200ms", "takes: 100ms, then: [failure, success]",
			fmt.Sprintf("succeed_when: %q, fail_when: %q", a.fact(), a.fact()))
	}
	script := []string{a.of(forms...)}
	for _, hook := range []string{"on_start", "on_tick", "on_success", "on_failure", "on_halt"} {
		if hook == a.echoHook && !a.oneIn(3) {
			script = append(script, hook+": echo = "+a.of("x", "x", "x", "s"))
		} else if a.oneIn(5) || hook == "on_halt" && a.oneIn(3) {
			script = append(script, fmt.Sprintf("%s: %q", hook, a.effect()))
		}
	}
	return strings.Join(script, ", ")
}

func (a *author) effect() string {
	switch target := a.of(a.targets...); {
	case target == "b":
		return "b = " + a.of("not b", "true", a.fact())
	case target == "m":
		return "m = " + a.fact() + " ? 'alert' : 'hurt'"
	case target == "s" && a.oneIn(2):
		return "s = (s + 1) % 5"
	case a.endless && a.oneIn(3):
		return target + a.of(" += 1", " -= 0.5")
	default:
		return target + " = " + a.of("0", "2", "4", "x", "s",
			"(x + 1) % 4", "min(s + 1, 4)", "b ? 1 : 3", "x < 2 ? x : 0")
	}
}

// fact is a condition that a script may have.
func (a *author) fact() string {
	switch {
	case a.faulty && a.oneIn(4):
		return a.of("(2 / x > 1)", "(2 / (x - 2) > 1)", "(1 / (s - x) > 0)")
	case a.endless && a.oneIn(6):
		return a.of("(now >= 200)", "(now % 200 == 0)")
	case a.oneIn(12):
		return "(agent == '" + a.of("ada", a.lastAgent()) + "')"
	}
	return a.of("b", "b", "(not b)", "(x < 2)", "(x == 3)", "(x in [0, 4])", "(x > s)",
		"(s == 2)", "(s >= 1)", "(m == 'alert')", "(m != 'idle')")
}

// observation is a condition that an invariant may have.
func (a *author) observation() string {
	node := a.of(a.of(a.paths...), a.of(slices.Concat(a.actions, a.conditions)...))
	switch a.IntN(9) {
	case 0, 1:
		return a.of("", "not ") + "running('" + node + "')"
	case 2:
		return "halted('" + node + "')"
	case 3:
		return "status('" + node + "') == '" + a.of("success", "failure", "running", "") + "'"
	case 4:
		return "running_for('" + node + "') >= " + a.of("100", "250", "400")
	case 5:
		return "starts('" + node + "') " + a.of("== 2", "> 2", "< 2")
	}
	return a.fact()
}

func (a *author) invariant() string {
	switch a.IntN(3) {
	case 0:
		return fmt.Sprintf("never: %q", a.observation()+" and "+a.observation())
	case 1:
		return fmt.Sprintf("always: %q", "implies("+a.observation()+" and "+a.observation()+", "+a.observation()+")")
	}
	return fmt.Sprintf("while: %q, eventually: %q, within: %s",
		a.observation(), a.observation(), a.of("0", "100ms", "250ms", "400ms"))
}
