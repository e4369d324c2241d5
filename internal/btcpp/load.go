package btcpp

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// Load reads an XML file. It returns nil after reporting errors.
func (ld Loader) Load(path string, from source.Pos) *shape.Tree {
	tree, _ := ld.load(path, from)
	return tree
}

func (ld Loader) load(path string, from source.Pos) (*shape.Tree, guesses) {
	l := library{Loader: ld, trees: map[string]*definition{}, models: map[string]*model{}, read: map[string]*document{}}
	before := len(*l.Errs)
	for _, model := range l.Models {
		l.document(model.Text, model.Pos)
	}
	file := l.document(path, from)
	if file == nil {
		return nil, guesses{}
	}
	l.enter(file)
	l.checkStands()
	main := l.main(file.root, file.own)
	for _, d := range l.order {
		l.checkTree(d, 1)
	}
	switch {
	case main == nil || len(*l.Errs) > before || l.Errs.Full():
		return nil, guesses{}
	case main.root.height > engine.MaxDepth:
		l.Errs.Addf(main.element.pos, "%s", tooDeep)
		return nil, guesses{}
	case main.root.size > engine.MaxNodes:
		l.Errs.Addf(main.element.pos, "the tree has more than %d nodes once its subtrees are expanded", engine.MaxNodes)
		return nil, guesses{}
	}
	x := expander{library: &l, program: &program{exactlyOnce: l.ExactlyOnce}, guesses: guesses{actsAs: map[string]string{}},
		shown: map[*use]shape.Node{}, entries: map[string]entry{}, given: map[entry]bool{}}
	x.shapes, x.program.nodes = make([]shape.Node, 0, main.root.size), make([]node, 0, main.root.size)
	main.used = true
	if x.expand(main.root, -1, nil); len(*l.Errs) > before {
		return nil, guesses{}
	}
	if len(file.own) > 1 && l.Main.Text == "" && file.root.attribute("main_tree_to_execute") == nil {
		x.guesses.main = main.id
	}
	return x.tree(), x.guesses
}

func (l *library) checkStands() {
	for _, id := range slices.Sorted(maps.Keys(l.ActsAs)) {
		stand := l.ActsAs[id]
		known := catalog[stand.Node.Text]
		if known == nil {
			l.Errs.Unknownf(stand.Node.Pos, stand.Node.Text, catalogNames, "no known node '%s'", source.Printable(stand.Node.Text))
			continue
		}
		var names []string
		for _, port := range known.ports {
			names = append(names, port.name)
		}
		for name, value := range stand.Ports {
			if !slices.Contains(names, name) {
				l.Errs.Addf(value.Pos, "%s has no port '%s'%s", stand.Node.Text, source.Printable(name), source.Suggest(name, names))
			}
		}
	}
}

// expander lays out the main tree, with a private copy of a subtree for each use.
type expander struct {
	*library
	program *program
	shapes  []shape.Node
	reads   []shape.Read
	guesses guesses

	shown   map[*use]shape.Node // so that the uses of a subtree share their lists
	entries map[string]entry    // by the variable that stands for it
	given   map[entry]bool      // those that a SubTree gives a value: whether some node writes it
}

func (e *element) noLint() []string {
	return strings.FieldsFunc(e.value("_nolint"), func(r rune) bool { return r == ',' || r == ' ' })
}

func (u *use) show() shape.Node {
	s := shape.Node{
		Kind: u.rule.kind, Type: u.id, ID: u.id, Name: u.value("name"), Label: u.id, Pos: u.pos,
		Decorates: u.rule.role == decorator, Reactive: u.rule.op == opReactive, Delays: u.rule.op == opDelay || u.rule.op == opRate,
		Withholds: u.rule.withholds, Guessed: u.guessed, Succeed: shape.Unset, Fail: shape.Unset,
		NoLint: u.noLint(),
	}
	if s.Name != "" {
		s.Label = s.Name
	}
	if s.Name != s.ID {
		s.Alias = s.Name
	}
	for _, a := range u.ports {
		s.Ports = append(s.Ports, shape.Port{Name: a.name, Value: a.value})
	}
	return s
}

