package btcpp

import (
	"fmt"
	"slices"

	"github.com/rehearse/rehearse/internal/btcpp/blackboard"
	"github.com/rehearse/rehearse/internal/lintrule"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// checkKeys finds the entries that are used and never get a value.
//
// The user's program may set any entry of the root board. So there it takes more to suspect one:
// a near twin, or a tree that otherwise needs nothing from its program.
func (in *inspection) checkKeys(keys *keySurvey) {
	if in.shape.Blackboard.ComputesKeys {
		return
	}
	twins := indexTwins(keys)
	isSelfContained := !slices.ContainsFunc(keys.entries, isSetByProgram)
	for _, e := range keys.entries {
		if len(e.all) == 0 || e.has(creates) || keys.literals[e.place.Key] {
			continue
		}
		var flaw *shape.Flaw
		switch twin := twins.writtenTwinOf(e); {
		case mayBeEnum(e) && (twin == nil || !enumName.MatchString(twin.place.Key)) && !in.callerCreates(e, keys):
		case twin != nil:
			flaw = in.addMisspelt(e, twin)
		case e.place.Board != blackboard.Root:
			flaw = in.checkLocal(e, keys)
		case e.has(changes) && !e.has(unknown):
			flaw = in.addNeverCreated(e)
			flaw.IsHint = !isSelfContained
		}
		if flaw != nil {
			flaw.UnlessSet = e.variable
		}
	}
}

// isSetByProgram reports whether an entry is on the root board, and only a script reads it.
func isSetByProgram(e *entryMentions) bool {
	isInScript := func(m mention) bool { return m.script != nil }
	return e.place.Board == blackboard.Root && e.access == reads && slices.ContainsFunc(e.all, isInScript)
}

// mayBeEnum reports whether an entry is only a name in capitals that scripts read. The program may register that.
func mayBeEnum(e *entryMentions) bool {
	isInPort := func(m mention) bool { return m.script == nil }
	return e.access == reads && enumName.MatchString(e.place.Key) && !slices.ContainsFunc(e.all, isInPort)
}

// callerCreates reports whether the caller of an entry's subtree creates an entry with the same key.
func (in *inspection) callerCreates(e *entryMentions, keys *keySurvey) bool {
	caller := in.callerOf(in.asWritten(e.all[0], e.place.Board).node)
	return caller >= 0 && keys.at(in.nodes[caller].place(e.place.Key)).has(creates)
}

func (in *inspection) addMisspelt(e, twin *entryMentions) *shape.Flaw {
	at := in.asWritten(e.all[0], e.place.Board)
	const text = "nothing creates '%s', which %s uses; did you mean '%s'?"
	key := source.Brief(e.place.Key)
	return in.add(lintrule.MisspeltKey, at.node, at.pos, text, key, in.label(at.node), source.Brief(twin.place.Key))
}

// asWritten follows a mention up to the SubTree port, if there is one, that gives its key on some board.
func (in *inspection) asWritten(m mention, board blackboard.Board) mention {
	for node := m.node; node >= 0 && in.nodes[node].board != board; {
		node = in.callerOf(node)
		if node < 0 {
			break
		}
		if a := in.uses[node].port(m.key); a != nil {
			m = mention{node: node, pos: a.pos, key: a.value}
			if key := in.leafKeyOf(*a); key != "" {
				m.key = key
			}
		}
	}
	return m
}

// callerOf returns the SubTree that made a node's board, or -1.
func (in *inspection) callerOf(node int) int {
	board := in.nodes[node].board
	for node >= 0 && in.nodes[node].board == board {
		node = in.nodes[node].parent
	}
	return node
}

func (in *inspection) addNeverCreated(e *entryMentions) *shape.Flaw {
	m := e.first(changes)
	const text = "nothing in the tree creates '%s', so %s throws unless your program has set it"
	return in.add(lintrule.UnsetEntry, m.node, m.pos, text, source.Brief(e.place.Key), in.label(m.node))
}

// checkLocal is for an entry of a subtree's own that nothing is known to create. It returns nil if that may be right.
func (in *inspection) checkLocal(e *entryMentions, keys *keySurvey) *shape.Flaw {
	user := in.asWritten(e.all[0], e.place.Board)
	caller := in.callerOf(user.node)
	if caller < 0 {
		return nil
	}
	// One port of unknown direction is either an input that gets nothing, or an output that nothing reads.
	isLonePort := len(e.all) == 1 && e.has(unknown)
	if e.has(unknown) && (!isLonePort || !in.callerCreates(e, keys)) {
		return nil
	}
	key := source.Brief(e.place.Key)
	where := fmt.Sprintf("%s, at %s,", in.label(user.node), user.pos)
	const text = "this SubTree does not pass '%s', which %s uses and nothing in '%s' creates%s"
	u := in.uses[caller]
	return in.add(lintrule.UnpassedKey, caller, u.pos, text, key, where, source.Printable(u.id), passesTwin(u, key))
}

func passesTwin(u *use, key string) string {
	for _, a := range u.ports {
		if areTwins(a.name, key) {
			return fmt.Sprintf("; it passes '%s'", source.Brief(a.name))
		}
	}
	return ""
}
