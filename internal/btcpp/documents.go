package btcpp

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/source"
)

// Options are a scenario file's 'btcpp' settings.
type Options struct {
	Main        Word
	Models      []Word // paths
	ExactlyOnce bool
	ActsAs      map[string]Stand
	// Guess lets an unknown control act as a Sequence, and an unknown decorator pass
	// its child's answer on. That is enough to draw a tree, but not to judge it.
	Guess bool
}

// Word is a name or a path, and where it was written.
type Word struct {
	Text string
	Pos  source.Pos
}

// Stand says which known node one of the user's own acts as, and gives it ports.
type Stand struct {
	Node  Word
	Ports map[string]Word
}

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
	models map[string]*element // by ID
	read   map[string]bool     // by file; true while it is being read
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

// maxIncludes bounds the nesting of includes, which links can make endless without repeating a path.
const maxIncludes = 64

// document reads a file, and returns its top element and its own trees. A file is read once.
func (l *library) document(path string, from source.Pos, depth int) (root *element, own []*definition) {
	id, _ := filepath.Abs(path)
	if reading, known := l.read[id]; reading || depth > maxIncludes {
		l.Errs.Addf(from, "%s includes itself, by way of this line", path)
		return nil, nil
	} else if known {
		return nil, nil
	}
	l.read[id] = true
	defer func() { l.read[id] = false }()
	file := l.Open(path, from)
	if file == nil {
		return nil, nil
	}
	root, err := parseXML(file)
	if err == nil && root.tag != "root" {
		err = source.Errorf(root.pos, "the top element must be <root>, not <%s>", root.tag)
	}
	if l.Errs.Add(from, err); err != nil {
		return nil, nil
	}
	for _, e := range root.children {
		if e.tag == "include" {
			l.include(e, depth)
		}
	}
	format := root.value("BTCPP_format")
	for _, e := range root.children {
		switch e.tag {
		case "include":
		case "TreeNodesModel":
			for _, entry := range e.children {
				l.models[entry.value("ID")] = entry
			}
		case "BehaviorTree":
			own = append(own, l.define(e, root, format == "" || format == "3"))
		default:
			l.Errs.Addf(e.pos, "<%s> cannot stand directly in <root>%s", e.tag, source.Suggest(e.tag, []string{"BehaviorTree", "TreeNodesModel", "include"}))
		}
	}
	if len(own) > 0 && own[0].version3 {
		l.Warnings.Addf(root.pos, `without BTCPP_format="4" this is read as a version 3 file: its old names are renamed, and version 4's rules apply`)
	}
	return root, own
}

func (l *library) include(e *element, depth int) {
	switch path := e.attribute("path"); {
	case path == nil:
		l.Errs.Addf(e.pos, "<include> needs a path")
	case e.attribute("ros_pkg") != nil:
		l.Errs.Addf(e.attribute("ros_pkg").pos, "ros_pkg needs a ROS installation; give a path relative to this file")
	default:
		l.document(l.Disk.Beside(e.pos.Name(), path.value), path.pos, depth+1)
	}
}

func (l *library) define(e, root *element, version3 bool) *definition {
	d := &definition{id: e.value("ID"), element: e, version3: version3}
	switch {
	case d.id == "" && len(root.children) > 1:
		l.Errs.Addf(e.pos, "<BehaviorTree> needs an ID, unless it is all that <root> holds")
	case catalog[d.id] != nil:
		l.Errs.Addf(e.pos, "a tree cannot have the ID '%s', which is a node's", d.id)
	case strings.ContainsAny(d.id, " \t\n<>&\"'/\\:*?|."):
		l.Errs.Addf(e.pos, `a tree's ID cannot have white space or any of < > & " ' / \ : * ? | .`)
	}
	if len(e.children) != 1 {
		l.Errs.Addf(e.pos, "<BehaviorTree> needs exactly one child, and has %d", len(e.children))
	}
	l.trees[d.id], l.order = d, append(l.order, d) // a later tree replaces an earlier one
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
			l.Errs.Addf(name.Pos, "no tree '%s'%s", source.Line(name.Text), source.Suggest(name.Text, l.treeIDs()))
		}
		return l.trees[name.Text]
	case len(own) == 0:
		l.Errs.Addf(root.pos, "the file has no <BehaviorTree>")
		return nil
	case len(own) > 1 && l.Guess:
		l.Warnings.Addf(root.pos, "the file has several trees and no main_tree_to_execute; '%s' is taken as the main one", own[0].id)
	case len(own) > 1:
		l.Errs.Addf(root.pos, "the file has several trees (%s); choose one with main_tree_to_execute, or with btcpp: {main: ID} in the scenario file",
			strings.Join(l.treeIDs(), ", "))
		return nil
	}
	return l.trees[own[0].id]
}

func (l *library) treeIDs() (ids []string) {
	for id := range l.trees {
		ids = append(ids, id)
	}
	slices.Sort(ids)
	return ids
}
