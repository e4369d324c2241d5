package expr

import (
	"strings"

	"github.com/rehearse/rehearse/internal/source"
)

// MaxLength is the longest expression, in characters.
const MaxLength = 10_000

// Expr is a compiled expression.
type Expr struct {
	Text string
	Pos  source.Pos

	// These say what the expression reads, so that a search knows what belongs in a state.
	Views     []View
	Uses      []*Use
	Queries   []Query
	UsesNow   bool
	UsesDt    bool
	UsesAgent bool
	// ReadsSelf is the first thing that it reads of the agent it is evaluated for, or "" if all agents get one value.
	ReadsSelf string
	// ReadsOthers says that it names an agent, or ranges over all of them.
	ReadsOthers bool
	Named       []int // the agents that it names

	// MayFail says that some values could make it an error.
	MayFail bool

	// Asked is each question about nodes, as it is written.
	Asked []*Asked

	root     term
	readings []reading
}

// View is a part of an expression that reads one variable and nothing else, and is not inside another such part.
// In "hp < 3 and sees", the views are "hp < 3" and "sees". If all of a variable's views give the same results
// for two of its values, the expression cannot tell those values apart. That holds for every agent's copy: given
// an [Env] with no [Scene], a view of "fox.hp < 3" reads that Env's own hp.
type View struct {
	Var  *Var
	Eval func(*Env) Value
}

// reading is something whose value a failure shows: a variable, a time, 'agent', a question or an aggregate.
type reading struct {
	text     string
	eval     func(*Env) Value
	deciders func(*Env) []int // for an aggregate: the first agents that count towards it
}

// Holds evaluates an expression of type bool.
func (e *Expr) Holds(env *Env) bool { return e.root.test(env) }

// Number evaluates an expression of type number.
func (e *Expr) Number(env *Env) float64 { return e.root.number(env) }

// Values lists all that the expression reads, as in "hp = 4, sees = true".
func (e *Expr) Values(env Env) string {
	parts := make([]string, len(e.readings))
	for i, r := range e.readings {
		parts[i] = r.text + " = " + r.eval(&env).String()
		if r.deciders != nil {
			parts[i] += nameDeciders(&env, r.deciders(&env))
		}
	}
	return strings.Join(parts, ", ")
}

// With is what to add to a message about the expression: ", with hp = 4", or "" if it reads nothing.
func (e *Expr) With(env Env) string {
	if len(e.readings) == 0 {
		return ""
	}
	return ", with " + e.Values(env)
}

// Quoted is the expression for a message: in quotes, on one line, and cut short if it is very long.
func (e *Expr) Quoted() string {
	const maxLength = 200 // characters
	text, rest := source.SplitAt(strings.Join(strings.Fields(e.Text), " "), maxLength)
	if rest != "" {
		text += "…"
	}
	return "'" + source.Printable(text) + "'"
}

// Explain gives the expression with what it reads, as in "hp < 3, with hp = 4".
func (e *Expr) Explain(env Env) string {
	isBareReading := len(e.readings) > 0 && e.readings[0].text == e.Text
	if isBareReading { // "sees = true", and not "sees, with sees = true"
		return e.Values(env)
	}
	return e.Text + e.With(env)
}
