package explore_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rehearse/rehearse/internal/btcpp/xmlgen"
	"github.com/rehearse/rehearse/internal/explore"
	"github.com/rehearse/rehearse/internal/scenario"
)

// scriptedTypes are the nodes that use the blackboard, and enough others to hold them.
var scriptedTypes = strings.Fields(`Script ScriptCondition SetBlackboard UnsetBlackboard WasEntryUpdated
	Precondition SkipUnlessUpdated WaitValueUpdate LoopInt LoopString Switch2 Repeat RunOnce Sleep
	Sequence Fallback ReactiveSequence ReactiveFallback Parallel RecoveryNode RecoveryNode RateController`)

// drawScriptedWorld varies few inputs, so that the oracle can play every run of several ticks.
func drawScriptedWorld(t *rapid.T) (tree, rest string) {
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	generator := xmlgen.Generator{Rand: random, Types: scriptedTypes, Version: 4}
	control := pick("ReactiveFallback", "Sequence", "ReactiveSequence")
	last := `<Last level="{count}" ` + pick("", `_skipIf="count &gt; 1"`, `_onHalted="flag = count == 1"`) + `/>`
	tree = generator.FileWith(fmt.Sprintf("<%s>%s%s</%[1]s>", control, generator.Node(1+random.IntN(3)), last))

	scope := pick("vars: {count: 0, flag: false, word: '0', place: 0, ms: 100}",
		"vars: {flag: false, word: '0', place: 0, ms: 100}\nshared: {count: 0}\nagents: 2")
	rest = fmt.Sprintf(`btcpp: {version: 4, acts_as: {%s: guard}}
%s
default_leaf: %s
leaves: {Last: %s}
invariants:
  - {name: a, never: %s}
  - {name: b, never: %s}
explore: {vary: {%s}, free: [%s], reset: %s}
`, xmlgen.Guard, scope,
		pick("success", "[true, false]", "{answers: success, when_fresh: failure}"),
		pick("running", "{takes: port.level * 100}", "{takes: 100ms, on_success: port.level = 1}"),
		pick(`called("Last") and flag`, `running("Last") and not flag`, `halted("Last")`, `running_for("Last") > 100`),
		pick(`count == 2 and not running("Last")`, `flag and word == "1"`, `count > 3`, `status("$") == "failure"`),
		pick("count: [0, 1, 2, 3]", "flag: [false, true]", "word: ['0', '1']", "count: [0]",
			"count: [1, 2], flag: [true]"),
		pick("", "", "Last"), pick("false", "false", "true"))
	return tree, rest
}

func TestVerdictsOnScriptsAgreeWithBruteForce(t *testing.T) {
	var tried, proofs, examples int
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		g := NewWithT(t)
		tree, rest := drawScriptedWorld(t)
		t.Logf("%s\n%s", tree, rest)
		g.Expect(os.WriteFile(filepath.Join(dir, "tree.xml"), []byte(tree), 0o600)).To(Succeed())
		file, err := scenario.Loader{}.LoadText(filepath.Join(dir, "world.scenario.yaml"), "tree: tree.xml\n"+rest)
		g.Expect(err).NotTo(HaveOccurred())
		tried++
		o := consult(file, 2500)
		for _, f := range explore.File(context.Background(), file, bounded(2, 200_000)).Findings {
			if f.Example == nil {
				o.expectNothingMissed(g, f)
			} else {
				o.expectPossible(g, dir, f)
				expectReplay(g, dir, f)
				examples++
			}
			if f.Proved {
				proofs++
			}
		}
	})
	NewWithT(t).Expect(min(proofs, examples)).To(BeNumerically(">", tried/4),
		"the worlds are too dull: %d proofs, %d examples", proofs, examples)
}

