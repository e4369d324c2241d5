package script

import (
	"strings"

	"github.com/rehearse/rehearse/internal/btcpp/blackboard"
	"github.com/rehearse/rehearse/internal/source"
)

// Run runs the statements in order, and returns the value of the last. An error undoes nothing.
func (s *Script) Run(boards *blackboard.Boards, on blackboard.Board) (blackboard.Value, *Error) {
	r := runner{enums: boards.Enums, boards: boards, board: on}
	var result blackboard.Value
	for _, statement := range s.statements {
		var err *Error
		if result, err = r.eval(statement); err != nil {
			return result, err
		}
	}
	return result, nil
}

// Holds runs the script as a condition.
func (s *Script) Holds(boards *blackboard.Boards, on blackboard.Board) (bool, *Error) {
	result, err := s.Run(boards, on)
	if err != nil {
		return false, err
	}
	last := s.statements[len(s.statements)-1]
	if result.IsEmpty() {
		return false, emptyError(last)
	}
	holds, noTruth := result.Truth()
	return holds, wrap(last.offset, noTruth)
}

// runner evaluates terms. Without boards, every entry holds the value given.
type runner struct {
	enums  blackboard.Enums
	boards *blackboard.Boards
	board  blackboard.Board
	given  blackboard.Value
}

func wrap(offset int, err error) *Error {
	if err == nil {
		return nil
	}
	return errorAt(offset, "%v", err)
}

func (r *runner) eval(t *term) (blackboard.Value, *Error) {
	switch t.kind {
	case literal:
		return t.value, nil
	case name:
		return r.read(t)
	case unary:
		return r.unary(t)
	case binary:
		return r.binary(t)
	case comparison:
		return r.comparison(t)
	case choice:
		return r.choice(t)
	default:
		return r.assignment(t)
	}
}

// value is eval where the result must not be empty.
func (r *runner) value(t *term) (blackboard.Value, *Error) {
	v, err := r.eval(t)
	if err == nil && v.IsEmpty() {
		err = emptyError(t)
	}
	return v, err
}

func emptyError(t *term) *Error {
	if t.kind != name {
		return errorAt(t.offset, "this has no value")
	}
	err := errorAt(t.offset, "the entry %s is empty", source.Brief(t.name))
	err.Missing = t.name
	return err
}

func missingError(t *term) *Error {
	err := errorAt(t.offset, "there is no entry %s", source.Brief(t.name))
	err.Missing = t.name
	return err
}

func (r *runner) place(t *term) blackboard.Place {
	return blackboard.Place{Board: r.board, Key: t.name}
}

// read gives an enum's value or, if no enum has the name, an entry's.
func (r *runner) read(t *term) (blackboard.Value, *Error) {
	if n, isEnum := r.enums[t.name]; isEnum {
		return blackboard.OfReal(float64(n)), nil
	}
	if r.boards == nil {
		return r.given, nil
	}
	entry := r.boards.Find(r.place(t))
	if entry == nil {
		return blackboard.Value{}, missingError(t)
	}
	return entry.Value(), nil
}

func (r *runner) unary(t *term) (blackboard.Value, *Error) {
	v, err := r.value(t.operands[0])
	if err != nil {
		return v, err
	}
	result, wrong := applyUnary(t.operators[0].text, v)
	return result, wrap(t.offset, wrong)
}

// pair evaluates the operand after an operator, and only then checks that neither side is empty.
func (r *runner) pair(t *term, nth int, left blackboard.Value) (right blackboard.Value, err *Error) {
	right, err = r.value(t.operands[nth+1])
	if err == nil && left.IsEmpty() {
		err = emptyError(t.operands[nth])
	}
	return right, err
}

// binary evaluates every operand: && and || do not stop early.
func (r *runner) binary(t *term) (blackboard.Value, *Error) {
	result, err := r.eval(t.operands[0])
	if err != nil {
		return result, err
	}
	for nth, operator := range t.operators {
		right, err := r.pair(t, nth, result)
		if err != nil {
			return result, err
		}
		var wrong error
		if result, wrong = applyBinary(operator.text, result, right); wrong != nil {
			return result, wrap(operator.offset, wrong)
		}
	}
	return result, nil
}

// comparison stops at the first pair of neighbours that fails its test.
func (r *runner) comparison(t *term) (blackboard.Value, *Error) {
	left, err := r.eval(t.operands[0])
	if err != nil {
		return left, err
	}
	for nth, operator := range t.operators {
		right, err := r.pair(t, nth, left)
		if err != nil {
			return right, err
		}
		holds, wrong := compare(operator.text, left, right, r.enums)
		if wrong != nil || !holds {
			return truthValue(false), wrap(operator.offset, wrong)
		}
		left = right
	}
	return truthValue(true), nil
}

// choice takes its condition as a real, so 5 and -1 are both true.
func (r *runner) choice(t *term) (blackboard.Value, *Error) {
	condition, err := r.value(t.operands[0])
	if err != nil {
		return condition, err
	}
	x, wrong := condition.Real()
	switch {
	case wrong != nil:
		return condition, wrap(t.offset, wrong)
	case x != 0:
		return r.eval(t.operands[1])
	default:
		return r.eval(t.operands[2])
	}
}

func (r *runner) assignment(t *term) (blackboard.Value, *Error) {
	operator := t.operators[0].text
	entry, err := r.target(t.operands[0], operator)
	if err != nil {
		return blackboard.Value{}, err
	}
	v, err := r.value(t.operands[1])
	if err != nil {
		return v, err
	}
	if operator != "=" && operator != ":=" {
		if entry.Value().IsEmpty() {
			return v, emptyError(t.operands[0])
		}
		var wrong error
		if v, wrong = applyBinary(strings.TrimSuffix(operator, "="), entry.Value(), v); wrong != nil {
			return v, wrap(t.offset, wrong)
		}
	}
	wrong := r.boards.Assign(entry, v)
	return entry.Value(), wrap(t.offset, wrong)
}

// target returns the entry to assign to. Only ":=" creates one.
func (r *runner) target(t *term, operator string) (*blackboard.Entry, *Error) {
	if t.kind != name {
		return nil, errorAt(t.offset, "the left side of '%s' must be a name", operator)
	}
	if entry := r.boards.Find(r.place(t)); entry != nil {
		return entry, nil
	}
	if operator != ":=" {
		err := missingError(t)
		err.Message += ", and only ':=' creates one"
		return nil, err
	}
	if _, wrong := r.boards.Create(r.place(t), blackboard.Open); wrong != nil {
		return nil, wrap(t.offset, wrong)
	}
	entry := r.boards.Find(r.place(t))
	if entry == nil {
		err := missingError(t)
		err.Message += ", and the library cannot create one through a remapping to an '@' key"
		return nil, err
	}
	return entry, nil
}
