// Package starter writes a first scenario file for a tree, for 'rehearse init'.
//
// The tree's format offers some choices of first scripts and options. Each makes a draft of the file.
// [Write] runs the drafts, and keeps the first whose first tick can be run.
package starter

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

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
	text, err := passingText(tree, path)
	if err == nil {
		err = source.Create(path, text)
	}
	if errors.Is(err, fs.ErrExist) {
		err = fmt.Errorf("%s exists already, and init never overwrites", path)
	}
	return path, tree.Warnings, err
}

// passingText runs drafts until one's first tick goes through, and has the scenario expect what that tick did.
// If none does, the scenario only resets, and a comment says why.
func passingText(tree *scenario.File, path string) (string, error) {
	var fault string
	for _, starter := range tree.Starters {
		d := draft{File: tree, Starter: starter}
		file, err := scenario.Loader{}.LoadText(path, d.text(scenariotext.Step{}))
		if err != nil {
			return "", err
		}
		outcome := run.Scenario(file.Scenarios[0], run.Options{})
		if outcome.Failure == nil {
			expect := expectationOf(outcome.World.Agents[0])
			return d.text(scenariotext.Step{Expect: expect}), nil
		}
		fault = outcome.Failure.Misses[0].Message
	}
	fallback := draft{
		File:    tree,
		Starter: format.Starter{Actions: shape.Running, Options: tree.Starters[0].Options},
	}
	return fallback.text(scenariotext.Step{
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
