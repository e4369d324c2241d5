package lint

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/agext/levenshtein"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/source"
)

// fileKind is what a file seems meant to be, whether or not it loads.
type fileKind int

const (
	otherFile fileKind = iota
	treeFile
	scenarioFile
)

var (
	xmlExtensions = []string{".xml", ".tree", ".btproj"}
	// A YAML parser may accept these and misread them, as it takes a comment for part of a key.
	looseJSONExtensions = []string{".jsonc", ".json5"}
	extensions          = slices.Concat(xmlExtensions, looseJSONExtensions, []string{".json", ".yaml", ".yml"})
)

// These words are folded.
var (
	builtInTypes = strings.Fields(`condition action wait parallel repeat retry cooldown timeout finally chance
		sequence selector reactivesequence reactiveselector invert succeed tree`)
	nodeKeys     = strings.Fields("type name nolint child children ms times p cleanup succeed fail haltfirst $schema")
	scenarioKeys = strings.Fields("scenarios leaves defaultleaf invariants explore btcpp trees vars")
)

func mayHoldTree(name string) bool { return hasExtension(name, extensions) }

func hasExtension(path string, among []string) bool {
	return slices.Contains(among, strings.ToLower(filepath.Ext(path)))
}

// kindOfFile goes by a file's name, then by its values, and by its text if it does not parse.
func kindOfFile(disk source.Disk, path string) (fileKind, error) {
	if scenario.IsScenarioFile(path) {
		return scenarioFile, nil
	}
	info, err := disk.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return otherFile, err
	}
	if root := parseMap(disk, path); root != nil {
		if kind := kindOfMap(root); kind != otherFile || !hasExtension(path, looseJSONExtensions) {
			return kind, nil
		}
	}
	const enough = 1 << 20 // bytes
	start, err := disk.ReadStart(path, enough)
	if err != nil {
		return otherFile, err
	}
	return kindOfText(path, start), nil
}

// parseMap returns nil unless the file is a JSON or YAML map.
func parseMap(disk source.Disk, path string) *doc.Value {
	if hasExtension(path, xmlExtensions) {
		return nil
	}
	text, err := disk.Read(path)
	if err != nil {
		return nil
	}
	root := doc.Parse(text, new(source.Errors))
	if root == nil || root.Kind != doc.Map {
		return nil
	}
	return root
}

func kindOfMap(root *doc.Value) fileKind {
	has := func(key string) bool { return root.Lookup(key).Key != nil }
	hasChildren := has("child") || has("children")
	switch {
	case isBuiltIn(root), has("type") && hasChildren, isMisspeltNode(root):
		return treeFile
	case has("tree") && slices.ContainsFunc(scenarioKeys, has), has("go") && has("scenarios"):
		return scenarioFile
	case (has("type") || hasChildren) && holdsBuiltIn(root):
		return treeFile
	}
	return otherFile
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
