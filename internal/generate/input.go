package generate

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/rehearse/rehearse/internal/explore"
	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/scenariotext"
	"github.com/rehearse/rehearse/internal/source"
	"github.com/rehearse/rehearse/internal/starter"
)

const header = `Written by rehearse generate. It records what the tree does, which need not be what it should do.
Read it before you trust it: a bug in the tree is a passing check here.`

// Input is a world to generate scenarios for, and the file in which they are to be kept.
type Input struct {
	File     *scenario.File
	Warnings source.Errors

	loader scenario.Loader
	out    string
	keys   []scenariotext.Key
}

// Load reads a scenario file or a bare tree.
func Load(loader scenario.Loader, path, out string) (*Input, error) {
	if !scenario.IsScenarioFile(out) {
		return nil, fmt.Errorf("%s must end in .scenario.yaml, or 'rehearse test' would not find it", out)
	}
	if ext := filepath.Ext(out); !source.HasExtension(out, ".yaml", ".yml") {
		return nil, fmt.Errorf("%s must end in .scenario.yaml: generate writes YAML, not %s", out, ext)
	}
	in := &Input{loader: loader, out: out}
	if scenario.IsScenarioFile(path) {
		return in, in.loadScenarioFile(path)
	}
	return in, in.loadTree(path)
}

func (in *Input) loadScenarioFile(path string) (err error) {
	if in.File, err = in.loader.Load(path); err != nil || in.File.NeedsGo {
		return err
	}
	in.Warnings = in.File.LoadWarnings()
	in.referToFile()
	for _, sc := range in.File.Scenarios {
		if run.Scenario(sc, run.Options{}).Failure != nil {
			return source.Errorf(sc.Pos, "this scenario fails; mend it before generating what it lacks")
		}
	}
	return nil
}

// referToFile leaves out the invariants, which a run that records a bug would break.
func (in *Input) referToFile() {
	in.keys = explore.WorldKeys(in.File, filepath.Dir(in.out))
	if declared := in.File.Doc.Lookup("explore").Value; declared != nil {
		in.keys = append(in.keys, scenariotext.Key{Name: "explore", Value: declared})
	}
}

func (in *Input) loadTree(path string) error {
	world, err := starter.NewFree(in.loader, path)
	if err == nil {
		in.File, err = world.Load()
	}
	if err != nil {
		return err
	}
	in.Warnings = append(world.Warnings(), world.ReleaseWarning(world.Release().Taken)...)
	in.keys = world.Keys()
	if source.Absolute(filepath.Dir(in.out)) == source.Absolute(filepath.Dir(path)) {
		return nil
	}
	in.referToFile()
	borrows := func(key scenariotext.Key) bool { return key.Name == "tree" && scenario.IsScenarioFile(key.Value.Text) }
	if slices.ContainsFunc(in.keys, borrows) {
		return fmt.Errorf("keep the scenarios of %s beside it, or make them from the file that 'init' writes", path)
	}
	return nil
}

// Text writes the file, or returns "" if the suite has no scenario. It checks that the file loads and passes.
func (in *Input) Text(suite Suite) (string, error) {
	if len(suite.Scenarios) == 0 {
		return "", nil
	}
	written := scenariotext.File{Header: header, Keys: in.keys}
	text := written.Suite(suite.Scenarios...)
	file, err := in.loader.LoadText(in.out, text)
	if err != nil {
		return "", err
	}
	for _, sc := range file.Scenarios {
		if failure := run.Scenario(sc, run.Options{}).Failure; failure != nil {
			const text = "the scenario '%s' does not pass when it is run again, so nothing was written: %s\n" +
				"Go code must give the same run for the same inputs"
			return "", fmt.Errorf(text, source.Printable(sc.Name), failure.Misses[0].Message)
		}
	}
	return text, nil
}
