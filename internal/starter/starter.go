// Package starter writes a first scenario file for a tree, for 'rehearse init'.
//
// The file is a world to build on. Each condition has a variable, each action takes time, and a search may vary both.
// wishes.go works out which answers keep the tree at its main work, world.go turns those into variables and scripts,
// and tune.go runs the world to choose the first values of the blackboard's entries.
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
	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/source"
)

// Written is a file that has been written.
type Written struct {
	Path     string
	Warnings source.Errors
	Choices  []string // what the file assumes, a sentence at a time
}

// WriteWith makes <stem>.scenario.yaml beside a tree. It never overwrites.
// A leaf that has code in the loader gets no script.
func WriteWith(loader scenario.Loader, treePath string, robot format.Robot) (Written, error) {
	if scenario.IsScenarioFile(treePath) {
		return Written{}, fmt.Errorf("%s is a scenario file already; init takes a tree", treePath)
	}
	bare, err := loader.LoadForInit(treePath, robot)
	if err != nil {
		return Written{}, err
	}
	path := filepath.Join(filepath.Dir(treePath), scenario.Stem(treePath)+".scenario.yaml")
	warnings := slices.Clone(bare.Warnings)
	text, err := passingText(loader, bare, path, &warnings)
	if err == nil {
		err = source.Create(path, text)
	}
	if errors.Is(err, fs.ErrExist) {
		err = fmt.Errorf("%s exists already, and init never overwrites", path)
	}
	choices := slices.Clone(bare.Roles[0].Choices)
	if bare.Roles[0].Types != nil {
		choices = append(choices, "Check 'types': it is a guess from the names and children of nodes.")
	}
	return Written{Path: path, Warnings: warnings, Choices: choices}, err
}

// passingText writes the best world, with a scenario that expects what its first tick does.
// If that tick cannot be run, the scenario only resets, and a comment and a warning say why.
func passingText(loader scenario.Loader, bare *scenario.File, path string, warnings *source.Errors) (string, error) {
	w, err := bestWorld(sketch{loader: loader, bare: bare, path: path})
	if err != nil {
		return "", err
	}
	file, err := w.load()
	if err != nil {
		return "", err
	}
	outcome := run.Scenario(file.Scenarios[0], run.Options{})
	if outcome.Failure == nil {
		return w.text(scenariotext.Step{Expect: expectationOf(outcome.World.Agents[0])}), nil
	}
	miss := outcome.Failure.Misses[0]
	warnings.Addf(miss.Pos, "the first tick cannot be run, so the scenario only resets: %s", miss.Message)
	return w.text(scenariotext.Step{
		Comment:  "The first tick cannot be run: " + miss.Message,
		ResetAll: true,
		Expect:   doc.NewMap().Put("running", doc.NewList()),
	}), nil
}

// bestWorld takes the first of the format's options with which the tree runs longest without a fault.
func bestWorld(s sketch) (*world, error) {
	var best *world
	longest := -1
	for _, options := range s.bare.Roles[0].Options {
		w, err := newWorld(s, options)
		if err != nil {
			return nil, err
		}
		tried, err := w.tune()
		if err != nil {
			return nil, err
		}
		if tried.ticks > longest {
			best = w
			longest = tried.ticks
		}
		if longest == trialTicks {
			break
		}
	}
	return best, nil
}

func expectationOf(agent *sim.Agent) *doc.Value {
	running := doc.NewList()
	for _, name := range agent.RunningActions() {
		running.Items = append(running.Items, doc.String(name))
	}
	return doc.NewMap().Put("status", doc.Word(agent.Status.Word())).Put("running", running)
}
