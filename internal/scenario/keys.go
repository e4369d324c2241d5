package scenario

import (
	"slices"

	"github.com/rehearse/rehearse/internal/doc"
)

// The keys of each map in a scenario file, in the order in which messages list them.
// Those of 'expect' come from checkKinds. A test compares them all with the JSON Schema and the docs.
var (
	fileKeys = slices.Concat(
		[]string{"tree"},
		optionsKeys(),
		[]string{"types", "vars", "shared", "agents", "world", "leaves", "default_leaf", "dt", "seed"},
		[]string{"invariants", "explore", "scenarios", "may_lack", "nolint", "go", "$schema"},
	)

	treeOptionKeys = append(optionsKeys(), "types")
	// roleKeys is the keys that give an agent a role of its own.
	roleKeys  = slices.Concat([]string{"tree"}, treeOptionKeys, []string{"leaves"})
	agentKeys = append([]string{"name", "count", "vars"}, roleKeys...)

	scenarioKeys = []string{"name", "steps", "tags", "golden", "vars", "leaves", "start"}
	startKeys    = []string{"after", "running", "passes", "cooldowns", "finished"}
	stepKeys     = []string{
		"set", "do", "leaves", "force", "ticks", "for", "at", "until", "within", "reset", "halt", "expect",
	}
	forceKeys  = []string{"node", "answers", "agent", "then"}
	expectKeys = append([]string{"agent"}, checkKeys()...)

	scriptKeys = slices.Concat(
		[]string{"answers", "cycle", "takes", "then", "succeed_when", "fail_when", "when_fresh"},
		hookKeys,
	)
	hookKeys = []string{"on_start", "on_tick", "on_success", "on_failure", "on_halt"}

	invariantKeys = []string{"name", "always", "never", "while", "eventually", "within", "possibly", "always_possibly"}
	exploreKeys   = []string{"vary", "free", "do", "dt", "reset"}
	rangeKeys     = []string{"min", "max"}
)

// keyValues is a map of the file, with its values under the proper spellings of their keys.
type keyValues map[string]*doc.Value

// given lists those of some keys that the map has.
func (m keyValues) given(keys ...string) []string {
	var found []string
	for _, key := range keys {
		if m[key] != nil {
			found = append(found, key)
		}
	}
	return found
}

// readKeys reads a map that may have only the given keys. Ok is false if that found a mistake,
// in which case a key that seems to be missing may only be misspelt.
func (l *loader) readKeys(v *doc.Value, what string, keys []string) (values keyValues, ok bool) {
	errorsBefore := len(l.errs)
	values = l.Keys(v, what, keys...)
	return values, len(l.errs) == errorsBefore
}
