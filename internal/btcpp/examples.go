package btcpp

import (
	"math"
	"slices"

	"github.com/rehearse/rehearse/internal/btcpp/blackboard"
	"github.com/rehearse/rehearse/internal/btcpp/script"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/shape"
)

// valueHints is what the readers of an entry show of the values that it is meant to have.
// They serve only to suggest first values.
type valueHints struct {
	forPorts []shape.TypedValue // values that suit the ports which read it
	meets    []blackboard.Value // the constants that scripts compare it with, or give it
	counts   bool               // scripts do arithmetic on it
	joins    bool               // scripts join it to a text
	changes  bool               // scripts write it
}

func (h *valueHints) noteUse(use *script.Use) {
	h.meets = append(h.meets, use.Meets...)
	h.counts = h.counts || use.Counts
	h.joins = h.joins || use.Joins
	h.changes = h.changes || use.Writes
}

func (h *valueHints) notePort(n *node, nth int) {
	p := &n.ports[nth]
	switch r := n.rule.(type) {
	case switchCase:
		h.noteLiterals(n.ports, stringType)
	case checkEntries:
		h.noteLiterals(n.ports[:2], r.compared)
	case queueLoop:
		if nth == queuePort {
			h.forPorts = append(h.forPorts, typed(expr.OfString("1;0"))) // items of any type
		}
	}
	if p.isNumeric() || p.isScript() || p.typ == blackboard.Foreign {
		h.forPorts = append(h.forPorts, p.example())
	}
}

// noteLiterals is for a port that is compared with others.
func (h *valueHints) noteLiterals(others []port, typ blackboard.Type) {
	for _, other := range others {
		if value, err := blackboard.Parse(other.text, typ); other.given && other.isLiteral() && err == nil {
			h.meets = append(h.meets, value)
		}
	}
}

func typed(v expr.Value) shape.TypedValue {
	return shape.TypedValue{Value: v, IsReal: v.Num != math.Trunc(v.Num)}
}

// example is a value that a port accepts.
func (p *port) example() shape.TypedValue {
	const aSecond = 1000
	switch {
	case p.content == inputAndOutput:
		return typed(expr.OfNumber(0))
	case p.isScript():
		return typed(expr.OfString("true"))
	case p.typ == unsignedType:
		return typed(expr.OfNumber(aSecond))
	case p.typ == intType || p.typ == doubleType:
		return typed(expr.OfNumber(1))
	case p.typ == boolType:
		return typed(expr.OfBool(false))
	}
	return typed(expr.OfString(p.fallback))
}

// examples gives shape.Entry.Examples. They are all of one type.
func (h *valueHints) examples() []shape.TypedValue {
	const most = 8
	if len(h.forPorts) > 0 {
		return h.forPorts[:1]
	}
	var values []expr.Value
	switch {
	case slices.ContainsFunc(h.meets, blackboard.Value.IsText) || h.joins && !h.counts && len(h.meets) == 0:
		values = h.texts()
	case h.counts || slices.ContainsFunc(h.meets, isNoBool):
		values = h.numbers()
	default:
		values = []expr.Value{expr.OfBool(false), expr.OfBool(true)}
	}
	// A script that does arithmetic on an integer throws as soon as it has a fraction to store.
	isReal := h.counts && h.changes || slices.ContainsFunc(values, func(v expr.Value) bool { return typed(v).IsReal })
	var examples []shape.TypedValue
	for _, v := range values {
		example := shape.TypedValue{Value: v, IsReal: isReal && v.Type == expr.Number}
		if !slices.Contains(examples, example) && len(examples) < most {
			examples = append(examples, example)
		}
	}
	return examples
}

func isNoBool(v blackboard.Value) bool { return v.Tag() != boolType }

// texts is those that the entry meets, and one that it does not.
func (h *valueHints) texts() (values []expr.Value) {
	for _, v := range h.meets {
		if v.IsText() {
			values = append(values, variableValue(v))
		}
	}
	return append(values, expr.OfString("other"))
}

// numbers is 0, and each number that the entry meets with the one after it.
func (h *valueHints) numbers() []expr.Value {
	values := []expr.Value{expr.OfNumber(0)}
	for _, v := range h.meets {
		if x := v.Number(); math.Abs(x) < math.MaxInt32 {
			values = append(values, expr.OfNumber(x), expr.OfNumber(math.Floor(x)+1))
		}
	}
	return values
}
