package btcpp

import (
	"fmt"
	"maps"
	"slices"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/lintrule"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// Loader is what loading needs from its caller.
type Loader struct {
	Options
	// Open returns nil after reporting an error.
	Open           func(path string, from source.Pos) *source.File
	Disk           source.Disk
	Errs, Warnings *source.Errors
}

// library is all the trees and models of a file and those it includes.
type library struct {
	Loader
	dialect
	catalog catalog
	project *project
	guesses guesses

	trees  map[string]*definition // by ID
	order  []*definition
	models map[string]*model    // by ID
	read   map[string]*document // by absolute path

	includes, elements, bytes int  // so far
	gaveUp                    bool // checking more would only repeat an error
	inUnusedTree              bool
}

// Load reads an XML file. It returns nil after reporting errors.
func (ld Loader) Load(path string, from source.Pos) *shape.Tree {
	tree, _ := ld.load(path, from)
	return tree
}

func (ld Loader) load(path string, from source.Pos) (*shape.Tree, guesses) {
	l := &library{
		Loader:  ld,
		project: newProject(ld.Disk, path),
		guesses: guesses{actsAs: map[string]string{}},
		trees:   map[string]*definition{},
		models:  map[string]*model{},
		read:    map[string]*document{},
	}
	errorsBefore := len(*l.Errs)
	failed := func() bool { return len(*l.Errs) > errorsBefore || l.Errs.Full() }

	file := l.readFiles(path, from)
	if file == nil {
		return nil, guesses{}
	}
	l.checkStands()
	main := l.mainTree(file)
	l.checkTrees(main, file)
	if main == nil || failed() || !l.isWithinLimits(main) {
		return nil, guesses{}
	}
	tree := l.expand(main)
	if failed() {
		return nil, guesses{}
	}
	l.warnOfNoVersion(tree)
	return tree, l.guesses
}

// readFiles reads the tree's file and those that go with it, and settles the dialect.
func (l *library) readFiles(path string, from source.Pos) *document {
	l.dialect = newDialect(l.Version, l.Nav2)
	for _, model := range l.Models {
		l.document(model.Text, model.Pos)
	}
	file := l.document(path, from)
	if file == nil {
		return nil
	}
	l.enter(file)
	for _, other := range l.Include {
		l.enter(l.document(other.Text, other.Pos))
	}
	if l.Guess {
		l.guessDialect(file)
	}
	l.catalog = catalogs[l.dialect]
	if l.version == Version3 && file.root.value(formatAttribute) == "4" {
		l.Warnings.Addf(file.root.pos, `the file says BTCPP_format="4", but it is run by version 3's rules`)
	}
	return file
}

// findsFiles reports whether files that are not where the XML says may be looked for.
func (l *library) findsFiles() bool { return l.Guess || l.hasBlackboard() }

var tooDeep = fmt.Sprintf("the tree is more than %d levels deep", engine.MaxDepth)

func (l *library) isWithinLimits(main *definition) bool {
	const librarysDepth = 256
	switch pos := main.element.pos; {
	case main.root.height > engine.MaxDepth:
		l.Errs.Addf(pos, "%s", tooDeep)
		return false
	case main.root.size > engine.MaxNodes:
		l.Errs.Addf(pos, "the tree has more than %d nodes once its subtrees are expanded", engine.MaxNodes)
		return false
	case main.root.height > librarysDepth:
		l.refuseInVersion4(pos, "the tree is more than %d levels deep", librarysDepth)
	}
	return true
}

const wouldNotLoad = "%s; %s would not load this"

// refuse reports what the library refuses at load, but has a plain meaning. With a version it runs, with a warning.
func (l *library) refuse(pos source.Pos, format string, args ...any) {
	if !l.hasBlackboard() {
		l.Errs.Addf(pos, format, args...)
		return
	}
	l.Warnings.Warnf(lintrule.RefusedAtLoad, pos, wouldNotLoad, fmt.Sprintf(format, args...), l.libraryName())
}

// refuseInVersion4 is refuse for what only version 4 minds.
func (l *library) refuseInVersion4(pos source.Pos, format string, args ...any) {
	if l.version == Version4 {
		l.refuse(pos, format, args...)
	}
}

// standFor returns the type that a word under 'acts_as' names, or nil.
func (l *library) standFor(word string) *nodeType {
	switch source.Fold(word) {
	case guardType.name:
		return guardType
	case standInAction.name:
		return standInAction
	}
	return l.catalog[word]
}

func (l *library) checkStands() {
	choices := func() []string { return append(l.catalog.names(), guardType.name, standInAction.name) }
	for _, id := range slices.Sorted(maps.Keys(l.ActsAs)) {
		stand := l.ActsAs[id]
		known := l.standFor(stand.Node.Text)
		if known == nil {
			name := stand.Node.Text
			l.Errs.Unknownf(stand.Node.Pos, name, choices, "no known node '%s'", source.Printable(name))
			continue
		}
		for name, value := range stand.Ports {
			if names := known.portNames(); !slices.Contains(names, name) {
				hint := source.Suggest(name, names)
				l.Errs.Addf(value.Pos, "%s has no port '%s'%s", stand.Node.Text, source.Printable(name), hint)
			}
		}
	}
}

// warnOfNoVersion gives a file without a version one warning, if a version could change what its tree does.
func (l *library) warnOfNoVersion(tree *shape.Tree) {
	if l.hasBlackboard() {
		return
	}
	if at := slices.IndexFunc(l.order, func(d *definition) bool { return d.document.isVersion3() }); at >= 0 {
		l.Warnings.Addf(l.order[at].document.root.pos,
			`without BTCPP_format="4" this is read as a version 3 file: its old names are renamed, `+
				`a SubTree's x="y" means x="{y}", and version 4's rules apply`+"\n"+
				"to follow version 3's own rules, add 'version: 3' under 'btcpp' in the scenario file")
		return
	}
	versioned := catalogs[newDialect(Version4, "")]
	for i := range tree.Nodes {
		n := &tree.Nodes[i]
		if t := versioned[n.Type]; t != nil && t.usesBlackboard() && n.IsLeaf() {
			l.Warnings.Addf(n.Pos, "without a version, %s is a scripted leaf, and leaves the blackboard alone\n"+
				"to run it as the library does, add 'version: 4' under 'btcpp' in the scenario file", n.Type)
			return
		}
	}
	for i := range tree.Nodes {
		if n := &tree.Nodes[i]; n.Type == "RoundRobin" && n.Port("wrap_around") == nil {
			l.Warnings.Addf(n.Pos, "this RoundRobin fails after its last child, as on Lyrical; earlier releases wrap\n"+
				"add yours under 'btcpp' in the scenario file: 'nav2: jazzy', or humble, kilted or lyrical")
			return
		}
	}
}
