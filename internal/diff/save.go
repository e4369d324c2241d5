package diff

import (
	"errors"
	"path/filepath"
	"slices"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/draft"
	"github.com/rehearse/rehearse/internal/explore"
	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/scenariotext"
)

const header = "Found by rehearse diff. It has what the old tree does, so it fails on the new one."

var errCannotSave = errors.New("the difference cannot be saved: no scenario was found that passes on the old tree " +
	"and fails on the new. The scripts may differ, or the old tree may have a fault")

// Scenario writes a scenario file to be kept in dir, which refers to the new tree where it is.
// It is tried on both trees: it passes on the old one, and fails on the new.
func (d *Difference) Scenario(dir string) (string, error) {
	if d.separating == nil {
		return "", errCannotSave
	}
	p := d.pair
	text := d.textFor(p.New, dir)
	if !d.loadsAndPasses(d.textFor(p.Old, dir), dir, true) || !d.loadsAndPasses(text, dir, false) {
		return "", errCannotSave
	}
	return text, nil
}

func (d *Difference) loadsAndPasses(text, dir string, passes bool) bool {
	file, err := d.pair.loader.LoadText(filepath.Join(dir, "difference.scenario.yaml"), text)
	return err == nil && (run.Scenario(file.Scenarios[0], run.Options{}).Failure == nil) == passes
}

// textFor has the trees of one side, and the variables and scripts of both.
func (d *Difference) textFor(side Side, dir string) string {
	p := d.pair
	file := scenariotext.File{Header: header, Keys: explore.WorldKeys(side.File, dir)}
	file.Keys = slices.DeleteFunc(file.Keys, func(key scenariotext.Key) bool { return key.Name == "may_lack" })
	names := slices.Concat(d.separating.Draft.Names(), d.separating.Called())
	for _, key := range slices.Concat(explore.WorldKeys(p.Old.File, dir), explore.WorldKeys(p.New.File, dir)) {
		if key.Name == "vars" || key.Name == "shared" || key.Name == "leaves" {
			file.Merge(key)
		}
		for _, field := range key.Value.Fields {
			if key.Name == "leaves" {
				names = append(names, field.Key.Text)
			}
		}
	}
	names = slices.DeleteFunc(names, func(name string) bool { return d.Old.world.Has(name) && d.New.world.Has(name) })
	if len(names) > 0 {
		slices.Sort(names)
		file.Add("may_lack", doc.Strings(slices.Compact(names)))
	}
	world := d.Old.world
	writer := world.NewWriter(d.separating, d.New.Recording)
	writer.InFull = true
	return file.Suite(writer.Scenario(world.Names([]*draft.Recording{d.separating}, nil)[0], d.separating))
}
