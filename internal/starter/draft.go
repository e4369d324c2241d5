package starter

import (
	"path/filepath"
	"slices"
	"strconv"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/format"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/scenariotext"
	"github.com/rehearse/rehearse/internal/shape"
)

// draft is a tree with one choice of first scripts and options.
type draft struct {
	*scenario.File
	format.Starter
}

const (
	header        = "Run this file with `rehearse test`, and watch it with `rehearse trace`."
	varsComment   = "The tree's ports read these. Scripts and checks can too, and a step's `set` changes them."
	noVarsComment = "Variables for scripts and checks to read. A step's `set` changes them.\nvars: {hp: 10}"

	scriptsComment = `A script answers for each leaf. Some forms:
  success    hp < 3    [running, running, failure]    {takes: 300ms, on_success: hp += 1}`

	footer = `A step makes its changes, ticks, and then checks. For example:
- set: {hp: 2}
  for: 2s
  expect: {status: running, halted: [], that: hp < 3}`
)

// text writes the draft as a scenario file with one step.
func (d draft) text(step scenariotext.Step) string {
	file := scenariotext.File{
		Header: header,
		Name:   "the first tick",
		Steps:  []scenariotext.Step{step},
		Footer: footer,
	}
	addUnlessEmpty := func(name string, entries *doc.Value, comment string) {
		if len(entries.Fields) > 0 {
			file.Keys = append(file.Keys, scenariotext.Key{Name: name, Value: entries, Comment: comment})
		}
	}
	file.Add("tree", doc.String(filepath.Base(d.Path)))
	addUnlessEmpty(d.Format.OptionsKey, d.Options, d.Format.OptionsComment)
	vars := d.vars()
	addUnlessEmpty("vars", vars, varsComment)
	if len(vars.Fields) == 0 {
		file.Keys = append(file.Keys, scenariotext.Key{Comment: noVarsComment})
	}
	addUnlessEmpty("leaves", d.leaves(), scriptsComment)
	return file.Annotated()
}

// vars declares the variables that the tree's ports read.
func (d draft) vars() *doc.Value {
	vars := doc.NewMap()
	declared := map[string]bool{}
	// Required reads choose the value first: a number will do for a port that reads text, but not the other way round.
	for _, optional := range []bool{false, true} {
		for _, read := range d.Tree.Reads {
			if read.Optional == optional && !declared[read.Variable] {
				declared[read.Variable] = true
				vars.Put(read.Variable, read.Example.Doc())
			}
		}
	}
	return vars
}

// leaves gives each script name a constant answer. It is that of actions, unless some node of the name cannot run.
func (d draft) leaves() *doc.Value {
	answers := slices.Repeat([]string{d.Actions.Word()}, len(d.Setup.ScriptNames))
	for node, script := range d.Setup.ScriptOf {
		switch kind := d.Tree.Nodes[node].Kind; {
		case kind == shape.Condition:
			answers[script] = strconv.FormatBool(d.Conditions)
		case kind == shape.ScriptedDecorator:
			answers[script] = "true"
		case kind == shape.Finally && answers[script] == shape.Running.Word():
			answers[script] = shape.Success.Word()
		}
	}
	leaves := doc.NewMap()
	for script, name := range d.Setup.ScriptNames {
		leaves.Put(name, doc.Word(answers[script]))
	}
	return leaves
}
