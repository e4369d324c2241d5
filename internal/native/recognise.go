package native

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/agext/levenshtein"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/format"
	"github.com/rehearse/rehearse/internal/source"
)

// typeNames is the built-in values of the key "type", folded.
var typeNames = append(slices.Sorted(maps.Keys(foldedTypes)), subtreeType)

// recognises is the format's Recognises.
func recognises(c format.Candidate) bool {
	return isNode(c) || isBrokenNode(c)
}

// isNode reports whether a file that parses is meant to be a node.
func isNode(c format.Candidate) bool {
	if c.Map == nil {
		return false
	}
	if isBuiltIn(c.Map) || isMisspeltNode(c.Map) {
		return true
	}
	hasType := c.Has("type")
	hasChildren := c.Has("child") || c.Has("children")
	if hasType && hasChildren {
		return true
	}
	return (hasType || hasChildren) && hasBuiltInChild(c.Map)
}

// writtenType returns the type that a map gives, folded, or "".
func writtenType(v *doc.Value) string {
	if typ := v.Lookup("type").Value; typ != nil {
		return source.Fold(typ.Text)
	}
	return ""
}

func isBuiltIn(v *doc.Value) bool { return slices.Contains(typeNames, writtenType(v)) }

// hasBuiltInChild looks under every key, as the key of the children may be misspelt.
func hasBuiltInChild(v *doc.Value) bool {
	return slices.ContainsFunc(v.Fields, func(field doc.Field) bool {
		return slices.ContainsFunc(field.Value.Each(), isBuiltIn)
	})
}

// isMisspeltNode reports whether a map has only a node's keys, and a type that is nearly a built-in one.
func isMisspeltNode(v *doc.Value) bool {
	const mostEdits = 2 // two swapped letters count as two edits
	for _, field := range v.Fields {
		if !slices.Contains(nodeKeys, source.Fold(field.Key.Text)) {
			return false
		}
	}
	typ := writtenType(v)
	return slices.ContainsFunc(typeNames, func(builtIn string) bool {
		firstLetter := builtIn[:1]
		return strings.HasPrefix(typ, firstLetter) && levenshtein.Distance(typ, builtIn, nil) <= mostEdits
	})
}

// anyType matches the key "type", even with its quotes or colon missing. Its group is the value.
var anyType = regexp.MustCompile(`(?i)(?:^|[^\w-])type["']?\s*:?\s*["']?([\w-]+)`)

// isBrokenNode looks for the words of a tree in a file that does not parse. Other files may use
// one of those words by chance, so a file must also begin as a node does, or else have many of them.
func isBrokenNode(c format.Candidate) bool {
	nodes := 0
	for _, typ := range c.Words(anyType) {
		if slices.Contains(typeNames, typ) {
			nodes++
		}
	}
	keys := c.Keys()
	hasChildren := slices.Contains(keys, "child") || slices.Contains(keys, "children")
	if nodes > 1 && hasChildren {
		return true
	}
	return nodes > 0 && beginsAsNode(c.FirstKey(), keys)
}

// beginsAsNode reports whether only a node's keys come before the first type.
func beginsAsNode(first string, keys []string) bool {
	isForeign := func(key string) bool { return !slices.Contains(nodeKeys, key) }
	beforeType := keys[:max(0, slices.Index(keys, "type"))]
	return !isForeign(first) && !slices.ContainsFunc(beforeType, isForeign)
}
