package scenario

import (
	"slices"

	"github.com/rehearse/rehearse/internal/format"
)

// telltaleKeys is the keys of a scenario file that few other files have beside a 'tree'.
// They are spelt as [source.Fold] leaves them.
var telltaleKeys = append(
	[]string{"scenarios", "leaves", "defaultleaf", "invariants", "explore", "vars"},
	optionsKeys()...,
)

func isTelltale(key string) bool { return slices.Contains(telltaleKeys, key) }

// Recognises reports whether a file is meant to be a scenario file, whatever its name and even if it would not load.
func Recognises(c format.Candidate) bool {
	if c.Has("tree") && slices.ContainsFunc(telltaleKeys, c.Has) {
		return true
	}
	if (c.Has("go") || c.Has("agents")) && c.Has("scenarios") {
		return true
	}
	// Other files may use one of our words by chance, so one that does not parse must also begin as ours do.
	first := c.FirstKey()
	beginsLikeOurs := first == "tree" || first == "go" || isTelltale(first)
	keys := c.Keys()
	return beginsLikeOurs && slices.Contains(keys, "tree") && slices.ContainsFunc(keys, isTelltale)
}
