package btcpp

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/format"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

var extensions = []string{".xml", ".tree", ".btproj"}

// Format is BehaviorTree.CPP's XML.
func Format() *format.Format {
	return &format.Format{
		Extensions:     extensions,
		OptionsKey:     "btcpp",
		OptionsComment: "How to read and tick the XML.",
		Refusals: map[string]string{
			"trees": "an XML tree takes its subtrees from its own file and from <include>, not from 'trees'",
		},
		OptionsOfOneTree: []string{"main"},
		MoveOptions:      moveOptions,
		Load:             load,
		Recognises:       recognises,
	}
}

func load(r format.Request) format.Loaded {
	if r.HasGoVars {
		r.Errs.Addf(r.From, "an XML tree has no Go context, so it cannot be bound to Go variables")
	}
	loader := Loader{Options: readOptions(r), Open: r.Open, Disk: r.Disk, Errs: r.Errs, Warnings: r.Warnings}
	tree, guessed := loader.load(r.Path, r.From)
	if tree == nil {
		return format.Loaded{}
	}
	if r.Options != nil {
		warnOfIdleOptions(r, loader.Options, tree)
	}
	if !r.Bare {
		return format.Loaded{Tree: tree, Includes: guessed.includes}
	}
	guessed.conditions = likelyConditions(tree)
	guessed.enums = likelyEnums(tree)
	return format.Loaded{
		Tree:      tree,
		Guesswork: guessed.guesswork(tree),
		Choices:   guessed.inWords(),
		Includes:  guessed.includes,
		Release:   guessed.release(tree),
		// An endless loop over an instant leaf spins under tickOnce, so its program must call the other.
		Options: []*doc.Value{guessed.options(r.Path, false), guessed.options(r.Path, true)},
	}
}

func (g guesses) release(tree *shape.Tree) format.Release {
	if g.version != Version4 {
		return format.Release{}
	}
	release := format.Release{Taken: string(g.nav2), IsTold: g.releaseIsTold}
	// Jazzy and Kilted act alike. They differ from Lyrical only in this node, and in those that they lack.
	isRoundRobin := func(n shape.Node) bool { return n.Type == "RoundRobin" }
	if node := slices.IndexFunc(tree.Nodes, isRoundRobin); node >= 0 && !release.IsTold {
		release.Other = string(map[Release]Release{Lyrical: Jazzy, Jazzy: Lyrical}[g.nav2])
		release.Node = node
	}
	return release
}

func (g guesses) guesswork(tree *shape.Tree) *source.Error {
	root := tree.Nodes[0].Pos
	switch {
	case len(g.actsAs) > 0:
		ids := strings.Join(slices.Sorted(maps.Keys(g.actsAs)), " and ")
		return source.Errorf(root, "a search must know which known nodes stand in for %s", ids)
	case g.mainIsGuessed:
		return source.Errorf(root, "a search must know which tree is the main one")
	}
	// A leaf's output, or the program, may write an entry that the tree reads. Then the tree alone proves nothing.
	for _, entry := range tree.Blackboard.Entries {
		if entry.NeedsValue || entry.Read && entry.InLeafPort && !entry.IsGiven {
			return source.Errorf(entry.Pos, "a search must know the values of the variable '%s'", entry.Variable)
		}
	}
	return nil
}

func (g guesses) inWords() []string {
	choices := slices.Clone(g.choices)
	if g.mainIsGuessed {
		choices = append(choices, "Check 'main': it is a guess.")
	}
	if len(g.files) > 0 {
		choices = append(choices, "Check 'include': it has the files that were found nearby.")
	}
	if len(g.enums) > 0 {
		choices = append(choices, "Check 'enums': the names are a guess, and the values are made up.")
	}
	if len(g.conditions) > 0 {
		choices = append(choices, "Check 'conditions': it is a guess from the names and places of leaves.")
	}
	for _, id := range slices.Sorted(maps.Keys(g.actsAs)) {
		choices = append(choices,
			fmt.Sprintf("Check this guess: %s acts as %s.", source.Printable(id), inWords(g.actsAs[id])))
	}
	return choices
}

// options writes the guesses as a scenario file beside the tree would state them.
func (g guesses) options(treePath string, exactlyOnce bool) *doc.Value {
	options := doc.NewMap().Put("version", doc.Word(fmt.Sprint(g.version)))
	if g.namesRelease {
		options.Put("nav2", doc.Word(string(g.nav2)))
	}
	if g.main != "" {
		options.Put("main", doc.String(g.main))
	}
	if exactlyOnce {
		options.Put("tick", doc.Word("exactly_once"))
	}
	putList(options, "include", relativeTo(filepath.Dir(treePath), g.files))
	if len(g.enums) > 0 {
		enums := doc.NewMap()
		for value, name := range g.enums {
			enums.Put(name, doc.Word(fmt.Sprint(value)))
		}
		options.Put("enums", enums)
	}
	putList(options, "conditions", g.conditions)
	if len(g.actsAs) > 0 {
		stands := doc.NewMap()
		for _, id := range slices.Sorted(maps.Keys(g.actsAs)) {
			stands.Put(id, doc.Word(g.actsAs[id]))
		}
		options.Put("acts_as", stands)
	}
	return options
}

func putList(options *doc.Value, key string, texts []string) {
	list := doc.NewList()
	for _, text := range texts {
		list.Items = append(list.Items, doc.String(text))
	}
	if len(texts) > 0 {
		options.Put(key, list)
	}
}

func relativeTo(folder string, files []string) (paths []string) {
	for _, file := range files {
		path := source.Absolute(file)
		if relative, err := filepath.Rel(source.Absolute(folder), path); err == nil {
			path = relative
		}
		paths = append(paths, filepath.ToSlash(path))
	}
	return paths
}
