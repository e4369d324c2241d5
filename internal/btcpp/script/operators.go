package script

import (
	"cmp"
	"fmt"
	"math"

	"github.com/rehearse/rehearse/internal/btcpp/blackboard"
)

// Every operator that gives a number gives a real, and so do true and false. No operand here is empty.

func truthValue(on bool) blackboard.Value {
	if on {
		return blackboard.OfReal(1)
	}
	return blackboard.OfReal(0)
}

func applyUnary(operator string, v blackboard.Value) (blackboard.Value, error) {
	if v.IsText() {
		return v, fmt.Errorf("'%s' needs a number, and %v is a text", operator, v)
	}
	x, err := v.Real()
	switch {
	case err != nil:
		return v, err
	case operator == "-":
		return blackboard.OfReal(-x), nil
	case operator == "!":
		return truthValue(x == 0), nil
	}
	n, err := blackboard.OfReal(math.Trunc(x)).Integer()
	return blackboard.OfReal(float64(^n)), err
}

func applyBinary(operator string, a, b blackboard.Value) (blackboard.Value, error) {
	switch {
	case a.IsNumber() && b.IsNumber():
		return applyToNumbers(operator, a, b)
	case operator == ".." || operator == "+" && a.IsText() && b.IsText():
		return join(a, b)
	}
	return a, fmt.Errorf("'%s' cannot take %v and %v", operator, a, b)
}

func join(a, b blackboard.Value) (blackboard.Value, error) {
	left, right, err := both(blackboard.Value.Text, a, b)
	if len(left)+len(right) > MaxLength {
		return a, fmt.Errorf("the text has grown past the limit of %d bytes", MaxLength)
	}
	return blackboard.OfText(left + right), err
}

// both converts two operands, and returns the first error.
func both[T any](convert func(blackboard.Value) (T, error), a, b blackboard.Value) (left, right T, err error) {
	left, leftErr := convert(a)
	right, rightErr := convert(b)
	return left, right, cmp.Or(leftErr, rightErr)
}

func applyToNumbers(operator string, a, b blackboard.Value) (blackboard.Value, error) {
	x, y, err := both(blackboard.Value.Real, a, b)
	if err != nil {
		return a, err
	}
	switch operator {
	case "+":
		return blackboard.OfReal(x + y), nil
	case "-":
		return blackboard.OfReal(x - y), nil
	case "*":
		return blackboard.OfReal(x * y), nil
	case "/":
		return blackboard.OfReal(x / y), nil
	case "..": // the library forgets this case
		return blackboard.Value{}, nil
	case "&&", "||":
		return applyLogic(operator, a, b)
	default:
		return applyBitwise(operator, a, b)
	}
}

func applyLogic(operator string, a, b blackboard.Value) (blackboard.Value, error) {
	p, q, err := both(blackboard.Value.Truth, a, b)
	if operator == "&&" {
		return truthValue(p && q), err
	}
	return truthValue(p || q), err
}

func applyBitwise(operator string, a, b blackboard.Value) (blackboard.Value, error) {
	m, n, err := both(blackboard.Value.Integer, a, b)
	switch operator {
	case "&":
		return blackboard.OfReal(float64(m & n)), err
	case "|":
		return blackboard.OfReal(float64(m | n)), err
	default:
		return blackboard.OfReal(float64(m ^ n)), err
	}
}

// compare tests two texts by their bytes, and any other pair as reals.
func compare(operator string, a, b blackboard.Value, enums blackboard.Enums) (bool, error) {
	if a.IsText() && b.IsText() {
		left, right, err := both(blackboard.Value.Text, a, b)
		return ordered(operator, left == right, left, right), err
	}
	x, y, err := both(enums.Number, a, b)
	if err != nil {
		return false, fmt.Errorf("'%s' cannot compare %v with %v: %w", operator, a, b, err)
	}
	return ordered(operator, blackboard.Near(x, y), x, y), nil
}

// ordered looks for the opposite of its test, as the library does. So NaN is both less and more than anything.
func ordered[T cmp.Ordered](operator string, equal bool, a, b T) bool {
	var opposite bool
	switch operator {
	case "==":
		opposite = !equal
	case "!=":
		opposite = equal
	case "<":
		opposite = a >= b
	case "<=":
		opposite = a > b
	case ">":
		opposite = a <= b
	default:
		opposite = a < b
	}
	return !opposite
}