// Each of these worlds is broken only by a run that one of the search's savings would drop, were it too eager.
// Random worlds seldom have such a run.
func TestNoSavingHidesARunWithScripts(t *testing.T) {
	for name, world := range map[string]struct {
		nodes, rest string
		ticks       int
	}{
		"a port reads the value itself": {
			nodes: `<Switch2 variable="{n}" case_1="7" case_2="8"><Bad/><Good/><Good/></Switch2>`,
			rest:  "vars: {n: 0}\nexplore: {vary: {n: {min: 0, max: 9}}}",
			ticks: 1,
		},
		"a script copies the value": {
			nodes: `<Sequence><Script code="m := n"/><Bad _skipIf="m != 7"/></Sequence>`,
			rest:  "vars: {n: 0}\nexplore: {vary: {n: {min: 0, max: 9}}}",
			ticks: 1,
		},
		"a subtree reads it under another key": {
			nodes: `<SubTree ID="Part" m="{n}"/>`,
			rest:  "vars: {n: 0}\nexplore: {vary: {n: {min: 0, max: 9}}}",
			ticks: 1,
		},
		"one agent's tree writes what another's reads": {
			nodes: `<Sequence><Bad _skipIf="!taken"/><Script code="taken = true"/><Good/></Sequence>`,
			rest:  "agents: 2\nshared: {taken: false}\nexplore: {}",
			ticks: 1,
		},
		"a reset reads a variable": {
			nodes: `<Sequence><Bad _skipIf="!armed"/><Good _onHalted="armed = n == 7"/></Sequence>`,
			rest:  "vars: {n: 0, armed: false}\nexplore: {vary: {n: [0, 7]}, reset: true}",
			ticks: 1,
		},
		"a reset before the first tick runs a script": {
			nodes: `<Sequence><Bad _skipIf="!halted_first"/><Script code="ran = true"/>` +
				`<Good _onHalted="halted_first = !ran"/></Sequence>`,
			rest:  "vars: {ran: false, halted_first: false}\nexplore: {reset: true}",
			ticks: 1,
		},
		"another agent notices a write that changes nothing": {
			nodes: `<ReactiveFallback><Sequence><WasEntryUpdated entry="ping"/><Bad _skipIf="!seen"/>` +
				`<Script code="seen = true"/></Sequence><Script code="ping = 1" _skipIf="!sends"/></ReactiveFallback>`,
			rest: "agents: [a, b]\nshared: {ping: 1}\nvars: {seen: false, sends: false}\n" +
				"explore: {vary: {a.sends: [true]}}\nleaves: {Bad: {fail_when: agent == \"a\"}}",
			ticks: 2,
		},
		"only some leaves of a name are free": {
			nodes: `<Sequence><Good on="1"/><Inverter><Good on="2"/></Inverter><Bad/></Sequence>`,
			rest:  "leaves: {Good: success}\nexplore: {free: [Good(on=2)]}",
			ticks: 1,
		},
		"a script tells minus zero from zero": {
			nodes: `<Sequence><Bad _skipIf="1 / x &gt; 0"/><Script code="x = -x"/></Sequence>`,
			rest:  "vars: {x: 0.0}\nexplore: {vary: {x: [0.0]}}",
			ticks: 2,
		},
		"only a tick without a write gets past": {
			nodes: `<Fallback><WasEntryUpdated entry="n"/><Bad/></Fallback>`,
			rest:  "vars: {n: 0}\nexplore: {vary: {n: [0]}}",
			ticks: 2,
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			dir := t.TempDir()
			tree := `<root BTCPP_format="4"><BehaviorTree ID="Main">` + world.nodes + `</BehaviorTree>` +
				`<BehaviorTree ID="Part"><Bad _skipIf="m != 7"/></BehaviorTree></root>`
			g.Expect(os.WriteFile(filepath.Join(dir, "tree.xml"), []byte(tree), 0o600)).To(Succeed())
			file, err := scenario.Loader{}.LoadText(filepath.Join(dir, "world.scenario.yaml"),
				"tree: tree.xml\nbtcpp: {version: 4, main: Main}\ndefault_leaf: running\n"+
					"invariants: [{name: a, never: running(\"Bad\")}]\n"+world.rest)
			g.Expect(err).NotTo(HaveOccurred())
			finding := explore.File(context.Background(), file, bounded(1, 200_000)).Findings[0]
			g.Expect(finding.Example).NotTo(BeNil())
			g.Expect(finding.Example.Ticks()).To(Equal(world.ticks))
			expectReplay(g, dir, finding)
		})
	}
}

func TestAValueThatAnEntryRefusesIsAFaultWithScripts(t *testing.T) {
	g := NewWithT(t)
	dir := t.TempDir()
	tree := `<root BTCPP_format="4"><BehaviorTree><Go _skipIf="n &lt; 0"/></BehaviorTree></root>`
	g.Expect(os.WriteFile(filepath.Join(dir, "tree.xml"), []byte(tree), 0o600)).To(Succeed())
	file, err := scenario.Loader{}.LoadText(filepath.Join(dir, "world.scenario.yaml"),
		"{tree: tree.xml, btcpp: {version: 4}, vars: {n: 1}, default_leaf: running,\n"+
			"invariants: [{name: a, never: n < 0}], explore: {vary: {n: [1, 3000000000]}}}")
	g.Expect(err).NotTo(HaveOccurred())
	findings := explore.File(context.Background(), file, bounded(1, 200_000)).Findings
	g.Expect(findings).To(HaveEach(HaveField("Proved", BeFalse())))
	g.Expect(findings).To(ContainElement(HaveField("Example", Not(BeNil()))))
}
