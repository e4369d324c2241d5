package btcpp

import (
	"maps"
	"slices"

	"github.com/rehearse/rehearse/internal/source"
)

// document is one file.
type document struct {
	root             *element
	includes         []*document
	own              []*definition
	reading, entered bool
}

const formatAttribute = "BTCPP_format"

// isVersion3 goes by what the file says of itself.
func (d *document) isVersion3() bool {
	format := d.root.value(formatAttribute)
	return format == "" || format == "3"
}

// definition is one <BehaviorTree>.
type definition struct {
	id       string
	element  *element
	document *document
	root     *use
	state    checkState
	used     bool // the main tree has it

	subTreeNames map[string]bool // of its <SubTree>s so far
}

// document reads a file, once. It returns nil after an error.
func (l *library) document(path string, from source.Pos) *document {
	id := source.Absolute(path)
	if known := l.read[id]; known != nil && known.reading {
		l.Errs.Addf(from, "%s includes itself, by way of this line", path)
		return nil
	} else if known != nil {
		return known
	}
	root := l.parse(path, from)
	if root == nil {
		return nil
	}
	d := &document{root: root, reading: true}
	l.read[id] = d
	// The included files come first, so that this file's models replace theirs.
	for _, e := range root.children {
		if e.tag == "include" {
			d.includes = append(d.includes, l.include(e))
		}
	}
	l.readParts(d)
	d.reading = false
	return d
}

func (l *library) readParts(d *document) {
	hasModel := false
	for _, e := range d.root.children {
		switch e.tag {
		case "include":
		case "BehaviorTree":
			d.own = append(d.own, &definition{id: e.value("ID"), element: e, document: d})
		case "TreeNodesModel":
			if hasModel {
				l.lenient().Addf(e.pos, "a file can have only one <TreeNodesModel>")
			}
			hasModel = true
			for _, entry := range e.children {
				l.models[entry.value("ID")] = &model{entry}
			}
		default:
			parts := func() []string { return []string{"BehaviorTree", "TreeNodesModel", "include"} }
			l.forStrayPart(d).Unknownf(e.pos, e.tag, parts, "<%s> cannot stand directly in <root>", source.Brief(e.tag))
		}
	}
}

// forStrayPart is where an unknown element in <root> goes. The library passes over it, but it may be the only tree.
func (l *library) forStrayPart(d *document) *source.Errors {
	isTree := func(e *element) bool { return e.tag == "BehaviorTree" || e.tag == "include" }
	if !slices.ContainsFunc(d.root.children, isTree) {
		return l.Errs
	}
	return l.lenient()
}

// lenient is where a fault in a file's outline goes. The version of a bare tree is not yet known, but it will have one.
func (l *library) lenient() *source.Errors {
	if l.findsFiles() {
		return l.Warnings
	}
	return l.Errs
}

// parse returns a file's <root>, or nil after an error.
func (l *library) parse(path string, from source.Pos) *element {
	if l.bytes > source.MaxFileSize || l.elements > MaxElements {
		return nil
	}
	file := l.Open(path, from)
	if file == nil {
		return nil
	}
	l.bytes += len(file.Text)
	if l.bytes > source.MaxFileSize {
		l.Errs.Addf(from, "with this one, the tree's files are larger than the limit of %d MiB", source.MaxFileSize>>20)
		return nil
	}
	root, err := parseXML(file, &l.elements)
	if err != nil {
		l.Errs.Add(from, err)
		return nil
	}
	if root.tag != "root" {
		l.Errs.Addf(root.pos, "the top element must be <root>, not <%s>", source.Brief(root.tag))
		return nil
	}
	return root
}

// enter gives a document's trees their IDs. A later tree replaces an earlier one, and a file may
// be included again, so it goes backwards: the first tree that it meets with an ID keeps that ID.
func (l *library) enter(d *document) {
	if d == nil || d.entered {
		return
	}
	d.entered = true
	for _, tree := range slices.Backward(d.own) {
		if l.trees[tree.id] == nil {
			l.trees[tree.id] = tree
		}
	}
	for _, included := range slices.Backward(d.includes) {
		l.enter(included)
	}
	l.order = append(l.order, d.own...)
}

// treeIDs lists the IDs to suggest from, or none if there are too many to compare.
func (l *library) treeIDs() []string {
	const most = 1000
	if len(l.trees) > most {
		return nil
	}
	return slices.Sorted(maps.Keys(l.trees))
}
