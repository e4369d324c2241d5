package native

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/agext/levenshtein"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/format"
	"github.com/rehearse/rehearse/internal/source"
)

// assume declares an unknown type of a bare tree as what its first node looks like, and warns of it.
func (s *Specs) assume(node, typ *doc.Value) {
	folded := source.Fold(typ.Text)
	isKnown := s.types[typ.Text] != "" || slices.Contains(typeNames, folded)
	if s.warnings == nil || isKnown || folded == "" || isNearMiss(node) {
		return
	}
	word := likeliestWord(node, typ.Text)
	s.types[typ.Text] = word
	const text = "the type %s is not known, so it is taken to be of type %s; a scenario file's 'types' can say"
	s.warnings.Addf(typ.Pos, text, typ.Describe(), word)
}

func childrenIn(node *doc.Value) []*doc.Value {
	return slices.Concat(node.Lookup("child").Value.Each(), node.Lookup("children").Value.Each())
}

// isNearMiss reports whether a node's type is likelier to be a misspelt built-in type than the user's own.
// Two edits lead from "wait" to "walk" and from "chance" to "chase", so a leaf may be that far only from a long name.
func isNearMiss(node *doc.Value) bool {
	const longName = 8
	typ := writtenType(node)
	return slices.ContainsFunc(typeNames, func(builtIn string) bool {
		edits := levenshtein.Distance(typ, builtIn, nil)
		if edits != 2 {
			return edits < 2
		}
		hasChildren := len(childrenIn(node)) > 0
		return len(builtIn) >= longName || hasSameLetters(typ, builtIn) || hasChildren && typ[0] == builtIn[0]
	})
}

func hasSameLetters(a, b string) bool {
	return slices.Equal(slices.Sorted(slices.Values([]rune(a))), slices.Sorted(slices.Values([]rune(b))))
}

// conditionName matches names such as isHurt, can_see, hpBelow and inRange.
var conditionName = regexp.MustCompile(`^(?i:is|are|has|can|should|needs?|was|sees?|in|at|check)([A-Z_-]|$)|` +
	`([a-z](Below|Above|Near|Reached|Ready|Visible|Condition)|[_-](below|above|near|reached|ready|visible)|\?)$`)

// likeliestWord is what 'types' would most likely say of a node's type.
func likeliestWord(node *doc.Value, typ string) string {
	switch {
	case node.Lookup("child").Value != nil:
		return decoratorWord
	case len(childrenIn(node)) == 0 && conditionName.MatchString(typ):
		return "condition"
	case len(childrenIn(node)) == 0:
		return "action"
	case strings.Contains(source.Fold(typ), "sequence"):
		return "sequence"
	case strings.Contains(source.Fold(typ), "parallel"):
		return "parallel"
	default:
		return choiceWord
	}
}

// noteAssumptions records the types that were assumed for a bare tree.
func (s *Specs) noteAssumptions(loaded *format.Loaded, root source.Pos) {
	if s.warnings == nil || len(s.types) == 0 {
		return
	}
	names := slices.Sorted(maps.Keys(s.types))
	loaded.Types = doc.NewMap()
	for _, name := range names {
		loaded.Types.Put(name, doc.Word(s.types[name]))
	}
	list := source.Printable(strings.Join(names, " and "))
	guesswork := source.Errorf(root, "a search must know which known types stand in for %s", list)
	loaded.Guesswork = cmp.Or(loaded.Guesswork, guesswork)
}
