package btcpp

import (
	"maps"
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
		OptionsComment: "How to read and tick the XML. Check any acts_as: it is a guess at the rule of a node of your own.",
		Refusals: map[string]string{
			"trees": "an XML tree takes its subtrees from its own file and from <include>, not from 'trees'",
		},
		MoveOptions: moveModels,
		Load:        load,
		Recognises:  recognises,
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
		warnOfUnusedStands(r, tree)
	}
	return format.Loaded{Tree: tree, Guesswork: guessed.guesswork(tree), Starters: guessed.starters()}
}

// guesses is what was assumed in loading a bare tree.
type guesses struct {
	main   string            // its main tree, if the file has several and does not say
	actsAs map[string]string // by ID: the known node that each of the user's own is taken for
}

func (g guesses) guesswork(tree *shape.Tree) *source.Error {
	root := tree.Nodes[0].Pos
	switch {
	case len(g.actsAs) > 0:
		ids := strings.Join(slices.Sorted(maps.Keys(g.actsAs)), " and ")
		return source.Errorf(root, "a search must know which known nodes stand in for %s", ids)
	case g.main != "":
		return source.Errorf(root, "a search must know which tree is the main one")
	}
	return nil
}

// starters begins with leaves that all succeed: most may be conditions or instant, which the XML does not tell.
func (g guesses) starters() []format.Starter {
	once := g.options(false)
	exactlyOnce := g.options(true)
	return []format.Starter{
		{Actions: success, Conditions: true, Options: once},
		{Actions: running, Conditions: false, Options: once},
		{Actions: running, Conditions: true, Options: once},
		{Actions: running, Conditions: false, Options: exactlyOnce},
		{Actions: running, Conditions: true, Options: exactlyOnce},
	}
}

// options writes the guesses as a scenario file would state them.
func (g guesses) options(exactlyOnce bool) *doc.Value {
	options := doc.NewMap()
	if g.main != "" {
		options.Put("main", doc.String(g.main))
	}
	if exactlyOnce {
		options.Put("tick", doc.Word("exactly_once"))
	}
	if len(g.actsAs) > 0 {
		stands := doc.NewMap()
		for _, id := range slices.Sorted(maps.Keys(g.actsAs)) {
			stands.Put(id, doc.Word(g.actsAs[id]))
		}
		options.Put("acts_as", stands)
	}
	return options
}
