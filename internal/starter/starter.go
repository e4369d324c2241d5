// Package starter writes a first scenario file for a tree.
package starter

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/format"
	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/scenariotext"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/source"
)

// Write makes <stem>.scenario.yaml beside a tree, and returns its path and what
// had to be guessed. It never overwrites.
func Write(treePath string) (path string, warnings source.Errors, err error) {
	if scenario.IsScenarioFile(treePath) {
		return "", nil, fmt.Errorf("%s is a scenario file already; init takes a tree", treePath)
	}
	tree, err := scenario.Loader{StandIns: true}.LoadTree(treePath)
	if err != nil {
		return "", nil, err
	}
	path = filepath.Join(filepath.Dir(treePath), scenario.Stem(treePath)+".scenario.yaml")
	text, err := passing(tree, path)
	if err == nil {
		err = source.Create(path, text)
	}
	if errors.Is(err, fs.ErrExist) {
		err = fmt.Errorf("%s exists already, and init never overwrites", path)
	}
	return path, tree.Warnings, err
}

// draft is a tree with one choice of first scripts and options.
type draft struct {
	*scenario.File
	format.Starter
}

// passing runs drafts until one's first tick goes through, and has the scenario expect what that tick did.
func passing(tree *scenario.File, path string) (string, error) {
	var fault string
	for _, starter := range tree.Starters {
		d := draft{tree, starter}
		file, err := scenario.Loader{}.LoadText(path, d.text(scenariotext.Step{}))
		if err != nil {
			return "", err
		}
		outcome := run.Scenario(file.Scenarios[0], run.Options{})
		if outcome.Failure == nil {
			return d.text(scenariotext.Step{Expect: expectationOf(outcome.World.Agents[0])}), nil
		}
		fault = outcome.Failure.Misses[0].Message
	}
	plain := draft{tree, format.Starter{Actions: shape.Running, Options: tree.Starters[0].Options}}
	return plain.text(scenariotext.Step{
		Comment:  "The first tick cannot be run: " + source.Printable(fault),
		ResetAll: true,
		Expect:   doc.NewMap().Put("running", doc.NewList()),
	}), nil
}

func expectationOf(agent *sim.Agent) *doc.Value {
	running := doc.NewList()
	for _, name := range agent.RunningActions() {
		running.Items = append(running.Items, doc.String(name))
	}
	return doc.NewMap().Put("status", doc.Word(agent.Status.Word())).Put("running", running)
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

func (d draft) text(step scenariotext.Step) string {
	file := scenariotext.File{Header: header, Name: "the first tick", Steps: []scenariotext.Step{step}, Footer: footer}
	file.Add("tree", doc.String(filepath.Base(d.Path)))
	addSection := func(name string, entries *doc.Value, comment string) {
		if len(entries.Fields) > 0 {
			file.Keys = append(file.Keys, scenariotext.Key{Name: name, Value: entries, Comment: comment})
		}
	}
	addSection(d.Format.OptionsKey, d.Options, d.Format.OptionsComment)
	vars := d.vars()
	addSection("vars", vars, varsComment)
	if len(vars.Fields) == 0 {
		file.Keys = append(file.Keys, scenariotext.Key{Comment: noVarsComment})
	}
	addSection("leaves", d.leaves(), scriptsComment)
	return file.Annotated()
}

func (d draft) vars() *doc.Value {
	vars, declared := doc.NewMap(), map[string]bool{}
	// A number will do for a port that reads text, but not the other way round.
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

func (d draft) leaves() *doc.Value {
	scripts := slices.Repeat([]string{d.Actions.Word()}, len(d.Setup.ScriptNames))
	for node, key := range d.Setup.ScriptOf {
		switch kind := d.Tree.Nodes[node].Kind; {
		case kind == shape.Condition:
			scripts[key] = fmt.Sprint(d.Conditions)
		case kind == shape.ScriptedDecorator:
			scripts[key] = "true"
		case kind == shape.Finally && scripts[key] == "running":
			scripts[key] = "success"
		}
	}
	leaves := doc.NewMap()
	for key, name := range d.Setup.ScriptNames {
		leaves.Put(name, doc.Word(scripts[key]))
	}
	return leaves
}
