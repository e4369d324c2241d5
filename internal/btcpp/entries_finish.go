package btcpp

import (
	"fmt"
	"maps"
	"slices"

	"github.com/rehearse/rehearse/internal/btcpp/blackboard"
	"github.com/rehearse/rehearse/internal/lintrule"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// finish describes the entries to the rest of the harness, once all their uses are known.
func (b *entryBinder) finish(tree *shape.Tree) {
	slots := slices.Sorted(maps.Keys(b.entries))
	b.nameVariables(slots)
	b.nameEntries(tree)
	b.findClashes()
	b.findCounted()
	tree.Blackboard = &shape.Blackboard{ComputesKeys: b.computesKeys, Override: b.program.override}
	for _, slot := range slots {
		e := b.entries[slot]
		needsToExist := e.Written && !e.declared && !e.removed
		e.NeedsValue = e.isFirst && (e.Read || needsToExist) && !e.created
		if b.computesKeys {
			e.Read = true
			e.Written = true
			e.noteReplaced()
		}
		e.IsGiven = e.given != nil
		e.IsLocal = b.layout.Places()[slot].Board != blackboard.Root
		e.Examples = e.hints.examples()
		tree.Blackboard.Entries = append(tree.Blackboard.Entries, e.Entry)
	}
}

// nameVariables gives each entry a variable of its own. A root key that can name one has the first claim to it.
func (b *entryBinder) nameVariables(slots []int) {
	p := b.program
	places := b.layout.Places()
	p.variables = make([]string, len(places))
	p.slots = map[string]int{}
	claim := func(slot int, name string) {
		b.entries[slot].Variable = name
		p.variables[slot] = name
		p.slots[name] = slot
	}
	for _, slot := range slots {
		if place := places[slot]; place.Board == blackboard.Root && variableName(place.Key) == place.Key {
			claim(slot, place.Key)
		}
	}
	numbers := map[string]int{} // by name: the last number that was put after it
	for _, slot := range slots {
		if p.variables[slot] == "" {
			claim(slot, b.freeName(places[slot], numbers))
		}
	}
	for _, u := range b.unnamed {
		*u.name = u.entry.Variable
	}
}

func (b *entryBinder) nameEntries(tree *shape.Tree) {
	names := lastingNames(b.layout.Places())
	for slot, e := range b.entries {
		e.LastingName = names[slot]
	}
	for i := range tree.Nodes {
		for nth, port := range tree.Nodes[i].Ports {
			if port.Variable != "" {
				tree.Nodes[i].Ports[nth].Entry = names[b.program.slots[port.Variable]]
			}
		}
		tree.Nodes[i].ImpliedKeys = append(b.keyDefaults(i, names), b.literalKeys(i, names)...)
	}
}

// literalKeys is the literals of a leaf that its code may take for keys, as the tree has such entries.
func (b *entryBinder) literalKeys(i int, lastingNames []string) (keys []shape.Port) {
	u := b.program.uses[i]
	for _, a := range u.ports {
		slot, ok := b.layout.FirstSlot(b.program.nodes[i].place(a.value))
		if ok && u.typ.isScripted() && b.leafKeyOf(a) == "" && b.entries[slot] != nil {
			key := shape.Port{Name: a.name, Value: a.value, Direction: shape.Out}
			key.Variable = b.entries[slot].Variable
			key.Entry = lastingNames[slot]
			keys = append(keys, key)
		}
	}
	return keys
}

// keyDefaults is those of a node's [expander.hiddenPorts] that are keys.
func (b *entryBinder) keyDefaults(i int, lastingNames []string) (defaults []shape.Port) {
	u := b.program.uses[i]
	for _, a := range b.hiddenPorts(u) {
		if b.keyOf(a) == "" {
			continue
		}
		shown := b.showHiddenPort(u, a)
		place := b.layout.FirstPlace(b.program.nodes[i].place(b.keyOf(a)))
		slot, hasSlot := b.layout.FirstSlot(place)
		_, isTaken := b.program.slots[place.Key]
		switch {
		case hasSlot && b.program.variables[slot] != "":
			shown.Variable = b.program.variables[slot]
			shown.Entry = lastingNames[slot]
		case place.Board == blackboard.Root && !isTaken: // a scenario file may declare it
			shown.Variable = place.Key
		default:
			shown.Variable = fmt.Sprint(place)
		}
		defaults = append(defaults, shown)
	}
	return defaults
}

func (b *entryBinder) freeName(place blackboard.Place, numbers map[string]int) string {
	key := place.Key
	if place.Board != blackboard.Root {
		key = b.labels[place.Board] + "_" + key
	}
	plain := variableName(key)
	for name := plain; ; {
		if _, taken := b.program.slots[name]; !taken {
			return name
		}
		numbers[plain] = max(numbers[plain], 1) + 1
		name = fmt.Sprint(plain, "_", numbers[plain])
	}
}

// findClashes loads the boards with no first entries, as the library would if the program put none.
func (b *entryBinder) findClashes() {
	boards := blackboard.New(b.layout)
	for _, step := range b.program.steps {
		err := step.apply(boards, b.version)
		if err == nil {
			continue
		}
		clash := source.Errorf(step.port.pos, "%s of %s: %v; %s would not load this",
			step.port.name, b.shapes[step.node].Type, err, b.libraryName())
		clash.Rule = lintrule.RefusedAtLoad
		slot, _ := b.layout.FirstSlot(step.place)
		if e := b.entries[slot]; e.given == nil && e.Clash == nil {
			e.Clash = clash
		} else if e.given != nil {
			b.Warnings.Add(clash.Pos, clash)
		}
	}
}

// findCounted fills in boardPlan.counted.
func (b *entryBinder) findCounted() {
	watched := make([]bool, len(b.layout.Places()))
	for slot, e := range b.entries {
		watched[slot] = e.IsWatched
		if e.IsWatched && (e.removed || b.removesAny) {
			b.program.counted = watched
		}
	}
}
