package diff

import (
	"errors"
	"path/filepath"
	"slices"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/draft"
	"github.com/rehearse/rehearse/internal/explore"
	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/scenariotext"
	"github.com/rehearse/rehearse/internal/shape"
)

const header = "Found by rehearse diff. It has what the old tree does, so it fails on the new one."

const actsAsKey = "acts_as"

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

// textFor has the trees of one side, and the variables, scripts and stand-ins of both.
func (d *Difference) textFor(side Side, dir string) string {
	p := d.pair
	file := scenariotext.File{Header: header, Keys: explore.WorldKeys(side.File, dir)}
	file.Keys = slices.DeleteFunc(file.Keys, func(key scenariotext.Key) bool { return key.Name == "may_lack" })
	keysOfBoth := slices.Concat(explore.WorldKeys(p.Old.File, dir), explore.WorldKeys(p.New.File, dir))
	addStandIns(&file, side.File, keysOfBoth)
	names := slices.Concat(d.separating.Draft.Names(), d.separating.Called())
	for _, key := range keysOfBoth {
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

// addStandIns adds the 'types' and 'acts_as' among some keys to the text of a file, so that it loads with either tree.
// It leaves out the types that the file's own trees have, as an entry could change what those do.
func addStandIns(text *scenariotext.File, own *scenario.File, keys []scenariotext.Key) {
	for _, key := range keys {
		switch key.Name {
		case "types":
			key.Value = withoutTypesOf(own, key.Value)
			if len(key.Value.Fields) > 0 {
				text.Merge(key)
			}
		case "btcpp":
			at := slices.IndexFunc(text.Keys, func(k scenariotext.Key) bool { return k.Name == key.Name })
			if stands := key.Value.Lookup(actsAsKey).Value; stands != nil && at >= 0 {
				text.Keys[at].Value = withActsAs(text.Keys[at].Value, withoutTypesOf(own, stands))
			}
		}
	}
}

func withoutTypesOf(file *scenario.File, byType *doc.Value) *doc.Value {
	others := doc.NewMap()
	for _, field := range byType.Fields {
		isOfType := func(n *shape.Node) bool { return n.Type == field.Key.Text }
		if !file.AnyTree(func(tree *shape.Tree) bool { return tree.Contains(0, isOfType) }) {
			others.Fields = append(others.Fields, field)
		}
	}
	return others
}

// withActsAs returns a copy of some 'btcpp' options, with the stand-ins that they lack.
func withActsAs(options, stands *doc.Value) *doc.Value {
	if len(stands.Fields) == 0 {
		return options
	}
	var merged scenariotext.File
	own := options.Lookup(actsAsKey)
	if own.Key != nil {
		merged.Add(actsAsKey, own.Value)
	}
	merged.Merge(scenariotext.Key{Name: actsAsKey, Value: stands})
	others := doc.NewMap()
	others.Fields = slices.DeleteFunc(slices.Clone(options.Fields), func(f doc.Field) bool { return f.Key == own.Key })
	return others.Put(actsAsKey, merged.Keys[0].Value)
}
