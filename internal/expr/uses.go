package expr

import (
	"math"
	"slices"
)

// This file works out what a search needs in order to leave a value out of its states, or to cap it:
// how each value is used, and whether an expression can fail.

// Use is one read of a variable, of the clock, or of an answer about nodes.
type Use struct {
	Var   *Var
	Query *Query // with neither, it reads 'now'
	// Low and High enclose the constants that it is compared with. They are infinite if it is used in any other way.
	Low, High float64

	agent int
}

// Trend is which way an effect moves its target from the old value.
type Trend uint8

// The trends.
const (
	Replaces Trend = iota // the old value counts only through the effect's Uses
	Rises                 // it adds a constant, or a multiple of 'dt'
	Falls                 // it takes one away
	Drifts                // it adds or takes away anything else
)

// HarmlessSize is a number so small beside the largest one that adding it can never overflow.
const HarmlessSize = 1e100

// longestDt is more milliseconds than a time.Duration can hold.
const longestDt = 1e13

// step is a term that is a use plus or minus a constant, or a multiple of 'dt'.
type step struct {
	from  *Use
	trend Trend
}

// noteUse records that a term is nothing but one use. It returns the term.
func (c *compiler) noteUse(use Use, t term) term {
	use.Low = math.Inf(-1)
	use.High = math.Inf(1)
	t.use = &use
	c.expr.Uses = append(c.expr.Uses, t.use)
	return t
}

// noteBounds records that a term is only compared with some others. That bounds a use, if they are all constants.
func (c *compiler) noteBounds(t term, others ...term) {
	if c.failed || t.use == nil || len(others) == 0 {
		return
	}
	var constants []float64
	for _, other := range others {
		value, isConstant := other.constantNumber()
		if !isConstant {
			return
		}
		constants = append(constants, value)
	}
	t.use.Low = slices.Min(constants)
	t.use.High = slices.Max(constants)
}

func (t term) constantNumber() (value float64, isConstant bool) {
	if t.reads != readsNothing || t.typ != Number {
		return 0, false
	}
	var env Env
	value = t.number(&env)
	return value, env.Err == nil
}

// trendOf is the trend of adding or taking away a term.
func trendOf(operator string, t term) Trend {
	value, isConstant := t.constantNumber()
	isSmall := t.mostOfDt > 0 || isConstant && math.Abs(value) <= HarmlessSize
	switch {
	case !isSmall:
		return Drifts
	case (value >= 0) == (operator == "+"):
		return Rises
	default:
		return Falls
	}
}

// noteArithmetic records whether an operation can fail, and whether it is a step. It returns the result's term.
func (c *compiler) noteArithmetic(operator string, a, b, result term) term {
	if c.failed { // an operand may have nothing to evaluate
		return result
	}
	result.mostOfDt = mostOfDt(operator, a, b)
	if result.mostOfDt == 0 && !cannotFail(operator, a, b) {
		c.expr.MayFail = true
	}
	if a.use != nil && (operator == "+" || operator == "-") {
		result.step = step{from: a.use, trend: trendOf(operator, b)}
	}
	return result
}

// mostOfDt is the greatest result of an operation such as "dt / 1000", if that is harmless and never negative.
// For any other operation it is 0.
func mostOfDt(operator string, a, b term) float64 {
	if operator == "*" && b.mostOfDt > 0 {
		a, b = b, a
	}
	if a.mostOfDt == 0 || operator != "*" && operator != "/" {
		return 0
	}
	factor, isConstant := b.constantNumber()
	most := operation(operator)(a.mostOfDt, factor)
	if !isConstant || factor <= 0 || most > HarmlessSize {
		return 0
	}
	return most
}

// cannotFail reports whether an operation gives a finite result for all finite operands.
func cannotFail(operator string, a, b term) bool {
	right, isConstant := b.constantNumber()
	switch operator {
	case "+", "-":
		return trendOf(operator, a) != Drifts || trendOf(operator, b) != Drifts
	case "*":
		return isConstant && math.Abs(right) <= 1
	case "/":
		return isConstant && math.Abs(right) >= 1
	case "%":
		return isConstant && right != 0
	default:
		return false
	}
}

// findTrend gives an effect its trend. It takes "hp = hp + 1" for "hp += 1".
func (e *Effect) findTrend(operator string) {
	own := e.root.step
	switch {
	case operator != "":
		e.Trend = trendOf(operator, e.root)
	case own.from != nil && own.from.Var == e.Target && own.from.agent == e.Agent && own.trend != Drifts:
		e.Trend = own.trend
		e.Uses = slices.DeleteFunc(e.Uses, func(use *Use) bool { return use == own.from })
	}
}
