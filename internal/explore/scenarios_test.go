package explore_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rehearse/rehearse/internal/explore"
	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// Whatever a scenario file can do with the declared inputs, the search must try. The scenarios here
// are written as text, from the format's own rules, and know nothing of the order of the search's choices.
func TestNoScenarioBeatsTheSearch(t *testing.T) {
	var proofs, broken int
	rapid.Check(t, func(t *rapid.T) {
		g := NewWithT(t)
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "scenarios"), 0))
		treeFile, tree, rest := drawAnyWorld(t, random)
		t.Logf("%s\n%s", tree, rest)
		loader := scenario.Loader{Disk: source.Disk{FS: fstest.MapFS{treeFile: {Data: []byte(tree)}}}}
		load := func(scenarios string) *scenario.File {
			file, err := loader.LoadText("a.scenario.yaml", "tree: "+treeFile+"\n"+rest+scenarios)
			g.Expect(err).NotTo(HaveOccurred(), scenarios)
			return file
		}
		searched := load("")
		result := explore.File(context.Background(), searched, bounded(1, 60_000))
		w := writer{Rand: random, file: searched}
		text := w.scenarios(25)
		played := load(text)
		for i, inv := range played.Invariants {
			found := result.Findings[i]
			ticks, name := soonestBreach(played, inv)
			switch {
			case found.Proved:
				g.Expect(ticks).To(BeZero(), "'%s' is proved, and scenario %s breaks it:\n%s", inv.Name, name, text)
				proofs++
			case ticks > 0 && ticks <= found.Depth:
				g.Expect(found.Example).NotTo(BeNil(), "scenario %s breaks '%s':\n%s", name, inv.Name, text)
				fallthrough
			case ticks > 0 && found.Example != nil && found.Example.Shortest:
				g.Expect(found.Example.Ticks()).To(BeNumerically("<=", ticks),
					"scenario %s is shorter:\n%s", name, text)
				broken++
			}
		}
	})
	NewWithT(t).Expect(min(proofs, broken)).To(BeNumerically(">", 50), "the worlds are too dull")
}

// soonestBreach returns the fewest ticks in which a scenario of the file breaks an invariant, or 0.
func soonestBreach(file *scenario.File, inv *scenario.Invariant) (ticks int, name string) {
	alone := *file
	alone.Invariants = []*scenario.Invariant{inv}
	for _, sc := range file.Scenarios {
		sc := *sc
		sc.File = &alone
		outcome := run.Scenario(&sc, run.Options{})
		breaks := outcome.Failure != nil && outcome.Failure.Invariant != ""
		if breaks && (ticks == 0 || int(outcome.World.Ticks) < ticks) {
			ticks = int(outcome.World.Ticks)
			name = sc.Name
		}
	}
	return ticks, name
}

// drawAnyWorld returns a general world, or one that is aimed at resets.
func drawAnyWorld(t *rapid.T, random *rand.Rand) (treeFile, tree, rest string) {
	a := author{Rand: random}
	switch a.IntN(3) {
	case 0:
		tree, rest = drawWorld(t)
		return "tree.json", tree, rest
	case 1:
		tree = a.of("{type: sequence, children: [{type: action, name: hold}, {type: action, name: drop}]}",
			"{type: finally, cleanup: drop, child: {type: action, name: hold}}")
		return "tree.yaml", tree, a.resetWorld()
	}
	tree = a.of(`<TryCatch catch_on_halt="true"><hold/><drop/></TryCatch>`,
		`<TryCatch catch_on_halt="{armed}"><hold/>`+
			`<Switch2 variable="{x}" case_1="1" case_2="7"><drop/><hold/><hold/></Switch2></TryCatch>`,
		`<SequenceWithMemory><RunOnce><drop/></RunOnce><hold/></SequenceWithMemory>`)
	return "tree.xml", `<root BTCPP_format="4"><BehaviorTree>` + tree + `</BehaviorTree></root>`, a.resetWorld()
}

