package explore

import (
	"slices"
	"strconv"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/scenariotext"
	"github.com/rehearse/rehearse/internal/shape"
)

// worldKeys are the keys of a scenario file, beside its trees and agents, that a saved example needs a copy of.
var worldKeys = []string{"go", "vars", "shared", "world", "dt", "seed", "leaves", "default_leaf", "may_lack"}

// Text writes the example as a scenario file to be kept in dir. It refers to
// the tree where it is, so that it passes once the tree is mended.
func (e *Example) Text(dir string) string {
	sc := e.Scenario()
	text := scenariotext.File{Header: "Found by rehearse explore. " + e.header(), Name: sc.Name}
	text.Keys = WorldKeys(e.file, dir)
	if e.invariant != nil {
		text.Add("invariants", doc.NewList(e.invariant.Doc))
	}
	if vary := e.undeclaredReals(); len(vary.Fields) > 0 {
		text.Add("explore", doc.NewMap().Put("vary", vary))
	}
	for _, step := range sc.Steps {
		text.Steps = append(text.Steps, e.writtenStep(step))
	}
	return text.Compact()
}

// WorldKeys returns the keys by which a scenario file in dir has a file's trees, agents, variables and scripts.
func WorldKeys(file *scenario.File, dir string) []scenariotext.Key {
	var text scenariotext.File
	for _, field := range file.TreesFrom(dir).Fields {
		text.Add(field.Key.Text, field.Value)
	}
	for _, key := range worldKeys {
		if file.Has(key) {
			text.Add(key, withReals(file, key))
		}
	}
	if len(file.Setup.Unscripted()) > 0 {
		text.Add("default_leaf", doc.Word("success"))
	}
	return text.Keys
}

func (e *Example) header() string {
	switch {
	case e.kind == meets:
		return "It makes the 'possibly' true. It passes, as a scenario does not check that."
	case e.kind == dooms:
		return "After it, no run makes the 'always_possibly' true. It passes, as a scenario does not check that."
	case e.invariant != nil && e.invariant.Possibly != nil:
		return "After it, the invariant cannot be evaluated. It passes, as a scenario does not try to."
	default:
		return "It fails until the tree is mended."
	}
}

// withReals writes a point in the first value of each double.
// The file may have made it one under 'vary', which a saved example lacks.
// That matters for an entry, and for any variable from which an effect may write an undeclared entry.
func withReals(file *scenario.File, key string) *doc.Value {
	vars := file.Doc.Lookup(key).Value
	if key != "vars" && key != "shared" || vars.Kind != doc.Map {
		return vars
	}
	hasUndeclared := slices.ContainsFunc(file.Vars, func(v *expr.Var) bool { return v.Undeclared })
	written := *vars
	written.Fields = slices.Clone(vars.Fields)
	for _, v := range file.Vars {
		at := slices.IndexFunc(written.Fields, func(field doc.Field) bool { return field.Key.Text == v.Name })
		if at >= 0 && v.IsReal && (v.OnBoard || hasUndeclared) {
			written.Fields[at].Value = shape.TypedValue{Value: v.First, IsReal: true}.Doc()
		}
	}
	return &written
}

// undeclaredReals returns a 'vary' that makes doubles of the undeclared entries which are doubles in the file.
// They have no first value to write a point in. It leaves out those that a step of the example makes doubles.
func (e *Example) undeclaredReals() *doc.Value {
	isSet := map[*expr.Var]bool{}
	for _, m := range e.moves {
		for _, set := range m.Sets {
			isSet[set.Var] = isSet[set.Var] || set.Value.Type == expr.Number
		}
	}
	vary := doc.NewMap()
	for _, v := range e.file.Vars {
		if v.Undeclared && v.IsReal && !isSet[v] {
			vary.Put(v.Name, doc.NewList(doc.Word("0.0")))
		}
	}
	return vary
}

// writtenStep returns a step as a file has it. It names agents only if there are several.
func (e *Example) writtenStep(s *scenario.Step) scenariotext.Step {
	agents := e.file.Agents
	step := scenariotext.Step{At: s.At, Ticks: s.Ticks, ResetAll: s.Reset != nil && len(agents) == 1}
	for _, set := range s.Set {
		step.Set = append(step.Set, WrittenSet(e.file, set))
	}
	for _, call := range s.Do {
		step.Do = append(step.Do, CallText(e.file, call))
	}
	for _, force := range s.Force {
		step.Force = append(step.Force, e.writtenForce(force))
	}
	for _, agent := range s.Reset {
		step.Reset = append(step.Reset, e.file.NameOf(agent))
	}
	return step
}

// WrittenSet returns an assignment as a step has it.
func WrittenSet(file *scenario.File, set scenario.Assignment) scenariotext.Change {
	target := set.Var.Name
	if len(file.Agents) > 1 && !set.Var.Shared {
		target = file.NameOf(set.Agents) + "." + target
	}
	value := shape.TypedValue{Value: set.Value, IsReal: set.Var.OnBoard && set.Var.IsReal}
	return scenariotext.Change{Target: target, Value: value.Doc()}
}

var rollWords = map[shape.Status]string{shape.Success: "hit", shape.Failure: "miss"}

func (e *Example) writtenForce(force scenario.Force) scenariotext.Force {
	node := force.Nodes[0]
	written := scenariotext.Force{Node: e.targetOf(force.Role, node).name}
	if len(e.file.Agents) > 1 {
		written.Agent = e.file.NameOf(force.Agents)
	}
	for _, status := range force.Answers {
		word := status.Word()
		if e.file.Roles[force.Role].Tree.Nodes[node].Kind == shape.Chance {
			word = rollWords[status]
		}
		written.Answers = append(written.Answers, word)
	}
	for _, child := range force.Picks {
		written.Answers = append(written.Answers, strconv.Itoa(child))
	}
	return written
}
