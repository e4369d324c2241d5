package scenariotext

import (
	"fmt"
	"time"

	"github.com/rehearse/rehearse/internal/doc"
)

// Step is one step of a scenario. With no reset and no time it is Ticks ticks, or one.
type Step struct {
	Set    []Change
	Do     []string // calls of commands
	Leaves []Change
	Force  []Force

	ResetAll bool
	HaltAll  bool
	Reset    []string // agents
	At       *time.Duration
	Ticks    int64

	Expect *doc.Value
	// Comment goes above it. Only [File.Annotated] writes it.
	Comment string
}

// Change gives a variable a value, or a leaf a script.
type Change struct {
	Target string // as in "hp" or "ada.hp"
	Value  *doc.Value
}

// Force is the answers that a node is made to give.
type Force struct {
	Node    string
	Answers []string
	Agent   string // "" for all
	Then    string
}

func (s Step) value() *doc.Value {
	step := doc.NewMap()
	if len(s.Set) > 0 {
		step.Put("set", mapOf(s.Set))
	}
	if len(s.Do) > 0 {
		step.Put("do", listOf(s.Do, doc.String))
	}
	if len(s.Leaves) > 0 {
		step.Put("leaves", mapOf(s.Leaves))
	}
	if len(s.Force) > 0 {
		step.Put("force", listOf(s.Force, Force.value))
	}
	isEmpty := len(step.Fields) == 0 && s.Expect == nil
	switch {
	case s.ResetAll:
		step.Put("reset", doc.Word("true"))
	case s.HaltAll:
		step.Put("halt", doc.Word("true"))
	case s.Reset != nil:
		step.Put("reset", listOf(s.Reset, doc.String))
	case s.At != nil:
		step.Put("at", doc.Word(s.At.String()))
	case s.Ticks > 1 || isEmpty: // one tick goes without saying, unless there is nothing else to write
		step.Put("ticks", doc.Word(fmt.Sprint(max(1, s.Ticks))))
	}
	if s.Expect != nil {
		step.Put("expect", s.Expect)
	}
	return step
}

// line writes a step on one line. A step with one key needs no braces.
func (s Step) line() string {
	step := s.value()
	if len(step.Fields) > 1 {
		return step.Flow()
	}
	only := step.Fields[0]
	return only.Key.Flow() + ": " + only.Value.Flow()
}

func (f Force) value() *doc.Value {
	force := doc.NewMap().Put("node", doc.String(f.Node))
	force.Put("answers", listOf(WithCounts(f.Answers), doc.Word))
	if f.Agent != "" {
		force.Put("agent", doc.String(f.Agent))
	}
	if f.Then != "" {
		force.Put("then", doc.Word(f.Then))
	}
	return force
}

// WithCounts writes three or more equal items in a row as one, as in "miss x30".
func WithCounts(items []string) (counted []string) {
	const fewest = 3
	for len(items) > 0 {
		count := 1
		for count < len(items) && items[count] == items[0] {
			count++
		}
		if count < fewest {
			counted = append(counted, items[:count]...)
		} else {
			counted = append(counted, fmt.Sprint(items[0], " x", count))
		}
		items = items[count:]
	}
	return counted
}

func mapOf(changes []Change) *doc.Value {
	entries := doc.NewMap()
	for _, change := range changes {
		entries.Put(change.Target, change.Value)
	}
	return entries
}

func listOf[T any](items []T, write func(T) *doc.Value) *doc.Value {
	list := doc.NewList()
	for _, item := range items {
		list.Items = append(list.Items, write(item))
	}
	return list
}