func (x *expander) expand(u *use, parent int, in *scope) int {
	i := len(x.shapes)
	n := node{rule: u.rule, parent: parent}
	s, known := x.shown[u]
	if !known {
		if s = u.show(); in != nil {
			x.shown[u] = s
		}
	}
	s.Parent = parent
	for _, rule := range u.rule.ports {
		n.ports = append(n.ports, x.port(u, rule, in))
	}
	switch {
	case n.op == opSleep || n.op == opTimeout || n.op == opDelay:
		x.program.timed = append(x.program.timed, i)
	case n.op == opRoundRobin && n.ports[0].variable != "":
		x.program.latched = append(x.program.latched, i)
	}
	if u.guessed && u.rule.role != leaf {
		x.guesses.actsAs[u.id] = u.rule.name
	}
	x.shapes, x.program.nodes = append(x.shapes, s), append(x.program.nodes, n)
	if u.subtree != nil {
		u.subtree.used, in = true, &scope{u, in}
	}
	for _, child := range u.below() {
		index := x.expand(child, i, in)
		x.program.nodes[i].children = append(x.program.nodes[i].children, index)
	}
	describe(&x.shapes[i], &x.program.nodes[i])
	return i
}

// describe tells lint and explanations what is known before any tick.
func describe(s *shape.Node, n *node) {
	s.Broken = n.broken()
	s.Never = n.never()
	for i, p := range n.ports {
		switch {
		case p.variable != "" || !p.given:
		case p.kind == millis:
			s.Duration = time.Duration(p.number) * time.Millisecond
			s.HasDuration = s.Duration > 0
		case n.op == opParallel && p.number >= 0:
			*[...]*int{&s.Succeed, &s.Fail}[i] = int(p.number)
		}
	}
}

// never returns the answer that a node's type and ports rule out, or idle.
func (n *node) never() shape.Status {
	switch {
	case n.op == opSleep:
		return failure
	case n.op == opConstant:
		return n.goesOn.Opposite()
	case n.op == opMap && n.onSuccess != n.onFail.Opposite():
		return n.onFail.Opposite()
	case n.op == opLoop && !n.may(func(limit float64) bool { return limit != -1 }):
		return n.goesOn
	}
	return idle
}

// broken says why every tick of a node throws, or is "".
func (n *node) broken() string { return n.brokenWith(len(n.children)) }

// brokenWith is broken, were the node to have some number of children.
func (n *node) brokenWith(count int) string {
	if n.most > 0 && (count < n.fewest || count > n.most) {
		if n.fewest == n.most {
			return fmt.Sprintf("needs exactly %d children, and has %d", n.most, count)
		}
		return fmt.Sprintf("needs %d or %d children, and has %d", n.fewest, n.most, count)
	}
	for _, p := range n.ports {
		if !p.given && p.kind != text {
			return "needs the port " + p.name
		}
		if n.kind == shape.Parallel && p.variable == "" && int(p.number) > count {
			return n.overThreshold(p.name, int(p.number))
		}
	}
	return ""
}

func (n *node) overThreshold(name string, threshold int) string {
	return fmt.Sprintf("has %s=%d, which is more than the number of its children, %d", name, threshold, len(n.children))
}

func (x *expander) tree() *shape.Tree {
	tree := shape.NewTree(x.shapes)
	tree.Reads = x.reads
	tree.Traits = shape.Traits{
		Skips:            true,
		ShowsPorts:       true,
		ResetKeepsMemory: true,
		TicksInReset:     slices.ContainsFunc(x.program.nodes, func(n node) bool { return n.op == opTryCatch && n.may(notZero) }),
	}
	x.program.shape = tree
	var spare func(*use)
	spare = func(u *use) {
		if u.rule.op == opLeaf || u.rule.kind == shape.ScriptedDecorator {
			tree.UnusedLeaves = append(tree.UnusedLeaves, u.id, u.value("name"))
		}
		for _, child := range u.children {
			spare(child)
		}
	}
	for _, d := range x.order {
		if d.used || d.root == nil {
			continue
		}
		// An included file is a library, of which any one tree uses a part.
		if spare(d.root); d.element.pos.File == x.shapes[0].Pos.File {
			tree.Unused = append(tree.Unused, shape.Subtree{Name: d.id, Pos: d.element.pos, NoLint: d.element.noLint()})
		}
	}
	tree.UnusedLeaves = slices.DeleteFunc(tree.UnusedLeaves, func(name string) bool { return name == "" })
	tree.SetProgram(x.program)
	x.program.findTickedAgain()
	x.program.findMergeable()
	return tree
}
