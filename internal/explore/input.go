package explore

import (
	"math"
	"slices"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
)

// input is a variable that the search may change before any tick or reset.
type input struct {
	scenario.Vary
	// choices has one value of each kind that expressions can tell apart:
	// for hp in 0..10, read only as hp < 3, it is 0 and 3.
	choices  []expr.Value
	declared map[expr.Value]bool // the set of Vary.Values
	// readInReset says that a halt hook, a cleanup or a handler can read it during a reset.
	readInReset bool
	// writesShow says that setting it is not the same as leaving it, even if the value is the same.
	writesShow bool
	// writesAddUp says that a write can show even after a later one: see repeated_writes.go.
	writesAddUp bool
	// isLazy says that it can be chosen when it is first read.
	isLazy bool
	readers
}

// newInputs returns a file's inputs, with the choices that its scripts can tell apart.
func (d *division) newInputs() []input {
	file := d.file
	inputs := make([]input, len(file.Explore.Vary))
	for i, vary := range file.Explore.Vary {
		declared := make(map[expr.Value]bool, len(vary.Values))
		for _, value := range vary.Values {
			declared[value] = true
		}
		inputs[i] = input{
			Vary:        vary,
			choices:     distinguishableValues(file, vary, d.ofScripts),
			declared:    declared,
			readInReset: file.Explore.Reset && resetCanRead(file, d.setup, vary.Var),
			writesShow:  writesShow(file, vary.Var),
			writesAddUp: writesAddUp(file, vary),
			readers:     d.readersOf(vary.Var),
		}
		inputs[i].isLazy = d.canBeLazy(&inputs[i])
	}
	return inputs
}

// writesShow reports whether a blackboard keeps more of a variable's entry than its value: a count of writes
// that a node watches, or a type that can change. An entry that the file does not declare has no type to begin with.
func writesShow(file *scenario.File, v *expr.Var) bool {
	if v.Undeclared {
		return true
	}
	return slices.ContainsFunc(file.Roles, func(role *scenario.Role) bool {
		entry := role.Entry(v)
		if entry == nil {
			return role.HasOnBoard(v)
		}
		mayBeMinusZero := v.IsReal && entry.Written // a script can tell that from 0, and a variable cannot
		hasOwnType := entry.IsGiven                 // a subtree's literal gives the type, and not the first value
		return entry.WritesShow || mayBeMinusZero || hasOwnType
	})
}

// refineInputs returns a copy of some inputs, with the choices that all the expressions can tell apart.
// The inputs already allow for every expression but the added ones, so only those that these read are redone.
func refineInputs(file *scenario.File, inputs []input, added, all []*expr.Expr) []input {
	inputs = slices.Clone(inputs)
	for i := range inputs {
		in := &inputs[i]
		if len(viewsOf(in.Var, added)) == 0 {
			continue
		}
		in.readAnywhere = true
		in.readByInvariant = true
		if len(in.choices) < len(in.Values) {
			in.choices = distinguishableValues(file, in.Vary, all)
		}
	}
	return inputs
}

// viewsOf lists the pieces of some expressions through which they read a variable.
func viewsOf(v *expr.Var, exprs []*expr.Expr) []expr.View {
	var views []expr.View
	for _, e := range exprs {
		for _, view := range e.Views {
			if view.Var == v {
				views = append(views, view)
			}
		}
	}
	return views
}

func distinguishableValues(file *scenario.File, vary scenario.Vary, exprs []*expr.Expr) []expr.Value {
	return oneOfEachKind(vary.Values, kindsOf(file, vary, exprs))
}

// kindOfValue appends what tells a value's kind from others. It is nil if each value is of a kind of its own.
type kindOfValue func(signature []byte, value expr.Value) []byte

