package native

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// Without Go code, a node of the user's own type is read as a node of the type that 'types' declares for it.
// It keeps its written type and its other keys only for show.

// The words of 'types' that are not built-in types.
const (
	decoratorWord = "decorator"
	choiceWord    = "choice"
)

// lateTypes is the built-in types that a user's own type of the same name replaces.
var lateTypes = []string{"randomselector"}

// declaredTypes maps each of the user's types to a built-in type's name, decoratorWord or choiceWord.
type declaredTypes map[string]string

// readTypes reads a scenario file's 'types'.
func readTypes(v *doc.Value, errs *source.Errors) declaredTypes {
	words := slices.Concat([]string{decoratorWord, choiceWord}, slices.Sorted(maps.Keys(builtInTypes)))
	types := declaredTypes{}
	for _, entry := range (doc.Reader{Errs: errs}).Entries(v, "'types'") {
		own := source.Fold(entry.Key.Text)
		given := entry.Value
		at := slices.IndexFunc(words, func(word string) bool { return source.Fold(word) == source.Fold(given.Text) })
		switch {
		case slices.Contains(typeNames, own) && !slices.Contains(lateTypes, own):
			errs.Addf(entry.Key.Pos, "%s is a built-in type, and 'types' is for your own", entry.Key.Describe())
		case at < 0:
			const text = "want condition, action, decorator, choice or a built-in type, got %s"
			errs.Unknownf(given.Pos, given.Text, func() []string { return words }, text, given.Describe())
		default:
			types[entry.Key.Text] = words[at]
		}
	}
	return types
}

// declaredNode is what was written of a node that is read as another type.
type declaredNode struct {
	typ     string
	name    string
	ports   []shape.Port // the keys that the other type does not have
	assumed bool         // nothing declares the type
}

// asDeclared returns a node's own keys as those of the type that is declared for it, if one is.
func (s *Specs) asDeclared(spec *engine.Spec, node, own *doc.Value) *doc.Value {
	typ := own.Lookup("type").Value
	if typ == nil || typ.Kind != doc.Scalar {
		return own
	}
	s.assume(node, typ)
	word := s.types[typ.Text]
	if word == "" {
		return own
	}
	declared := declaredNode{typ: typ.Text, assumed: s.warnings != nil}
	read := doc.NewMap().Put("type", doc.String(cmp.Or(standInTypes[word], word)))
	if name := own.Lookup("name").Value; name != nil {
		declared.name = name.Text
	} else if isLeafWord(word) {
		read.Put("name", doc.String(typ.Text))
	}
	others := doc.NewMap()
	known := keysOf(word)
	for _, field := range own.Fields {
		key := source.Fold(field.Key.Text)
		switch {
		case key == "type":
		case key != portsKey && slices.Contains(known, key):
			read.Fields = append(read.Fields, field)
		default:
			others.Fields = append(others.Fields, field)
		}
	}
	declared.ports = keepOtherKeys(read, others, word)
	s.declared[spec] = declared
	return read
}

// keepOtherKeys adds a node's other keys to those that the engine reads, so that it fills in a subtree's ports.
// If the declared type has no room for them, it returns them to be shown as they are.
func keepOtherKeys(read, others *doc.Value, word string) []shape.Port {
	var shown []shape.Port
	switch {
	case len(others.Fields) == 0:
	case isLeafWord(word):
		read.Put(portsKey, others)
	case standInTypes[word] != "":
		read.Fields = append(read.Fields, others.Fields...)
	default:
		for _, field := range others.Fields {
			shown = append(shown, shape.Port{Name: field.Key.Text, Value: portText(field.Value), Type: shape.Ignored})
		}
	}
	return shown
}

func isLeafWord(word string) bool { return word == "condition" || word == "action" }

func portText(v *doc.Value) string {
	if v.Kind == doc.Scalar {
		return v.Text
	}
	return v.Flow()
}

// keysOf lists, folded, the keys that the engine reads for a word of 'types'.
func keysOf(word string) []string {
	keys := []string{"name", "nolint", "$schema"}
	if word == "randomSelector" { // its keys are checked only when it is built
		return append(keys, weightsKey)
	}
	const unknownKey = "no such key"
	probe := doc.NewMap().Put("type", doc.String(word)).Put(unknownKey, doc.Word("0"))
	all, _ := errors.AsType[engine.BuildErrors](new(engine.Spec).UnmarshalJSON(probe.AppendJSON(nil)))
	for _, e := range all {
		for _, key := range e.Known {
			keys = append(keys, source.Fold(key))
		}
	}
	return keys
}

// checkDeclaredChildren reports a decorator or a choice with the wrong number of children.
func (s *Specs) checkDeclaredChildren(spec *engine.Spec, pos source.Pos) {
	count := len(childrenOf(spec))
	own := source.Printable(s.declared[spec].typ)
	switch {
	case spec.Type == decoratorType && count != 1:
		s.errs.Addf(pos, "%s is a decorator, so it needs one 'child'", own)
		s.invalid[spec] = true
	case spec.Type == choiceType && count == 0:
		s.errs.Addf(pos, "%s is a choice, so it needs at least one node in 'children'", own)
		s.invalid[spec] = true
	}
}

// showAsWritten gives a node its own type and keys back, if it was read as another type.
// A leaf or a choice is scripted under its type, or else under its name.
func (s *Specs) showAsWritten(n *shape.Node, written, filled *engine.Spec) {
	declared, is := s.declared[written]
	if !is {
		return
	}
	if n.IsLeaf() {
		n.Ports = nil
		addPorts(n, filled.Ports)
	}
	n.Declared = true
	n.ActsAs = n.Type
	n.Type = declared.typ
	n.Name = declared.name
	n.Label = cmp.Or(declared.name, declared.typ)
	n.Ports = append(n.Ports, declared.ports...)
	n.Guessed = declared.assumed && n.Kind == shape.Action
	if n.IsLeaf() || n.Kind == shape.Choice {
		n.ID = declared.typ
		if declared.name != declared.typ {
			n.Alias = declared.name
		}
	}
}
