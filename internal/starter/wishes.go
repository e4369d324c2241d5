package starter

import (
	"regexp"
	"slices"

	"github.com/rehearse/rehearse/internal/shape"
)

// wishes has, for each node, whether it should succeed for the tree to get on with its main work.
//
// A selector lists its emergencies first, so its main work is its last child. The guards of the earlier
// children should fail, so that setting one variable starts one emergency.
type wishes []bool

func findWishes(tree *shape.Tree) wishes {
	f := wishFinder{tree: tree, wishes: make(wishes, len(tree.Nodes)), acts: make([]bool, len(tree.Nodes))}
	for node, n := range slices.Backward(tree.Nodes) {
		f.acts[node] = f.acts[node] || n.Kind == shape.Action || n.Kind == shape.Wait
		if f.acts[node] && n.Parent >= 0 {
			f.acts[n.Parent] = true
		}
	}
	f.visit(0, true, false)
	return f.wishes
}

type wishFinder struct {
	tree   *shape.Tree
	wishes wishes
	acts   []bool // by node: it or one below it is an action
}

// visit takes a wish for a node. workFollows says that a sequence above it has actions still to come.
func (f wishFinder) visit(node int, succeed, workFollows bool) {
	f.wishes[node] = succeed
	switch n := &f.tree.Nodes[node]; n.Kind {
	case shape.Invert:
		f.visit(n.Children[0], !succeed, workFollows)
	case shape.Selector:
		f.visitSelector(n, succeed, workFollows)
	case shape.Sequence:
		f.visitSequence(n, succeed, workFollows)
	default:
		for _, child := range n.Children {
			f.visit(child, succeed, workFollows)
		}
	}
}

// Names that say whether a condition is true when all is well. They outweigh its place in the tree.
var (
	badNews  = regexp.MustCompile(`(^|_)(not|emergency|estop|low|critical|error|fault|failed|stuck|lost)(_|$)`)
	goodNews = regexp.MustCompile(`(^|_)(ok|okay|fine|good|healthy|safe|enough|alive|connected)(_|$)`)
)

// quietValue is the value that a condition's variable should start with.
func quietValue(name string, wish bool) bool {
	return !badNews.MatchString(name) && (wish || goodNews.MatchString(name))
}

func (f wishFinder) visitSelector(n *shape.Node, succeed, workFollows bool) {
	hasWork := slices.ContainsFunc(n.Children, func(child int) bool { return f.acts[child] })
	for nth, child := range n.Children {
		isLast := nth == len(n.Children)-1
		// A bare test, such as "is the battery fine?", spares the tree a detour, unless the detour is all there is.
		sparesDetour := !f.acts[child] && (workFollows || !hasWork)
		f.visit(child, succeed && (isLast || sparesDetour), workFollows)
	}
}

// visitSequence makes a sequence fail at its first test, and lets the rest of it succeed.
func (f wishFinder) visitSequence(n *shape.Node, succeed, workFollows bool) {
	isTest := func(child int) bool { return !f.acts[child] && f.tree.Nodes[child].Can.Has(shape.CanFail) }
	failing := max(slices.IndexFunc(n.Children, isTest), 0)
	lastWork := -1
	for nth, child := range n.Children {
		if f.acts[child] {
			lastWork = nth
		}
	}
	for nth, child := range n.Children {
		// An optional branch ahead in a reactive sequence takes over whenever it runs, as an emergency does.
		takesOver := n.Reactive && nth < lastWork && f.acts[child] && isOptional(&f.tree.Nodes[child])
		f.visit(child, (succeed || nth != failing) && !takesOver, workFollows || nth < lastWork)
	}
}

// mustBeInstant reports whether a reactive sequence ticks an action again before a later child, whatever happens.
// If that action took time, the later child would never get to run.
func mustBeInstant(tree *shape.Tree, action int) bool {
	if tree.Nodes[action].AnswersAtOnce {
		return true
	}
	mayBeTest := func(sibling int) bool { return tree.Nodes[sibling].Kind != shape.Action }
	for node := action; tree.Nodes[node].Parent >= 0 && (node == action || !isOptional(&tree.Nodes[node])); {
		parent := &tree.Nodes[tree.Nodes[node].Parent]
		isLast := node == parent.Children[len(parent.Children)-1]
		switch {
		case parent.Kind == shape.Sequence && parent.Reactive && !isLast:
			return true
		case parent.Kind == shape.Sequence && slices.ContainsFunc(parent.Children[:tree.Nth(node)], mayBeTest):
			return false
		case parent.Kind != shape.Sequence && !parent.Decorates:
			return false
		}
		node = tree.Nodes[node].Parent
	}
	return false
}

// isOptional reports whether a node has a condition of its own that can keep it from running.
func isOptional(n *shape.Node) bool {
	return slices.ContainsFunc(n.Code, func(code shape.Code) bool { return code.IsCondition })
}
