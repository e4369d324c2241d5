package expr

// term is a compiled part of an expression. Of test, number and text, the one for its type is set.
// A term of anyType has all three, and value.
type term struct {
	typ    Type
	test   func(*Env) bool
	number func(*Env) float64
	text   func(*Env) string
	value  func(*Env) Value

	reads   reads
	only    *Var   // the variable, if reads is readsOneVar
	onlyOf  int    // whose copy of that variable it reads, or Self
	status  *Asked // set if the term is a call of status()
	isAgent bool   // the term is the name 'agent'
	use     *Use   // set if the term is nothing but that use
	step    step
	// mostOfDt is the term's greatest value if it is 'dt' times a positive constant. Otherwise it is 0.
	mostOfDt float64

	// decided reports whether the fixed variables settle the term's value. It is nil if they never do.
	decided func(env *Env, fixed func(*Var) bool) bool
}

// reads says how much of the world a term reads.
type reads uint8

const (
	readsNothing reads = iota
	readsOneVar
	readsMore // several variables, or the clock, the agent's name or nodes
)

func (t term) eval(env *Env) Value {
	switch t.typ {
	case Bool:
		return OfBool(t.test(env))
	case Number:
		return OfNumber(t.number(env))
	case anyType:
		return t.value(env)
	default:
		return OfString(t.text(env))
	}
}

// evaluatedBy returns the term with a type, and a function that gives values of that type.
func (t term) evaluatedBy(typ Type, eval func(*Env) Value) term {
	t.typ = typ
	t.test = func(env *Env) bool { return eval(env).Num != 0 }
	t.number = func(env *Env) float64 { return eval(env).Num }
	t.text = func(env *Env) string { return eval(env).Str }
	return t
}

// conflictsWith reports whether a term is known not to have a type.
func (t term) conflictsWith(typ Type) bool {
	return t.typ.isKnown() && typ.isKnown() && t.typ != typ
}

func (t Type) isKnown() bool { return t != noType && t != anyType }

// as gives a term of anyType the type that its place calls for.
func (t term) as(typ Type) term {
	if t.typ == anyType && typ.isKnown() {
		t.typ = typ
	}
	return t
}

func constant(v Value) term {
	return term{
		typ:     v.Type,
		test:    func(*Env) bool { return v.Num != 0 },
		number:  func(*Env) float64 { return v.Num },
		text:    func(*Env) string { return v.Str },
		decided: func(*Env, func(*Var) bool) bool { return true },
	}
}

// variable is one agent's copy of a variable.
func variable(agent int, v *Var) term {
	t := term{
		typ:     v.First.Type,
		test:    func(env *Env) bool { return env.Read(v).Num != 0 },
		number:  func(env *Env) float64 { return env.Read(v).Num },
		text:    func(env *Env) string { return env.Read(v).Str },
		reads:   readsOneVar,
		only:    v,
		onlyOf:  agent,
		decided: func(_ *Env, fixed func(*Var) bool) bool { return fixed(v) },
	}
	if agent != Self {
		return t.evaluatedBy(t.typ, func(env *Env) Value { return *env.Of(agent).Read(v) })
	}
	return t
}

func nowTerm() term {
	return term{
		typ:    Number,
		number: func(env *Env) float64 { return Milliseconds(env.Now) },
		reads:  readsMore,
	}
}

func agentTerm() term {
	return term{
		typ:     String,
		text:    func(env *Env) string { return env.Agent },
		reads:   readsMore,
		isAgent: true,
	}
}

// combine starts the term of an operator, with what its operands read together.
// If that is more than one variable, each operand that reads just one becomes a view.
func (c *compiler) combine(operands ...term) term {
	all := term{decided: allDecided(operands)}
	for _, t := range operands {
		if t.reads == readsNothing {
			continue
		}
		isSameCopy := all.only == t.only && all.onlyOf == t.onlyOf
		if t.reads == readsOneVar && (all.reads == readsNothing || isSameCopy) {
			all.reads = readsOneVar
			all.only = t.only
			all.onlyOf = t.onlyOf
		} else {
			all.reads = readsMore
			all.only = nil
		}
	}
	if all.reads == readsMore {
		for _, t := range operands {
			c.noteView(t)
		}
	}
	return all
}

// boolean is the term of an operator that gives a bool.
func (c *compiler) boolean(test func(*Env) bool, operands ...term) term {
	t := c.combine(operands...)
	t.typ = Bool
	t.test = test
	return t
}

// numeric is the term of an operator that gives a number.
func (c *compiler) numeric(number func(*Env) float64, operands ...term) term {
	t := c.combine(operands...)
	t.typ = Number
	t.number = number
	return t
}
