package btcpp

import (
	"maps"
	"slices"
	"strings"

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
	trees  map[string]*definition
	order  []*definition
	models map[string]*model    // by ID
	read   map[string]*document // by file

	includes, elements, bytes int  // so far
	gaveUp                    bool // checking more would only repeat an error
}

// document is one file.
type document struct {
	root             *element
	includes         []*document
	own              []*definition
	reading, entered bool
}

// definition is one <BehaviorTree>.
type definition struct {
	id       string
	element  *element
	version3 bool
	root     *use
	state    uint8 // unchecked, checking or checked
	used     bool
}

// maxIncludes bounds the includes, which links can make endless without repeating a path.
const maxIncludes = 1000

// document reads a file, once. It returns nil after an error.
func (l *library) document(path string, from source.Pos) *document {
	id := source.Absolute(path)
	if known := l.read[id]; known != nil && known.reading {
		l.Errs.Addf(from, "%s includes itself, by way of this line", path)
		return nil
	} else if known != nil {
		return known
	}
	d := &document{root: l.parse(path, from), reading: true}
	if d.root == nil {
		return nil
	}
	l.read[id] = d
	format, models := d.root.value("BTCPP_format"), 0
	for _, e := range d.root.children {
		if e.tag == "include" {
			d.includes = append(d.includes, l.include(e))
		}
	}
	for _, e := range d.root.children {
		switch e.tag {
		case "include":
		case "TreeNodesModel":
			if models++; models > 1 {
				l.Errs.Addf(e.pos, "a file can have only one <TreeNodesModel>")
			}
			for _, entry := range e.children {
				l.models[entry.value("ID")] = newModel(entry)
			}
		case "BehaviorTree":
			d.own = append(d.own, l.define(e, d.root, format == "" || format == "3"))
		default:
			l.Errs.Unknownf(e.pos, e.tag, func() []string { return []string{"BehaviorTree", "TreeNodesModel", "include"} },
				"<%s> cannot stand directly in <root>", source.Brief(e.tag))
		}
	}
	d.reading = false
	return d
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
	if l.bytes += len(file.Text); l.bytes > source.MaxFileSize {
		l.Errs.Addf(from, "with this one, the tree's files are larger than the limit of %d MiB", source.MaxFileSize>>20)
		return nil
	}
	root, err := parseXML(file, &l.elements)
	if err == nil && root.tag != "root" {
		root, err = nil, source.Errorf(root.pos, "the top element must be <root>, not <%s>", source.Brief(root.tag))
	}
	l.Errs.Add(from, err)
	return root
}

func (l *library) include(e *element) *document {
	l.includes++
	switch path := e.attribute("path"); {
	case len(*l.Errs) > 0 && l.includes > maxIncludes:
	case l.includes > maxIncludes:
		l.Errs.Addf(e.pos, "the tree's files have more than the limit of %d includes", maxIncludes)
	case path == nil:
		l.Errs.Addf(e.pos, "<include> needs a path")
	case e.attribute("ros_pkg") != nil:
		l.Errs.Addf(e.attribute("ros_pkg").pos, "ros_pkg needs a ROS installation; give a path relative to this file")
	default:
		return l.document(l.Disk.Beside(e.pos.Name(), path.value), path.pos)
	}
	return nil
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
	if len(d.own) > 0 && d.own[0].version3 {
		l.Warnings.Addf(d.root.pos, `without BTCPP_format="4" this is read as a version 3 file: its old names are renamed, `+
			`a SubTree's x="y" means x="{y}", and version 4's rules apply`)
	}
}

func (l *library) define(e, root *element, version3 bool) *definition {
	d := &definition{id: e.value("ID"), element: e, version3: version3}
	switch {
	case d.id == "" && len(root.children) > 1:
		l.Errs.Addf(e.pos, "<BehaviorTree> needs an ID, unless it is all that <root> holds")
	case catalog[d.id] != nil || refused[d.id] != "":
		l.Errs.Addf(e.pos, "a tree cannot have the ID '%s', which is a node's", d.id)
	case strings.ContainsAny(d.id, " \t\n<>&\"'/\\:*?|."):
		l.Errs.Addf(e.pos, `a tree's ID cannot have white space or any of < > & " ' / \ : * ? | .`)
	}
	if len(e.children) != 1 {
		l.Errs.Addf(e.pos, "<BehaviorTree> needs exactly one child, and has %d", len(e.children))
	}
	return d
}

// main returns the tree to run, or nil after an error.
func (l *library) main(root *element, own []*definition) *definition {
	name := l.Main
	if given := root.attribute("main_tree_to_execute"); name.Text == "" && given != nil {
		name = Word{given.value, given.pos}
	}
	switch {
	case name.Text != "":
		if l.trees[name.Text] == nil {
			l.Errs.Addf(name.Pos, "no tree '%s'%s", source.Printable(name.Text), source.Suggest(name.Text, l.treeIDs()))
		}
		return l.trees[name.Text]
	case len(own) == 0 && len(l.order) > 0:
		l.Errs.Addf(root.pos, "the file has only included trees; choose one with main_tree_to_execute, or in the scenario file, as in btcpp: {main: %s}",
			source.Brief(l.order[0].id))
		return nil
	case len(own) == 0:
		l.Errs.Addf(root.pos, "the file has no <BehaviorTree>")
		return nil
	case len(own) > 1 && l.Guess:
		l.Warnings.Addf(root.pos, "the file has several trees and no main_tree_to_execute; '%s' is taken as the main one", own[0].id)
	case len(own) > 1:
		l.Errs.Addf(root.pos, "the file has several trees; choose one with main_tree_to_execute, or in the scenario file, as in btcpp: {main: %s}",
			source.Brief(own[0].id))
		return nil
	}
	return l.trees[own[0].id]
}

// treeIDs lists the IDs to suggest from, or none if there are too many to compare.
func (l *library) treeIDs() []string {
	const most = 1000
	if len(l.trees) > most {
		return nil
	}
	return slices.Sorted(maps.Keys(l.trees))
}
