package scenario

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// Halted is the word of a halt among a step's events.
const Halted = "halted"

// expect reads a step's checks, and notes where it has an empty list or map of them.
func (r *stepReader) expect(step *Step, v *doc.Value) {
	if len(v.Each()) == 0 {
		step.EmptyChecks = append(step.EmptyChecks, v.Pos)
	}
	for _, item := range v.Each() {
		checks := r.checks(item)
		step.Checks = append(step.Checks, checks...)

		emptyBefore := len(step.EmptyChecks)
		for _, kind := range []CheckKind{CheckEventsInclude, CheckThat} {
			if list := item.Lookup(kind.String()).Value; list != nil && len(list.Each()) == 0 {
				step.EmptyChecks = append(step.EmptyChecks, list.Pos)
			}
		}
		if len(checks) == 0 && len(step.EmptyChecks) == emptyBefore {
			step.EmptyChecks = append(step.EmptyChecks, item.Pos)
		}
	}
}

// checks reads one map of expectations.
func (r *stepReader) checks(v *doc.Value) []Check {
	keys := r.KeysWithHints(v, "'expect'", r.expectHints(), expectKeys...)
	agents := r.agentsOrEvery(keys["agent"])
	var checks []Check
	for kind, syntax := range checkKinds {
		value := keys[syntax.key]
		if value == nil {
			continue
		}
		pos := v.Lookup(syntax.key).Key.Pos
		if value.Kind == doc.Null {
			r.errs.Addf(pos, "'%s' has no value; an empty list is written []", syntax.key)
			continue
		}
		if syntax.namesNodes && r.lacksTree() {
			continue
		}
		check := Check{Kind: CheckKind(kind), Pos: pos, Agents: agents}
		checks = append(checks, syntax.read(r, check, value)...)
	}
	return checks
}

func (r *stepReader) expectHints() doc.Hints {
	return doc.Hints{
		ForScalar: "; an expression goes under 'that', as in {that: hp == 2}",
		ForKey: func(field doc.Field) string {
			name := field.Key.Text
			if r.vars[name] == nil {
				return ""
			}
			return fmt.Sprintf("; check a variable under 'that', as in {that: %s == %s}", name, field.Value.Flow())
		},
	}
}

// words reads a list of names or events. What describes one, and read checks one and returns its proper spelling.
func (r *stepReader) words(v *doc.Value, what string, read func(item *doc.Value) string) []string {
	var words []string
	for _, item := range v.Each() {
		word := r.Name(item, what)
		if word != "" && !r.errs.Full() {
			word = read(item)
		}
		words = append(words, word)
	}
	return words
}

// status reads a word that is all or part of a value. OtherWords are also suggested for a misspelling.
func (r *stepReader) status(word string, in *doc.Value, otherWords ...string) shape.Status {
	status := shape.ParseStatus(word)
	neverSkips := !r.lacksTree() && !r.file.AnyTree(func(tree *shape.Tree) bool { return tree.Skips })
	switch {
	case in.Kind != doc.Scalar:
		r.errs.Addf(in.Pos, "want one status, got %s", in.Describe())
	case status == 0, status == shape.Skipped && neverSkips:
		hint := source.Suggest(word, slices.Concat(answerWords, otherWords))
		r.errs.Addf(in.Pos, "want a status, got %s%s", doc.Word(word).Describe(), hint)
	}
	return status
}

// event returns "hurt success" or "chase halted" in its proper spelling, and the leaves that a filter in it means.
func (r *stepReader) event(v *doc.Value) (event string, nodes expr.Nodes) {
	space := strings.LastIndexByte(v.Text, ' ')
	if space < 0 {
		const text = "an event is a leaf and what it did, such as 'hurt success' or 'chase halted'; got %s"
		r.errs.Addf(v.Pos, text, v.Describe())
		return v.Text, nil
	}
	name := v.Text[:space]
	word := v.Text[space+1:]
	hasName := func(s *Scripting) bool { return slices.Contains(s.ScriptNames, name) }
	if !slices.ContainsFunc(r.scenario.Setup.Roles, hasName) { // a name may itself end in a space
		name = strings.TrimRight(name, " ")
	}
	if source.Fold(word) == Halted {
		return name + " " + Halted, r.requireLeaf(name, v.Pos, isAction)
	}
	nodes = r.requireLeaf(name, v.Pos, func(*shape.Node) bool { return true })
	return name + " " + r.status(word, v, Halted).Word(), nodes
}

func isAction(n *shape.Node) bool { return n.Kind == shape.Action }

// requireLeaf reports a name that is neither the script name of a leaf which passes a test, nor a port filter for one,
// in any tree. For a filter it returns the leaves that it means.
func (r *stepReader) requireLeaf(name string, pos source.Pos, test func(*shape.Node) bool) (nodes expr.Nodes) {
	errsBefore := len(r.errs)
	filter := r.filterNamed(name, pos)
	if len(r.errs) > errsBefore {
		return nil
	}
	r.inAnyRole(name, func(role *roleLoader) {
		scripting := r.scenario.Setup.Roles[role.Number]
		fits := func(node int) bool {
			return test(&role.Tree.Nodes[node]) && (filter != nil || scripting.scriptName(node) == name)
		}
		leaves := role.scriptable[name]
		if filter != nil {
			leaves = role.filtered[filter]
			nodes = append(nodes, leaves)
		}
		isOnlyUnused := filter != nil && len(leaves) == 0 && len(r.roles) == 1
		if !isOnlyUnused && !slices.ContainsFunc(leaves, fits) {
			role.reportWrongLeaf(scripting, name, pos)
		}
	})
	return nodes
}

// reportWrongLeaf says why a check cannot use a name.
func (r *roleLoader) reportWrongLeaf(scripting *Scripting, name string, pos source.Pos) {
	nodes, _ := r.Tree.Find(name)
	switch {
	case len(nodes) == 0:
		known := func() []string { return scripting.ScriptNames }
		r.errs.Unknownf(pos, name, known, "no leaf '%s'", source.Printable(name))
	case isAction(&r.Tree.Nodes[nodes[0]]):
		r.errs.Addf(pos, "here that leaf goes by the name of its script: write '%s'", scripting.scriptName(nodes[0]))
	default:
		const text = "'%s' is not an action; for other nodes use 'halt_order', or running(%q) under 'that'"
		r.errs.Addf(pos, text, source.Printable(name), name)
	}
}
