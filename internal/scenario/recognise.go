package scenario

import (
	"slices"

	"github.com/rehearse/rehearse/internal/format"
)

// ownKeys is those of a scenario file, folded, that few other files have beside a 'tree'.
var ownKeys = append([]string{"scenarios", "leaves", "defaultleaf", "invariants", "explore", "vars"}, optionsKeys()...)

// Recognises reports whether a file is meant to be a scenario file, whatever its name and even if it would not load.
func Recognises(c format.Candidate) bool {
	if c.Has("tree") && slices.ContainsFunc(ownKeys, c.Has) || c.Has("go") && c.Has("scenarios") {
		return true
	}
	// Other files may use one of our words by chance, so one that does not parse must also begin as ours do.
	isOwn := func(key string) bool { return slices.Contains(ownKeys, key) }
	first := c.FirstKey()
	keys := c.Keys()
	return (first == "tree" || first == "go" || isOwn(first)) && slices.Contains(keys, "tree") && slices.ContainsFunc(keys, isOwn)
}
