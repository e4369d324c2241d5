package script

import (
	"slices"

	"github.com/rehearse/rehearse/internal/btcpp/blackboard"
)

// Use is all that a script does with one key.
type Use struct {
	Key     string
	Offset  int // of its first mention
	Reads   bool
	Writes  bool
	Creates bool // with ":="
	// CreatedAs has what each ":=" gives it: a constant, or else an empty value.
	CreatedAs []blackboard.Value
	// IsComputed says that some assignment gives it what is not a constant.
	IsComputed bool

	// Views are the largest parts of the script that read this key and nothing else.
	// The script cannot tell apart two values of the entry on which all of them agree.
	Views []View
	// Meets is the constants that it is compared with or given, as a hint at the values that it is meant to have.
	Meets []blackboard.Value
	// Counts says that it is an operand of arithmetic.
	Counts bool
	// Joins says that it is an operand of "..".
	Joins bool
}

// View works out a part of a script from the value of the one entry that it reads. It is not ok if the part throws.
type View func(blackboard.Value) (result blackboard.Value, ok bool)

// Uses lists the keys that the script mentions, in order.
func (s *Script) Uses(enums blackboard.Enums) []*Use {
	f := useFinder{enums: enums, byKey: map[string]*Use{}}
	for _, statement := range s.statements {
		f.addView(statement, f.visit(statement))
	}
	return f.uses
}

type useFinder struct {
	enums blackboard.Enums
	uses  []*Use
	byKey map[string]*Use
}

// reach is what a term depends on. It is zero for a constant.
type reach struct {
	only *Use // the one key that it reads
	many bool // it reads several keys, or assigns
}

func (r reach) and(other reach) reach {
	switch {
	case r == reach{}:
		return other
	case other == reach{} || other == r:
		return r
	}
	return reach{many: true}
}

func (f *useFinder) use(t *term) *Use {
	u := f.byKey[t.name]
	if u == nil {
		u = &Use{Key: t.name, Offset: t.offset}
		f.byKey[t.name] = u
		f.uses = append(f.uses, u)
	}
	return u
}

func (f *useFinder) isKey(t *term) bool {
	_, isEnum := f.enums[t.name]
	return t.kind == name && !isEnum
}

func (f *useFinder) visit(t *term) reach {
	if f.isKey(t) {
		u := f.use(t)
		u.Reads = true
		return reach{only: u}
	}
	if t.kind == assignment {
		f.visitAssignment(t)
		return reach{many: true}
	}
	var all reach
	reaches := make([]reach, len(t.operands))
	for i, operand := range t.operands {
		reaches[i] = f.visit(operand)
		all = all.and(reaches[i])
	}
	for i, operand := range t.operands {
		if all.many {
			f.addView(operand, reaches[i])
		}
	}
	f.noteHints(t, reaches)
	return all
}

func (f *useFinder) visitAssignment(t *term) {
	target, value := t.operands[0], t.operands[1]
	if target.kind != name {
		return // it throws before it reads anything
	}
	u := f.use(target)
	u.Writes = true
	switch t.operators[0].text {
	case ":=":
		u.Creates = true
	case "=":
	default:
		u.Reads = true
		u.Counts = true
		u.Views = append(u.Views, func(v blackboard.Value) (blackboard.Value, bool) { return v, true })
	}
	r := f.visit(value)
	f.addView(value, r)
	var constant blackboard.Value
	if r == (reach{}) {
		f.noteMeeting(u, value)
		constant, _ = (&runner{enums: f.enums}).value(value)
	}
	operator := t.operators[0].text
	if operator == ":=" {
		u.CreatedAs = append(u.CreatedAs, constant)
	}
	u.IsComputed = u.IsComputed || constant.IsEmpty() || operator != ":=" && operator != "="
}

func (f *useFinder) addView(t *term, r reach) {
	if r.only == nil {
		return
	}
	enums := f.enums
	r.only.Views = append(r.only.Views, func(v blackboard.Value) (blackboard.Value, bool) {
		result, err := (&runner{enums: enums, given: v}).eval(t)
		return result, err == nil
	})
}

func (f *useFinder) noteHints(t *term, reaches []reach) {
	for nth, operator := range t.operators {
		if t.kind == unary {
			return
		}
		for _, side := range [][2]int{{nth, nth + 1}, {nth + 1, nth}} {
			key, other := side[0], side[1]
			if f.isKey(t.operands[key]) {
				f.noteOperand(f.use(t.operands[key]), operator.text, t.operands[other], reaches[other])
			}
		}
	}
}

func (f *useFinder) noteOperand(u *Use, operator string, other *term, otherReach reach) {
	if slices.Contains([]string{"+", "-", "*", "/", "<", "<=", ">", ">="}, operator) {
		u.Counts = true
	}
	u.Joins = u.Joins || operator == ".."
	if slices.Contains([]string{"==", "!=", "<", "<=", ">", ">="}, operator) && otherReach == (reach{}) {
		f.noteMeeting(u, other)
	}
}

// noteMeeting keeps true and false as bools, though a script makes reals of them.
func (f *useFinder) noteMeeting(u *Use, constant *term) {
	v, err := (&runner{enums: f.enums}).value(constant)
	if err != nil {
		return
	}
	if constant.isTruthWord {
		v = blackboard.OfBool(v.Number() == 1)
	}
	u.Meets = append(u.Meets, v)
}
