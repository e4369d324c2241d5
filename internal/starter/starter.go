// Package starter writes a first scenario file for a tree.
package starter

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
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

// draft is one choice of first scripts and settings.
type draft struct {
	*scenario.File
	actions     string
	conditions  bool
	exactlyOnce bool
}

// passing runs drafts until one's first tick goes through, and has the scenario expect what that tick did.
func passing(tree *scenario.File, path string) (string, error) {
	var fault string
	drafts := []draft{{tree, "running", false, false}, {tree, "running", true, false}, {tree, "running", false, true}, {tree, "running", true, true}}
	if tree.Tree.XML { // most of its leaves may be conditions or instant, which nothing here tells
		drafts = slices.Insert(drafts, 0, draft{tree, "success", true, false})
	}
	for _, d := range drafts {
		file, err := scenario.Loader{}.LoadText(path, d.text("      - ticks: 1\n"))
		if err != nil {
			return "", err
		}
		outcome := run.Scenario(file.Scenarios[0], run.Options{})
		if outcome.Failure != nil {
			fault = outcome.Failure.Misses[0].Message
			continue
		}
		agent, running := outcome.World.Agents[0], doc.NewList()
		for _, name := range agent.RunningActions() {
			running.Items = append(running.Items, doc.String(name))
		}
		return d.text("      - expect: " + doc.NewMap().Put("status", doc.Word(agent.Status.Word())).Put("running", running).Flow() + "\n"), nil
	}
	return draft{File: tree, actions: "running"}.text("      # The first tick cannot be run: " + source.Printable(fault) + "\n      - {reset: true, expect: {running: []}}\n"), nil
}

func (d draft) text(steps string) string {
	var out strings.Builder
	section := func(comment string, key string, value *doc.Value) {
		if len(value.Fields) == 0 {
			return
		}
		fmt.Fprintf(&out, "\n%s\n%s:\n", comment, key)
		for _, field := range value.Fields {
			fmt.Fprintf(&out, "  %s: %s\n", field.Key.Flow(), field.Value.Flow())
		}
	}
	fmt.Fprintf(&out, "# Run this file with `rehearse test`, and watch it with `rehearse trace`.\ntree: %s\n", doc.String(filepath.Base(d.Path)).Flow())
	if d.Subtrees != nil {
		section("# Each subtree is a path, or its root node.", "trees", d.Subtrees)
	}
	section("# How to read and tick the XML. Check any acts_as: it is a guess at the rule of a node of your own.", "btcpp", d.settings())
	if vars := d.vars(); len(vars.Fields) > 0 {
		section("# The tree's ports read these. Scripts and checks can too, and a step's `set` changes them.", "vars", vars)
	} else {
		out.WriteString("\n# Variables for scripts and checks to read. A step's `set` changes them.\n# vars: {hp: 10}\n")
	}
	section(scriptsComment, "leaves", d.leaves())
	return out.String() + "\nscenarios:\n  - name: the first tick\n    steps:\n" + steps + moreSteps
}

const (
	scriptsComment = `# A script answers for each leaf. Some forms:
#   success    hp < 3    [running, running, failure]    {takes: 300ms, on_success: hp += 1}`
	moreSteps = `      # A step makes its changes, ticks, and then checks. For example:
      # - set: {hp: 2}
      #   for: 2s
      #   expect: {status: running, halted: [], that: hp < 3}
`
)

func (d draft) settings() *doc.Value {
	settings, stands := doc.NewMap(), doc.NewMap()
	if d.Tree.GuessedMain != "" {
		settings.Put("main", doc.String(d.Tree.GuessedMain))
	}
	if d.exactlyOnce && d.Tree.XML {
		settings.Put("tick", doc.Word("exactly_once"))
	}
	for _, id := range slices.Sorted(maps.Keys(d.Tree.Guesses)) {
		stands.Put(id, doc.Word(d.Tree.Guesses[id]))
	}
	if len(stands.Fields) > 0 {
		settings.Put("acts_as", stands)
	}
	return settings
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
	scripts := slices.Repeat([]string{d.actions}, len(d.Setup.ScriptNames))
	for node, key := range d.Setup.ScriptOf {
		switch kind := d.Tree.Nodes[node].Kind; {
		case kind == shape.Condition:
			scripts[key] = fmt.Sprint(d.conditions)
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