// resetWorld has halts that leave a trail of who was reset, in which order, and with which inputs.
// Each tick begins the trail again, and keeps the last one for the invariants to read.
func (a *author) resetWorld() string {
	mark := func() string {
		return a.of("x", "s", "(agent == 'bo' ? 2 : 1)", "(x == ticked ? 1 : 2)", "(s == x ? 1 : 2)", "(armed ? 1 : 2)")
	}
	var out strings.Builder
	fmt.Fprintf(&out, `agents: [ada, bo]
vars: {x: %s, ticked: 0, armed: true}
shared: {s: 1, trail: 0, last: 0}
leaves:
  hold:
    answers: running
    on_tick: [ticked = x, "last = agent == 'ada' ? trail : last", trail = 0]
    on_halt: "trail = (trail * 3 + %s) %% 9"
  drop: {answers: success, on_success: "trail = (trail * 3 + %s) %% 9"}
explore: {vary: {%s}, free: [%s], reset: true}
invariants:
`, a.of("0", "1"), mark(), mark(),
		a.of("", "x: [1, 2]", "s: [1, 2]", "bo.x: [2]", "armed: [false, true]"), a.some(4, "drop"))
	for value := 1; value < 9; value++ {
		fmt.Fprintf(&out, "  - {name: last %d, never: last == %[1]d}\n", value)
	}
	return out.String()
}

// writer writes scenarios that keep to a file's declared inputs.
type writer struct {
	*rand.Rand
	file *scenario.File
}

func (w writer) scenarios(count int) string {
	var out strings.Builder
	out.WriteString("scenarios:\n")
	for i := range count {
		fmt.Fprintf(&out, "  - name: '%d'\n    vars: %s\n    steps:\n", i, w.set())
		var now time.Duration
		for range 2 + w.IntN(8) {
			fmt.Fprintf(&out, "      - {set: %s, force: %s, ", w.set(), w.force())
			if w.file.Explore.Reset && w.IntN(2) == 0 {
				fmt.Fprintf(&out, "reset: %s}\n", w.reset())
				continue
			}
			fmt.Fprintf(&out, "at: %v}\n", now)
			now += anyOf(w, w.file.Explore.Dts)
		}
	}
	return out.String()
}

func anyOf[T any](w writer, options []T) T { return options[w.IntN(len(options))] }

// set changes some of the variables that vary. An agent's own list replaces everyone's.
func (w writer) set() string {
	lists := map[string]scenario.Vary{}
	var names []string
	for _, vary := range w.file.Explore.Vary {
		for agent, name := range w.file.Agents {
			name += "." + vary.Var.Name
			if vary.Var.Shared {
				name = vary.Var.Name
			}
			_, listed := lists[name]
			if vary.Agents.Has(agent) && (vary.Agents != scenario.Every || !listed) {
				lists[name] = vary
				names = append(names, name)
			}
		}
	}
	var changes []string
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		if w.IntN(2) == 0 {
			changes = append(changes, name+": "+anyOf(w, lists[name].Values).String())
		}
	}
	return "{" + strings.Join(changes, ", ") + "}"
}

func (w writer) force() string {
	var forces []string
	tree := w.file.Roles[0].Tree
	for node := range tree.Nodes {
		n := &tree.Nodes[node]
		key := w.file.Setup.Roles[0].ScriptOf[node]
		var words []string
		switch {
		case n.Kind == shape.Chance && n.P > 0 && n.P < 1:
			words = []string{"hit", "miss"}
		case n.Picks():
			words = pickable(n)
		case key < 0 || w.file.Explore.Free[0][node] == 0:
			continue
		case n.CanAnswerRunning():
			words = []string{"success", "failure", "running"}
		default:
			words = []string{"success", "failure"}
		}
		const force = "{node: '%s', agent: %s, answers: [%s, %s]}"
		agent := anyOf(w, w.file.Agents)
		forces = append(forces, fmt.Sprintf(force, tree.Path(node), agent, anyOf(w, words), anyOf(w, words)))
	}
	return "[" + strings.Join(forces, ", ") + "]"
}

// pickable lists the numbers of the children that a node can pick.
func pickable(n *shape.Node) []string {
	var numbers []string
	for nth := range n.Children {
		if n.MayPick(nth) {
			numbers = append(numbers, strconv.Itoa(nth))
		}
	}
	return numbers
}

// reset names agents in any order, and some twice.
func (w writer) reset() string {
	names := make([]string, w.IntN(4))
	for i := range names {
		names[i] = anyOf(w, w.file.Agents)
	}
	if len(names) == 0 {
		return "true"
	}
	return "[" + strings.Join(names, ", ") + "]"
}
