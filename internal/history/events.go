package history

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/rehearse/rehearse/internal/explain"
)

// maxFrameEvents is the most events of one agent in one frame that a page shows.
const maxFrameEvents = 400

// addEvents keeps the values apart from the rest, so that a counter does not make a long new list in every frame.
func (r *Recorder) addEvents(tracks *AgentRun, frame int, events []explain.Event) {
	const firstLeftOut = maxFrameEvents / 2
	leftOut := max(0, len(events)-maxFrameEvents)
	var list, values []int
	halts := 0
	for i, e := range events {
		halt := 0
		if e.Kind == explain.HaltEvent {
			halts++
			halt = halts
		}
		if leftOut > 0 && i == firstLeftOut {
			e = explain.Event{Kind: explain.OtherEvent, Node: -1, Text: fmt.Sprintf("… %d more events", leftOut)}
			halt = 0
		} else if firstLeftOut < i && i < firstLeftOut+leftOut {
			continue
		}
		variable := notAWrite
		if e.Value != "" {
			variable = slices.Index(tracks.vars, e.Var)
			values = append(values, r.id(e.Value))
		}
		list = append(list, int(e.Kind), e.Node, r.id(e.Text), variable, halt)
	}
	r.extend(&tracks.Events, frame, r.listID(list), r.listID(values))
}

// notAWrite is the variable of an event that has no value. A write to another agent's variable has -1.
const notAWrite = -2

// listID returns a list's index in Lists, and adds the list if it is new.
func (r *Recorder) listID(list []int) int {
	var key []byte
	for _, number := range list {
		key = binary.AppendVarint(key, int64(number))
	}
	id, isKnown := r.listIDs[string(key)]
	if !isKnown {
		id = len(r.Lists)
		r.listIDs[string(key)] = id
		r.Lists = append(r.Lists, append([]int{}, list...))
		r.size += bytesPerNumber * len(list)
	}
	return id
}
