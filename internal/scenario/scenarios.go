package scenario

import (
	"maps"
	"slices"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/source"
)

func (l *loader) scenarios(v *doc.Value) {
	names := map[string]*Scenario{}
	goldens := map[[2]string]*Scenario{}
	for _, item := range v.List() {
		if l.errs.Full() || l.rescripted > MaxAgentNodes {
			return
		}
		sc := l.scenario(item)
		slugs := [2]string{sc.Golden, slugWithMarks(sc.Name)} // names that differ in their marks get a golden each
		switch twin := goldens[slugs]; {
		case sc.Name == "":
		case names[sc.Name] != nil:
			l.errs.Addf(sc.Pos, "the scenario on line %d is also named '%s'", names[sc.Name].Pos.Line, source.Printable(sc.Name))
		case twin != nil && sc.Golden != "":
			l.errs.Add(sc.Pos, SharedGolden(sc, twin))
		}
		names[sc.Name] = sc
		goldens[slugs] = sc
		l.file.Scenarios = append(l.file.Scenarios, sc)
	}
}

// SharedGolden is the error for a scenario whose golden another has too.
func SharedGolden(sc, twin *Scenario) error {
	return source.Errorf(sc.Pos, "'%s' and '%s' (%v) would share the golden %s; rename one",
		source.Printable(sc.Name), source.Printable(twin.Name), twin.Pos, sc.Golden)
}

func (l *loader) scenario(v *doc.Value) *Scenario {
	f := l.file
	sc := &Scenario{File: f, Pos: v.Pos}
	before := len(l.errs)
	keys := l.Keys(v, "a scenario", "name", "steps", "tags", "golden", "vars", "leaves")
	sound := len(l.errs) == before
	if name := keys["name"]; name != nil {
		sc.Name = l.Name(name, "a name")
	} else if sound {
		l.errs.Addf(v.Pos, "a scenario needs a 'name'")
	}
	for _, tag := range keys["tags"].List() {
		sc.Tags = append(sc.Tags, l.Name(tag, "a tag"))
	}
	if l.Flag(keys["golden"]) {
		sc.Golden = GoldenPath(l.Disk, f.Path, sc.Name)
	}
	if f.NeedsGo {
		return sc
	}
	steps := keys["steps"].List()
	if len(steps) == 0 && sound {
		l.errs.Addf(v.Pos, "a scenario needs at least one step under 'steps'")
	}
	layers, stepKeys := []map[string]*Script{l.scripts(keys["leaves"])}, make([]map[string]*doc.Value, len(steps))
	for i, step := range steps {
		if step.Kind != doc.Null { // a bare "-" is one tick
			stepKeys[i] = l.KeysWithHints(step, "a step", stepHints, stepKeyNames...)
		}
		layers = append(layers, l.scripts(stepKeys[i]["leaves"]))
	}
	sc.Setup = l.scenarioSetup(layers, v.Pos)
	sc.Setup.Values = slices.Concat(f.Setup.Values, l.assignments(keys["vars"], "'vars'"))
	l.errs.Add(v.Pos, sc.Setup.Unscripted)

	reader := stepReader{loader: l, scenario: sc}
	for i, step := range steps {
		sc.Steps = append(sc.Steps, reader.step(step.Pos, stepKeys[i], layers[i+1]))
		l.checkShadowed(sc.Setup, stepKeys[i]["leaves"])
	}
	return sc
}

// checkShadowed refuses a step's script under an ID whose leaves all go by their names.
func (l *loader) checkShadowed(s *Setup, leaves *doc.Value) {
	if leaves == nil || l.file.Tree == nil {
		return
	}
	for _, entry := range leaves.Fields {
		if nodes := l.scriptable[entry.Key.Text]; len(nodes) > 0 && !slices.Contains(s.ScriptNames, entry.Key.Text) {
			names := map[string]bool{}
			for _, node := range nodes {
				names[s.ScriptNames[s.ScriptOf[node]]] = true
			}
			l.errs.Addf(entry.Key.Pos, "every %s is scripted by its name here; use %q", entry.Key.Describe(), slices.Sorted(maps.Keys(names)))
		}
	}
}
