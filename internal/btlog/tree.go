package btlog

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/rehearse/rehearse/engine"
)

// Tree is the tree that a log was made of.
type Tree struct {
	// Nodes is depth first. The child of a SubTree is the root of its tree.
	Nodes  []*Element
	mainID string
	models []*Element
	byUID  map[uint16]int32
}

// Element is one of the log's XML.
type Element struct {
	Tag        string
	Attributes []Attribute
	Children   []*Element
}

// Attribute is one of an element's.
type Attribute struct{ Name, Value string }

// Lookup returns the value of an attribute.
func (e *Element) Lookup(name string) (value string, has bool) {
	for _, a := range e.Attributes {
		if a.Name == name {
			return a.Value, true
		}
	}
	return "", false
}

func (e *Element) value(name string) string {
	value, _ := e.Lookup(name)
	return value
}

const subTreeTag = "SubTree"

// treeReader joins the trees of a log into one. Each use of a subtree has a tree of its own there.
type treeReader struct {
	Tree
	unused map[string]*Element // by full path
}

func readTree(text []byte) (*Tree, error) {
	root, err := parse(text)
	if err != nil {
		return nil, err
	}
	r := treeReader{Tree: Tree{byUID: map[uint16]int32{}}, unused: map[string]*Element{}}
	for _, e := range root.Children {
		if e.Tag == "TreeNodesModel" {
			r.models = e.Children
		} else if len(e.Children) == 1 {
			r.unused[e.value("_fullpath")] = e
		}
	}
	main, err := r.take("")
	if err != nil {
		return nil, err
	}
	r.mainID = main.value("ID")
	return &r.Tree, r.add(main.Children[0], 1)
}

func (r *treeReader) take(path string) (*Element, error) {
	tree := r.unused[path]
	if tree == nil {
		return nil, fmt.Errorf("it has no tree for the path %q", path)
	}
	delete(r.unused, path)
	return tree, nil
}

func (r *treeReader) add(e *Element, depth int) error {
	uid, err := strconv.ParseUint(e.value("_uid"), 10, 16)
	_, isTaken := r.byUID[uint16(uid)]
	switch {
	case err != nil || isTaken:
		return fmt.Errorf("a node %q has no UID of its own", e.Tag)
	case depth > engine.MaxDepth:
		return errTooDeep
	}
	r.byUID[uint16(uid)] = int32(len(r.Nodes))
	r.Nodes = append(r.Nodes, e)
	if e.Tag == subTreeTag {
		tree, err := r.take(e.value("_fullpath"))
		if err != nil {
			return err
		}
		e.Children = tree.Children
	}
	e.tidy()
	for _, child := range e.Children {
		if err := r.add(child, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// tidy gives a node back the attributes that its author wrote, as far as those are known.
func (e *Element) tidy() {
	path := e.value("_fullpath")
	name := path[strings.LastIndexByte(path, '/')+1:]
	_, hasName := e.Lookup("name")
	if e.Tag == subTreeTag && !hasName && name != e.value("ID")+"::"+e.value("_uid") {
		e.Attributes = append(e.Attributes, Attribute{Name: "name", Value: name})
	}
	e.Attributes = slices.DeleteFunc(e.Attributes, func(a Attribute) bool {
		return a.Name == "_uid" || a.Name == "_fullpath" || a == Attribute{Name: "name", Value: e.Tag}
	})
}

var errTooDeep = fmt.Errorf("it has more than the limit of %d levels", engine.MaxDepth)

// parse returns the top element.
func parse(text []byte) (*Element, error) {
	const levelsAboveTree = 3
	document := new(Element)
	open := []*Element{document}
	for in := xml.NewDecoder(bytes.NewReader(text)); len(open) > 0; {
		token, err := in.RawToken()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		switch token := token.(type) {
		case xml.StartElement:
			e := elementOf(token)
			open[len(open)-1].Children = append(open[len(open)-1].Children, e)
			open = append(open, e)
		case xml.EndElement:
			open = open[:len(open)-1]
		}
		if len(open) > engine.MaxDepth+levelsAboveTree {
			return nil, errTooDeep
		}
	}
	if len(open) != 1 || len(document.Children) != 1 {
		return nil, errors.New("it is not one whole XML element")
	}
	return document.Children[0], nil
}

func elementOf(token xml.StartElement) *Element {
	e := &Element{Tag: fullName(token.Name)}
	for _, a := range token.Attr {
		e.Attributes = append(e.Attributes, Attribute{Name: fullName(a.Name), Value: a.Value})
	}
	return e
}

func fullName(name xml.Name) string {
	if name.Space == "" {
		return name.Local
	}
	return name.Space + ":" + name.Local
}
