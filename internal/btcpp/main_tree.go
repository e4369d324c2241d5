package btcpp

import (
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/source"
)

// mainTree returns the tree to run, or nil after an error.
func (l *library) mainTree(file *document) *definition {
	name := l.Main
	if given := file.root.attribute("main_tree_to_execute"); name.Text == "" && given != nil {
		name = Word{given.value, given.pos}
	}
	isStale := l.Main.Text == "" && name.Text != "" && l.trees[name.Text] == nil
	switch {
	case isStale && len(l.order) == 1 && l.hasBlackboard():
		l.Warnings.Addf(name.Pos, "no tree '%s', so the only one, '%s', is taken as the main one",
			source.Printable(name.Text), source.Printable(l.order[0].id))
		l.guesses.main = l.order[0].id
		return l.order[0]
	case name.Text != "":
		return l.namedTree(name)
	case len(l.order) == 0:
		l.Errs.Addf(file.root.pos, "the file has no <BehaviorTree>")
		return nil
	case len(file.own) == 1:
		return file.own[0]
	}
	return l.unnamedMain(file)
}

func (l *library) namedTree(name Word) *definition {
	tree := l.trees[name.Text]
	if tree == nil {
		tree = l.findTree(name.Text, name.Pos)
	}
	if tree == nil {
		l.Errs.Addf(name.Pos, "no tree '%s'%s", source.Printable(name.Text), source.Suggest(name.Text, l.treeIDs()))
	}
	return tree
}

// unnamedMain is for a file that has several trees, or only included ones, and does not say which to run.
func (l *library) unnamedMain(file *document) *definition {
	candidates := file.own
	problem := "the file has several trees"
	if len(candidates) == 0 {
		candidates = l.order
		problem = "the file has only included trees"
	}
	if tops := l.usedByNone(candidates); len(tops) > 0 && l.hasBlackboard() {
		candidates = tops
	}
	main := l.trees[likeliestMain(candidates).id]
	switch {
	case len(candidates) == 1 && l.hasBlackboard():
		l.guesses.choose("The main tree is '%s', as no other tree uses it.", source.Printable(main.id))
	case l.Guess:
		const text = "%s and no main_tree_to_execute; '%s' is taken as the main one"
		l.Warnings.Addf(file.root.pos, text, problem, main.id)
		l.guesses.mainIsGuessed = true
	default:
		l.Errs.Addf(file.root.pos,
			"%s; choose one with main_tree_to_execute, or in the scenario file, as in btcpp: {main: %s}",
			problem, source.Brief(main.id))
		return nil
	}
	l.guesses.main = main.id
	return main
}

// usedByNone keeps the trees that no tree has as a subtree, and no later one replaces.
func (l *library) usedByNone(trees []*definition) []*definition {
	used := map[string]bool{}
	for _, d := range l.order {
		d.element.walk(func(e *element) {
			if isSubTreeTag(e.tag) {
				used[e.value("ID")] = true
			} else if l.version == Version3 && e.tag != d.id {
				used[e.tag] = true
			}
		})
	}
	return slices.DeleteFunc(slices.Clone(trees), func(d *definition) bool { return used[d.id] || l.trees[d.id] != d })
}

func isSubTreeTag(tag string) bool { return tag == "SubTree" || tag == "SubTreePlus" }

// likeliestMain is the first tree that has "main" in its ID, or else the first.
func likeliestMain(trees []*definition) *definition {
	saysMain := func(d *definition) bool { return strings.Contains(strings.ToLower(d.id), "main") }
	return trees[max(slices.IndexFunc(trees, saysMain), 0)]
}