// kindsOf sorts an input's values into the kinds that some expressions and the trees can tell apart.
//
// An expression reads a variable only through its views, and a view reads nothing else. So two values that
// give the same result in every view give the same result in every expression, whatever the rest of the state.
func kindsOf(file *scenario.File, vary scenario.Vary, exprs []*expr.Expr) kindOfValue {
	seesValue := func(role *scenario.Role) bool {
		entry := role.Entry(vary.Var)
		return slices.Contains(role.Tree.PortVars(), vary.Var.Name) || entry != nil && entry.Exact
	}
	if file.Code != nil || writesShow(file, vary.Var) || slices.ContainsFunc(file.Roles, seesValue) {
		return nil
	}
	views := viewsOf(vary.Var, exprs)
	env := file.FirstValues()
	return func(signature []byte, value expr.Value) []byte {
		*env.Slot(vary.Var) = value
		signature = appendSignature(signature, views, &env)
		typed := shape.TypedValue{Value: value, IsReal: vary.Var.IsReal}
		for _, role := range file.Roles {
			signature = appendEntrySignature(signature, role.Entry(vary.Var), typed)
		}
		return signature
	}
}

// oneOfEachKind returns the first value of each kind that some sortings can tell apart between them.
func oneOfEachKind(values []expr.Value, kinds ...kindOfValue) []expr.Value {
	if slices.ContainsFunc(kinds, func(kind kindOfValue) bool { return kind == nil }) {
		return values
	}
	seen := map[string]bool{}
	var choices []expr.Value
	var signature []byte
	for _, value := range values {
		signature = signature[:0]
		for _, kind := range kinds {
			signature = kind(signature, value)
		}
		if !seen[string(signature)] {
			seen[string(signature)] = true
			choices = append(choices, value)
		}
	}
	if len(choices) == len(values) {
		return values // and so keep no second copy
	}
	return choices
}

// appendSignature appends the result of each view, with a mark for each that cannot be evaluated.
func appendSignature(signature []byte, views []expr.View, env *expr.Env) []byte {
	for _, view := range views {
		signature = append(signature, view.Eval(env).String()...)
		signature = append(signature, ' ')
		if env.Err != nil {
			signature = append(signature, '!')
			env.Err = nil
		}
	}
	return signature
}

// isLarge reports whether a whole number is put on a blackboard as a wider type than int.
// An entry may refuse one such number and accept another.
func isLarge(value expr.Value) bool { return math.Abs(value.Num) > math.MaxInt32 }

// appendEntrySignature appends the results of the views that the tree's own scripts have of an entry, or of nil.
func appendEntrySignature(signature []byte, entry *shape.Entry, value shape.TypedValue) []byte {
	if entry == nil {
		return signature
	}
	if isLarge(value.Value) && !value.IsReal {
		signature = append(signature, value.String()...)
	}
	signature = append(signature, ' ')
	for _, view := range entry.Views {
		signature = append(signature, view(value)...)
		signature = append(signature, ' ')
	}
	return signature
}

// resetCanRead reports whether a reset may read a variable. Unless it can
// tick nodes or run Go code, a reset runs only on_halt effects and cleanups.
// A write to an entry counts as a read, as what it does depends on the entry's type.
func resetCanRead(file *scenario.File, setup *scenario.Setup, v *expr.Var) bool {
	if file.Code != nil || file.AnyTree(func(tree *shape.Tree) bool { return tree.TicksInReset }) {
		return true
	}
	var cleanups []*scenario.Script
	for role, scripting := range setup.Roles {
		for node, index := range scripting.ScriptOf {
			if file.Roles[role].Tree.Nodes[node].Kind == shape.Finally {
				cleanups = append(cleanups, scripting.Scripts[index])
			}
		}
	}
	exprs := answerExprs(cleanups)
	effects := slices.Concat(effectsOf(cleanups, allHooks...), effectsOf(allScripts(setup), scenario.OnHalt))
	for _, effect := range effects {
		if effect.Target == v && v.OnBoard {
			return true
		}
		exprs = append(exprs, effect.Expr)
	}
	return len(viewsOf(v, exprs)) > 0
}
