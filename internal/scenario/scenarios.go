package scenario

import (
	"maps"
	"slices"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/source"
)

// goldenID is equal for two scenarios that would share a golden.
// Names that differ in their combining marks do not, as each gets a [DistinctGoldenPath].
type goldenID struct {
	path          string
	slugWithMarks string
}

func (l *loader) readScenarios(v *doc.Value) {
	byName := map[string]*Scenario{}
	byGolden := map[goldenID]*Scenario{}
	for _, item := range v.List() {
		if l.errs.Full() || l.setupEntries > MaxAgentNodes {
			return
		}
		sc := l.readScenario(item)
		golden := goldenID{path: sc.Golden, slugWithMarks: slugWithMarks(sc.Name)}
		switch {
		case sc.Name == "": // reported already
		case byName[sc.Name] != nil:
			line := byName[sc.Name].Pos.Line
			l.errs.Addf(sc.Pos, "the scenario on line %d is also named '%s'", line, source.Printable(sc.Name))
		case sc.Golden != "" && byGolden[golden] != nil:
			l.errs.Add(sc.Pos, SharedGolden(sc, byGolden[golden]))
		}
		byName[sc.Name] = sc
		byGolden[golden] = sc
		l.file.Scenarios = append(l.file.Scenarios, sc)
	}
}

func (l *loader) readScenario(v *doc.Value) *Scenario {
	sc := &Scenario{File: l.file, Pos: v.Pos}
	keys, keysOK := l.readKeys(v, "a scenario", scenarioKeys)
	if name := keys["name"]; name != nil {
		sc.Name = l.Name(name, "a name")
	} else if keysOK {
		l.errs.Addf(v.Pos, "a scenario needs a 'name'")
	}
	for _, tag := range keys["tags"].List() {
		sc.Tags = append(sc.Tags, l.Name(tag, "a tag"))
	}
	sc.Brief = keys["golden"] != nil && source.Fold(keys["golden"].Text) == "brief"
	if sc.Brief || l.goldenFlag(keys["golden"]) {
		sc.Golden = GoldenPath(l.Disk, l.file.Path, sc.Name)
	}
	if l.file.NeedsGo {
		return sc
	}
	if keysOK && len(keys["steps"].List()) == 0 {
		l.errs.Addf(v.Pos, "a scenario needs at least one step under 'steps'")
	}
	l.readSetupAndSteps(sc, keys)
	return sc
}

func (l *loader) goldenFlag(v *doc.Value) bool {
	if v == nil {
		return false
	}
	on, err := v.Bool()
	if err != nil {
		l.errs.Addf(v.Pos, "%v; or write brief, for a golden of only what the world would see", err)
	}
	return on
}

// readSetupAndSteps reads the scripts of all steps first, as they decide the script names that any step may use.
func (l *loader) readSetupAndSteps(sc *Scenario, keys keyValues) {
	steps := keys["steps"].List()
	keysOfStep := make([]keyValues, len(steps))
	own := ownScripts{scenario: l.readScripts(keys["leaves"], l.roles)}
	for i, step := range steps {
		if step.Kind != doc.Null { // a bare "-" is one tick
			keysOfStep[i] = l.KeysWithHints(step, "a step", stepHints, stepKeys...)
		}
		own.steps = append(own.steps, l.readScripts(keysOfStep[i]["leaves"], l.roles))
	}

	sc.Setup = l.scenarioSetup(own, l.assignments(keys["vars"], "'vars'"), sc.Pos)
	l.errs.Add(sc.Pos, sc.Setup.Unscripted())

	sc.Setup.Start = l.readStart(keys["start"])
	reader := stepReader{loader: l, scenario: sc}
	if start := sc.Setup.Start; start != nil {
		reader.clock = clock{earliest: start.After, latest: start.After}
	}
	for i, step := range steps {
		sc.Steps = append(sc.Steps, reader.step(step.Pos, keysOfStep[i], own.upTo(i)))
		l.checkShadowed(sc.Setup, keysOfStep[i]["leaves"], own.upTo(i))
	}
}

// checkShadowed refuses a step's script whose leaves all have a more exact one, as none would use it.
func (l *loader) checkShadowed(setup *Setup, leaves *doc.Value, soFar ownScripts) {
	if leaves == nil || l.lacksTree() {
		return
	}
	for _, entry := range leaves.Fields {
		name := entry.Key.Text
		if filter := l.filterNamed(name, entry.Key.Pos); filter != nil {
			name = filter.name
		}
		winners := map[string]bool{}
		for _, r := range l.roles {
			for _, node := range r.leavesNamed(name) {
				winners[r.winningName(setup.Roles[r.Number], node, soFar)] = true
			}
		}
		if len(winners) > 0 && !winners[name] {
			const text = "every %s is scripted by its name here; use %q"
			l.errs.Addf(entry.Key.Pos, text, entry.Key.Describe(), slices.Sorted(maps.Keys(winners)))
		}
	}
}
