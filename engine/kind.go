package engine

import (
	"cmp"
	"slices"
	"strings"
)

// kind is a type of node, and the index of its row in [kinds].
type kind uint8

const (
	kindCondition kind = iota
	kindAction
	kindWait
	kindParallel
	kindRepeat
	kindRetry
	kindCooldown
	kindTimeout
	kindFinally
	kindChance
	kindSequence
	kindSelector
	kindReactiveSequence
	kindReactiveSelector
	kindInvert
	kindSucceed
	kindSubtree
	kindCustom // the kinds before it have names that no custom type may take

	// A custom type may have the name of one of these, and then wins. Every new kind goes here.
	kindRandomSelector
	kindWaitFor
)

// traits is all that the engine knows about a kind, apart from the rule of a
// stop, which is in [Agent.apply].
type traits struct {
	name     string   // the "type" in a spec
	label    string   // what a trace shows, if that is not the name
	required []string // the keys that a spec must give, besides "child" or "children"
	optional []string
	children arity
	goOnly   bool // no spec can name it

	// Of a stop.
	memory   memoryKind // decides its memory words, and what state keys and snapshots store
	instant  bool       // it never answers running
	haltHook bool       // a halt calls the user's hook
	rolls    bool       // it may draw from the agent's generator

	// Of a junction. These are its whole rule.
	junction  bool
	reactive  bool   // every tick begins at its first child
	goesOn    Status // the answer on which it moves to its next child
	onSuccess Status // its answer when a child's success ends its walk, if that is not success
	onFailure Status // the same for a failure
}

// kinds has one row for each kind. TestEveryKind takes each row through the
// reference model, state keys, snapshots and specs.
var kinds = [...]traits{
	kindCondition: {
		name:     "condition",
		required: []string{"name"},
		optional: []string{portsKey},
		instant:  true,
	},
	kindAction: {
		name:     "action",
		required: []string{"name"},
		optional: []string{portsKey},
		haltHook: true,
	},
	kindWait: {
		name:     "wait",
		required: []string{"ms"},
		memory:   memoryStartTime,
	},
	kindParallel: {
		name:     "parallel",
		optional: []string{"succeed", "fail"},
		children: manyChildren,
		memory:   memoryChildAnswers,
	},
	kindRepeat: {
		name:     "repeat",
		required: []string{"times"},
		children: oneChild,
		memory:   memoryCount,
	},
	kindRetry: {
		name:     "retry",
		required: []string{"times"},
		children: oneChild,
		memory:   memoryCount,
	},
	kindCooldown: {
		name:     "cooldown",
		required: []string{"ms"},
		optional: []string{"from"},
		children: oneChild,
		memory:   memoryLastingTime,
	},
	kindTimeout: {
		name:     "timeout",
		required: []string{"ms"},
		children: oneChild,
		memory:   memoryStartTime,
	},
	kindFinally: {
		name:     "finally",
		required: []string{"cleanup"},
		children: oneChild,
		memory:   memoryPendingCleanup,
	},
	kindChance: {
		name:     "chance",
		required: []string{"p"},
		children: oneChild,
		rolls:    true,
	},
	kindSequence: {
		name:     "sequence",
		children: manyChildren,
		junction: true,
		goesOn:   Success,
	},
	kindSelector: {
		name:     "selector",
		children: manyChildren,
		junction: true,
		goesOn:   Failure,
	},
	kindReactiveSequence: {
		name:     "reactiveSequence",
		label:    "reactive-sequence",
		optional: []string{"haltFirst"},
		children: manyChildren,
		junction: true,
		reactive: true,
		goesOn:   Success,
	},
	kindReactiveSelector: {
		name:     "reactiveSelector",
		label:    "reactive-selector",
		optional: []string{"haltFirst"},
		children: manyChildren,
		junction: true,
		reactive: true,
		goesOn:   Failure,
	},
	kindInvert: {
		name:      "invert",
		children:  oneChild,
		junction:  true,
		onSuccess: Failure,
		onFailure: Success,
	},
	kindSucceed: {
		name:      "succeed",
		children:  oneChild,
		junction:  true,
		onFailure: Success,
	},
	kindSubtree: { // only in specs: a registry puts the subtree in its place
		name:     "tree",
		required: []string{"name"},
		optional: []string{portsKey},
	},
	kindCustom: { // each custom type has its own name and keys
		children: anyChildren,
		memory:   memoryCustom,
		haltHook: true,
		rolls:    true,
	},
	kindRandomSelector: {
		name:     "randomSelector",
		label:    "random-selector",
		optional: []string{weightsKey},
		children: manyChildren,
		memory:   memoryChildAnswers,
		rolls:    true,
	},
	kindWaitFor: { // it has no duration, and its timer is set to the time at which it ends
		name:   "waitFor",
		goOnly: true,
		memory: memoryStartTime,
	},
}

// arity is how many children a kind takes.
type arity uint8

const (
	noChildren   arity = iota
	oneChild           // under the key "child"
	manyChildren       // under the key "children"
	anyChildren        // none, or under either key
)

// commonKeys are the keys that a spec of any kind may have.
var commonKeys = []string{"type", "name", "nolint"}

func (k kind) traits() *traits { return &kinds[k] }

// kindOf finds the kind for a type's name, however it is spelt. Any other name may be a custom type's.
func kindOf(name string) kind {
	name = foldSpelling(name)
	for k := range kindCustom {
		if strings.EqualFold(k.traits().name, name) {
			return k
		}
	}
	return kindCustom
}

// kindsInSpecs lists the kinds that a spec can name, if no custom type has taken the name.
var kindsInSpecs = listKindsInSpecs()

func listKindsInSpecs() []kind {
	var named []kind
	for k := range kind(len(kinds)) {
		if k != kindCustom && !k.traits().goOnly {
			named = append(named, k)
		}
	}
	return named
}

// foldSpelling lowers a word's case, and removes "-" and "_".
func foldSpelling(word string) string {
	word = strings.ReplaceAll(word, "-", "")
	word = strings.ReplaceAll(word, "_", "")
	return strings.ToLower(word)
}

func (t *traits) requires(key string) bool { return slices.Contains(t.required, key) }

func (t *traits) takes(key string) bool { return t.requires(key) || slices.Contains(t.optional, key) }

// knownKeys lists every key that a spec of the kind may have, in the order that errors suggest them.
func (t *traits) knownKeys() []string {
	var childKeys []string
	switch t.children {
	case oneChild:
		childKeys = []string{"child"}
	case manyChildren:
		childKeys = []string{"children"}
	}
	return slices.Concat(t.required, childKeys, t.optional, commonKeys)
}

// canBeRunningStop reports whether a region's cursor can point to a node of the kind.
func (t *traits) canBeRunningStop() bool { return !t.junction && !t.instant }

// junctionAnswer is what a junction answers, given the answer of the child that ended its walk.
func (t *traits) junctionAnswer(child Status) Status {
	switch child {
	case Success:
		return cmp.Or(t.onSuccess, Success)
	case Failure:
		return cmp.Or(t.onFailure, Failure)
	default:
		return child
	}
}
