package explore_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rehearse/rehearse/internal/scenario"
)

const (
	henTree = `{type: reactiveSelector, children: [
	  {type: reactiveSequence, children: [{type: condition, name: near}, {type: action, name: flap}]},
	  {type: action, name: peck}]}`
	foxTree = `{type: sequence, children: [{type: condition, name: hungry}, {type: action, name: stalk}]}`
	foxXML  = `<root BTCPP_format="4"><BehaviorTree ID="fox"><Sequence>
	  <Condition ID="hungry"/><stalk _skipIf="x == 3" _onSuccess="s = (s + 1) &amp; 1"/>
	</Sequence></BehaviorTree></root>`
)

// The ways in which agents can depend on each other. A scene has just one, so that none can hide another.
const (
	byNothing = iota
	byScriptRead
	byEffectRead
	byHaltRead
	byEffectWrite
	byWorld
	byInvariant
	linkCount
)

// sceneAuthor writes a scene with a hen, a second agent of her kind, and a fox with another tree.
type sceneAuthor struct {
	author
	link int
}

func (a *sceneAuthor) when(link int, linked, otherwise string) string {
	if a.link == link {
		return linked
	}
	return otherwise
}

func (a *sceneAuthor) otherNumber() string {
	return a.of("fox.x", "ada.x", "count(x > 0)", "sum(x) % 4", "(any(x == 2) ? 1 : 0)", "(all(x < 2) ? 2 : 0)")
}

func (a *sceneAuthor) scene() string {
	fox := a.of("tree: "+foxTree, "tree: fox.yaml", "tree: fox.xml, btcpp: {version: 4}")
	second := a.of("", "", "bo, ", "{name: bo, vars: {x: 2}}, ", "{name: bo, leaves: {peck: failure}}, ")
	var out strings.Builder
	fmt.Fprintf(&out, "tree: hen.yaml\nagents: [ada, %s{name: fox, %s, vars: {x: %d}}]\n", second, fox, a.IntN(2))
	out.WriteString("vars: {x: 0, y: 0}\nshared: {s: 0, clock: 0}\n")
	fmt.Fprintf(&out, "world: [%s]\n", a.worldEffects())
	fmt.Fprintf(&out, `leaves:
  near: '%s == %d'
  flap: {answers: running, on_start: 'y = %s', on_halt: 'y = %s'}
  peck: {takes: 100ms, on_success: 'x = (x + 1) %% 3'}
  hungry: %s
  stalk: {takes: 100ms, on_success: '%s = (x + 1) %% 4'}
`, a.when(byScriptRead, a.otherNumber(), "x"), a.IntN(3), a.when(byEffectRead, a.otherNumber(), "1"),
		a.when(byHaltRead, a.otherNumber(), a.of("2", "dt / 100")), a.of("success", "y < 2", "clock == 0"),
		a.when(byEffectWrite, "ada.x", "x"))
	a.writeInvariants(&out)
	fmt.Fprintf(&out, "explore: {vary: {%s}, free: [%s], dt: %s, reset: %t}\n",
		a.of("", "", "fox.x: [0, 2]", "ada.x: [1]"), a.some(5, "hungry"), a.of("100ms", "100ms", "[100ms, 300ms]"),
		a.link == byHaltRead || a.oneIn(8))
	return out.String()
}

func (a *sceneAuthor) worldEffects() string {
	if a.link == byWorld {
		return a.of("'y = "+a.otherNumber()+"'", "'clock = "+a.otherNumber()+"'", "fox.y = 2",
			`'y = count(running("stalk"))'`)
	}
	return a.of("", "'clock = (clock + dt) % 300'", "'y = (y + 1) % 3'", `'y = running("peck") ? 3 : y'`)
}

func (a *sceneAuthor) writeInvariants(out *strings.Builder) {
	out.WriteString("invariants:\n")
	for value := range 4 {
		fmt.Fprintf(out, "  - {name: y %d, never: y == %[1]d and x == %d}\n", value, a.IntN(3))
	}
	fmt.Fprintf(out, "  - {name: own, never: '%s'}\n",
		a.of(`running("flap") and clock > 0`, `halted("peck")`, `running("stalk") and s == 1`))
	if a.link == byInvariant {
		fmt.Fprintf(out, "  - {name: across, never: '%s == 2 and %s'}\n", a.otherNumber(),
			a.of(`fox.running("stalk")`, `count(running("peck")) == 0`, "x == 1"))
		out.WriteString("  - {name: soon, while: any(x == 1), eventually: all(x > 0), within: 200ms}\n")
	}
}

// drawScene writes a scene and its trees into a folder, and loads it.
func drawScene(t *rapid.T, g Gomega, dir string) *scenario.File {
	a := sceneAuthor{author: author{Rand: rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "scene"), 0))}}
	a.link = a.IntN(linkCount)
	text := a.scene()
	t.Log(text)
	files := map[string]string{"hen.yaml": henTree, "fox.yaml": foxTree, "fox.xml": foxXML, "a.scenario.yaml": text}
	for name, content := range files {
		content = strings.ReplaceAll(content, "\t", "")
		g.Expect(os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600)).To(Succeed())
	}
	file, err := scenario.Loader{}.Load(filepath.Join(dir, "a.scenario.yaml"))
	g.Expect(err).NotTo(HaveOccurred())
	return file
}

func TestVerdictsOnScenesAgreeWithBruteForce(t *testing.T) {
	holdToBruteForce(t, drawScene)
}
