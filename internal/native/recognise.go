package native

import (
	"regexp"
	"slices"
	"strings"

	"github.com/agext/levenshtein"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/format"
	"github.com/rehearse/rehearse/internal/source"
)

// These words are folded.
var (
	builtInTypes = foldedTypes()
	nodeKeys     = strings.Fields("type name nolint child children ms times p cleanup succeed fail haltfirst $schema")
)

func foldedTypes() []string {
	types := []string{"tree"}
	for name := range kinds {
		types = append(types, source.Fold(name))
	}
	return types
}

func recognises(c format.Candidate) bool {
	return c.Map != nil && isNode(c) || isBrokenNode(c)
}

func isNode(c format.Candidate) bool {
	hasChildren := c.Has("child") || c.Has("children")
	if isBuiltIn(c.Map) || isMisspeltNode(c.Map) || c.Has("type") && hasChildren {
		return true
	}
	return (c.Has("type") || hasChildren) && holdsBuiltIn(c.Map)
}

func typeOf(v *doc.Value) string {
	if typ := v.Lookup("type").Value; typ != nil {
		return source.Fold(typ.Text)
	}
	return ""
}

func isBuiltIn(v *doc.Value) bool { return slices.Contains(builtInTypes, typeOf(v)) }

// holdsBuiltIn finds a node's children, however their key is spelt.
func holdsBuiltIn(v *doc.Value) bool {
	return slices.ContainsFunc(v.Fields, func(field doc.Field) bool {
		return slices.ContainsFunc(field.Value.Each(), isBuiltIn)
	})
}

// isMisspeltNode reports whether a map has only a node's keys, and a type that is a slip away from a built-in one.
func isMisspeltNode(v *doc.Value) bool {
	const slip = 2 // edits, which is what two swapped letters take
	for _, field := range v.Fields {
		if !slices.Contains(nodeKeys, source.Fold(field.Key.Text)) {
			return false
		}
	}
	typ := typeOf(v)
	return slices.ContainsFunc(builtInTypes, func(builtIn string) bool {
		return strings.HasPrefix(typ, builtIn[:1]) && levenshtein.Distance(typ, builtIn, nil) <= slip
	})
}

var anyType = regexp.MustCompile(`(?i)(?:^|[^\w-])type["']?\s*:?\s*["']?([\w-]+)`)

// isBrokenNode looks for the words of a tree in a file that does not parse. Other files may use
// one of those words by chance, so a file must also begin as a node does, or else have many of them.
func isBrokenNode(c format.Candidate) bool {
	nodes := 0
	for _, typ := range c.Words(anyType) {
		if slices.Contains(builtInTypes, typ) {
			nodes++
		}
	}
	keys := c.Keys()
	hasChildren := slices.Contains(keys, "child") || slices.Contains(keys, "children")
	return nodes > 0 && beginsAsNode(c.FirstKey(), keys) || nodes > 1 && hasChildren
}

// beginsAsNode reports whether only a node's keys come before the first type.
func beginsAsNode(first string, keys []string) bool {
	isForeign := func(key string) bool { return !slices.Contains(nodeKeys, key) }
	beforeType := keys[:max(0, slices.Index(keys, "type"))]
	return !isForeign(first) && !slices.ContainsFunc(beforeType, isForeign)
}
