package explore_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// aim is the stuff of the worlds that are aimed at one saving. In each list, %s stands for a node's children,
// FACT and EFFECT for one of those, and NODE for the name of some node.
type aim struct {
	isXML bool
	nodes int // about how many

	leaves, decorators, composites []string
	conditions, actions            []string // scripts
	facts, effects                 []string
	observations                   []string // for invariants, beside the facts
	vars                           string
	worlds, vary, dts              []string

	freeOneIn, resetOneIn, sceneOneIn int
}

// builder writes one world for an aim.
type builder struct {
	author
	aim
	names, scripted []string
}

func newBuilder(a aim, seed uint64) *builder {
	return &builder{author: author{Rand: rand.New(rand.NewPCG(seed, 1))}, aim: a}
}

func (b *builder) sometimes(oneIn int) bool { return oneIn > 0 && b.oneIn(oneIn) }

func (b *builder) fill(text string) string {
	for strings.Contains(text, "EFFECT") {
		text = strings.Replace(text, "EFFECT", b.of(b.effects...), 1)
	}
	for strings.Contains(text, "FACT") {
		text = strings.Replace(text, "FACT", "("+b.of(b.facts...)+")", 1)
	}
	for strings.Contains(text, "NODE") {
		text = strings.Replace(text, "NODE", b.of(b.names...), 1)
	}
	return text
}

// node writes a subtree of about a size. The template's NAME becomes a new name.
func (b *builder) node(size int) string {
	var template string
	var children []string
	switch {
	case size <= 1 && (len(b.leaves) == 0 || !b.oneIn(4)):
		return b.leaf()
	case size <= 1:
		template = b.of(b.leaves...)
	case size == 2 || b.oneIn(3):
		template = b.of(b.decorators...)
		children = []string{b.node(size - 1)}
	default:
		template = b.of(b.composites...)
		count := 2 + b.IntN(2)
		if strings.Contains(template, "Recovery") {
			count = 2
		}
		for range count {
			children = append(children, b.node(1+b.IntN(2*(size-1)/count+1)*3/4))
		}
	}
	return b.written(template, children)
}

func (b *builder) written(template string, children []string) string {
	name := fmt.Sprintf("n%d", len(b.names))
	b.names = append(b.names, name)
	if b.isXML {
		tag, _, _ := strings.Cut(template, " ")
		return fmt.Sprintf(`<%s name=%q>%s</%s>`, template, name, strings.Join(children, ""), tag)
	}
	if strings.Contains(template, "cleanup: tidy") && !slices.Contains(b.scripted, "tidy") {
		b.scripted = append(b.scripted, "tidy")
	}
	if len(children) > 0 {
		template = fmt.Sprintf(template, strings.Join(children, ", "))
	}
	return fmt.Sprintf("{name: %s, type: %s}", name, template)
}

// leaf writes a scripted leaf. Some share a name.
func (b *builder) leaf() string {
	kind := b.of("action", "condition")
	name := fmt.Sprintf("%c%d", kind[0], b.IntN(b.nodes))
	b.names = append(b.names, name)
	if !slices.Contains(b.scripted, name) {
		b.scripted = append(b.scripted, name)
	}
	if b.isXML {
		return fmt.Sprintf(`<%s%s ID=%q/>`, strings.ToUpper(kind[:1]), kind[1:], name)
	}
	return fmt.Sprintf("{type: %s, name: %s}", kind, name)
}

func (b *builder) observation() string {
	if b.oneIn(3) {
		return "FACT"
	}
	return b.of("", "", "not ") + "(" + b.of(b.observations...) + ")"
}

func (b *builder) rule() string {
	both := b.observation() + " and " + b.observation()
	switch b.IntN(8) {
	case 0:
		return fmt.Sprintf("possibly: %q", both)
	case 1, 2:
		return fmt.Sprintf("always_possibly: %q", b.observation())
	case 3:
		return fmt.Sprintf("while: %q, eventually: %q, within: 300ms", b.observation(), b.observation())
	case 4:
		return fmt.Sprintf("never: %q", both+" and "+b.observation())
	default:
		return fmt.Sprintf("never: %q", both)
	}
}

// world returns the text of a tree file, and of the rest of its scenario file, and then of its invariants.
func (b *builder) world() (tree, rest, invariants string) {
	tree = b.node(b.nodes)
	var out strings.Builder
	if b.isXML {
		tree = `<root BTCPP_format="4"><BehaviorTree ID="T">` + tree + `</BehaviorTree></root>`
		out.WriteString("btcpp: {version: 4}\n")
	}
	if b.sometimes(b.sceneOneIn) {
		out.WriteString("agents: [ada, bo]\n")
	}
	out.WriteString(b.vars + "\n")
	if len(b.worlds) > 0 {
		fmt.Fprintf(&out, "world: [%s]\n", b.of(b.worlds...))
	}
	var scripts, free []string
	for _, name := range b.scripted {
		forms, listed := b.aim.conditions, []string{"all", "all", "[failure]"}
		if name[0] == 'a' {
			forms, listed = b.aim.actions, []string{"all", "all", "[running, failure]", "[success, running]"}
		}
		scripts = append(scripts, fmt.Sprintf("%s: {%s}", name, b.of(forms...)))
		if b.sometimes(b.freeOneIn) {
			free = append(free, name+": "+b.of(listed...))
		}
	}
	fmt.Fprintf(&out, "leaves: {%s}\n", strings.Join(scripts, ", "))
	fmt.Fprintf(&out, "explore: {vary: {%s}, free: {%s}, dt: %s, reset: %t}\n",
		b.of(b.vary...), strings.Join(free, ", "), b.of(b.dts...), b.sometimes(b.resetOneIn))
	invariants = "invariants:\n"
	for i := range 6 {
		invariants += fmt.Sprintf("  - {name: rule %d, %s}\n", i, b.rule())
	}
	return tree, b.fill(out.String()), b.fill(invariants)
}
