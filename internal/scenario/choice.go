package scenario

import (
	"math"
	"slices"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

var choiceScriptKeys = []string{"answers", "cycle"}

// namesChoice reports whether a script of some name is for a choice, in any of some roles.
func namesChoice(name string, roles []*roleLoader) bool {
	return slices.ContainsFunc(roles, func(r *roleLoader) bool {
		isChoice := func(node int) bool { return r.Tree.Nodes[node].Kind == shape.Choice }
		return slices.ContainsFunc(r.leavesNamed(name), isChoice)
	})
}

// isIgnoredChoice reports whether a name is that of a choice under 'types', for which no node of some roles asks.
// Go code may have taken its place, or only an unused subtree may have it.
func (l *loader) isIgnoredChoice(name string, roles []*roleLoader) bool {
	isAskedFor := func(r *roleLoader) bool { return len(r.leavesNamed(name)) > 0 }
	isChoice := func(field doc.Field) bool {
		return field.Key.Text == name && source.Fold(field.Value.Text) == "choice"
	}
	declaresChoice := func(r *roleLoader) bool {
		return r.types != nil && slices.ContainsFunc(r.types.Fields, isChoice)
	}
	return !slices.ContainsFunc(roles, isAskedFor) && slices.ContainsFunc(roles, declaresChoice)
}

// readChoiceScript reads a child's number, a list of them, or an expression for one.
func (l *loader) readChoiceScript(s *Script, v *doc.Value, scope expr.Scope) {
	if v.Kind == doc.Map {
		keys, keysOK := l.readKeys(v, "a choice's script", choiceScriptKeys)
		s.Cycle = l.Flag(keys["cycle"])
		if keys["answers"] == nil {
			if keysOK {
				l.errs.Addf(v.Pos, "a choice's script needs 'answers'")
			}
			return
		}
		v = keys["answers"]
	}
	_, notNumber := v.Number()
	if v.Kind != doc.Scalar || notNumber == nil || shape.ParseStatus(v.Text) != 0 {
		s.Picks = l.childNumbers(v)
		return
	}
	s.PickExpr = expr.Amount(v, scope, &l.errs)
	if s.PickExpr != nil {
		l.noteUse(s.PickExpr)
	}
}

// childNumbers reads the numbers of children, of which there must be one at least.
func (l *loader) childNumbers(v *doc.Value) []int {
	var numbers []int
	for _, item := range v.Each() {
		number, err := item.Number()
		if err != nil || number < 0 || number > math.MaxInt32 || number != math.Trunc(number) {
			l.errs.Addf(item.Pos, "want the number of a child, from 0; got %s", item.Describe())
			number = 0
		}
		numbers = append(numbers, int(number))
	}
	if len(numbers) == 0 {
		l.errs.Addf(v.Pos, "a list of answers cannot be empty")
	}
	return numbers
}

// checkPicks reports a child that a node does not have, or can never pick.
func (r *roleLoader) checkPicks(picks []int, node int, pos source.Pos) {
	if r.Tree.NamesOnly {
		return
	}
	n := &r.Tree.Nodes[node]
	label := source.Printable(n.Label)
	for _, pick := range picks {
		switch {
		case pick >= len(n.Children):
			r.errs.Addf(pos, "%s has no child %d: its children are 0 to %d", label, pick, len(n.Children)-1)
			return
		case !n.MayPick(pick):
			r.errs.Addf(pos, "%s never picks child %d, whose weight is 0", label, pick)
			return
		}
	}
}

// fitChoiceScript reports a choice's script that does not suit a node.
func (r *roleLoader) fitChoiceScript(script *Script, node int, name string) {
	if r.Tree.Nodes[node].Kind != shape.Choice {
		r.errs.Addf(script.Pos, "'%s' is both a choice and a leaf, which cannot share a script", source.Printable(name))
		return
	}
	r.checkPicks(script.Picks, node, script.Pos)
}

// forcedPicks reads the children that are forced on some choices or random selectors.
func (r *roleLoader) forcedPicks(v, name *doc.Value, nodes []int) []int {
	picks := r.childNumbers(v)
	for _, node := range nodes {
		if !r.Tree.Nodes[node].Picks() {
			r.errs.Addf(name.Pos, "%s means nodes that take different answers; give a path", name.Describe())
			break
		}
		r.checkPicks(picks, node, v.Pos)
	}
	return picks
}
