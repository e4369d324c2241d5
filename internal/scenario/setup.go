package scenario

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// noScript is in Setup.ScriptOf for a node that no script can answer for.
const noScript = -1

// scriptName is the name that a leaf goes by in events. It never has ports.
func (s *Setup) scriptName(leaf int) string { return s.ScriptNames[s.ScriptOf[leaf]] }

// Namesakes lists the script indexes that have the name of one, if port filters have made it several.
// While two of them have the same script, they share their place in its list of answers.
func (s *Setup) Namesakes(index int) []int {
	if s.namesakes == nil {
		return nil
	}
	return s.namesakes[s.ScriptNames[index]]
}

func (s *Setup) findNamesakes() {
	s.namesakes = map[string][]int{}
	for index, name := range s.ScriptNames {
		s.namesakes[name] = append(s.namesakes[name], index)
	}
	maps.DeleteFunc(s.namesakes, func(_ string, indexes []int) bool { return len(indexes) == 1 })
}

// ownScripts is the scripts that a scenario has in place of the file's.
type ownScripts struct {
	scenario scriptsByName
	steps    []scriptsByName
}

// firstStep is the first step's scripts. They belong to the setup, as they are in place before any tick.
func (o ownScripts) firstStep() scriptsByName {
	if len(o.steps) == 0 {
		return nil
	}
	return o.steps[0]
}

func (o ownScripts) has(name string) bool {
	inStep := func(step scriptsByName) bool { return step[name] != nil }
	return o.scenario[name] != nil || slices.ContainsFunc(o.steps, inStep)
}

// upTo leaves out the scripts of the steps after one.
func (o ownScripts) upTo(step int) ownScripts {
	return ownScripts{scenario: o.scenario, steps: o.steps[:min(step+1, len(o.steps))]}
}

// newSetup gives each leaf its script name and its first script.
// Leaves share a script index if they have the same name, and the same filters mean them.
func (l *loader) newSetup(own ownScripts) *Setup {
	setup := new(Setup)
	tree := l.file.Tree
	if tree == nil {
		return setup
	}
	indexOf := map[string]int{}
	filtersOf := l.filtersByNode(own)
	setup.ScriptOf = slices.Repeat([]int{noScript}, len(tree.Nodes))
	for node := range tree.Nodes {
		n := &tree.Nodes[node]
		if !n.Scripted() {
			continue
		}
		name := l.chooseScriptName(n, own)
		identity := scriptIdentity(name, filtersOf[node])
		index, known := indexOf[identity]
		if !known {
			index = len(setup.ScriptNames)
			indexOf[identity] = index
			l.addScript(setup, node, name, filtersOf[node], own)
		}
		setup.ScriptOf[node] = index
		l.fitScript(setup.Scripts[index], node, name)
	}
	if len(filtersOf) > 0 {
		setup.findNamesakes()
	}
	return setup
}

func scriptIdentity(name string, filters []*leafFilter) string {
	parts := []string{name}
	for _, s := range filters {
		parts = append(parts, s.name)
	}
	return strings.Join(parts, "\x00")
}

// addScript adds a script index, for a leaf that is the first to need it.
func (l *loader) addScript(setup *Setup, node int, name string, filters []*leafFilter, own ownScripts) {
	n := &l.file.Tree.Nodes[node]
	script := l.firstScript(n, name, filters, own)
	setup.ScriptNames = append(setup.ScriptNames, name)
	setup.Scripts = append(setup.Scripts, script)
	setup.filters = append(setup.filters, filters)
	if script == nil && !n.AnswersItself() {
		setup.addUnscripted(l.file.Tree, node, name)
	}
}

// chooseScriptName returns a leaf's alias if some script is written under that, and otherwise its ID.
func (l *loader) chooseScriptName(n *shape.Node, own ownScripts) string {
	if n.Alias != "" && (l.fileScripts[n.Alias] != nil || own.has(n.Alias)) {
		return n.Alias
	}
	return n.ID
}

// bestFilter returns the filter with most ports among those that have a script so far, or nil.
func (l *loader) bestFilter(n *shape.Node, filters []*leafFilter, soFar ownScripts) *leafFilter {
	var best *leafFilter
	for _, s := range filters {
		switch {
		case l.fileScripts[s.name] == nil && !soFar.has(s.name):
		case best == nil:
			best = s
		case s.ports == best.ports:
			l.reportTie(n, best, s)
		}
	}
	return best
}

// firstScript is the script that a leaf has at the first tick, or nil if it has none.
func (l *loader) firstScript(n *shape.Node, scriptName string, filters []*leafFilter, own ownScripts) *Script {
	names := []string{scriptName, n.ID}
	if best := l.bestFilter(n, filters, own.upTo(0)); best != nil {
		names = []string{best.name}
	}
	for _, name := range names {
		script := cmp.Or(own.firstStep()[name], own.scenario[name], l.fileScripts[name])
		if script != nil {
			return script
		}
	}
	if n.AnswersItself() {
		return nil
	}
	return l.defaultScript
}

func (s *Setup) addUnscripted(tree *shape.Tree, leaf int, name string) {
	if s.Unscripted.Full() {
		return
	}
	where := ""
	if !tree.NamesOnly {
		where = tree.Path(leaf) + ": "
	}
	n := &tree.Nodes[leaf]
	const text = "%s%s '%s' has no script; add one under 'leaves', or give a 'default_leaf'"
	s.Unscripted.Addf(n.Pos, text, where, role(n), source.Printable(name))
}

// scenarioSetup shares what it can with the file's Setup, as a big tree may have many scenarios.
func (l *loader) scenarioSetup(own ownScripts, pos source.Pos) *Setup {
	setup := new(*l.file.Setup)
	if l.changesScriptNames(own) {
		setup = l.newSetup(own)
		l.setupEntries += len(setup.ScriptOf) + len(setup.ScriptNames)
	} else {
		setup = l.withOwnScripts(setup, own)
	}
	if l.setupEntries > MaxAgentNodes {
		const text = "scenarios with their own 'leaves', times the tree's size, is over the limit of %d; split the file"
		l.errs.Addf(pos, text, MaxAgentNodes)
	}
	return setup
}

// withOwnScripts is for a scenario in which all leaves keep their script indexes.
func (l *loader) withOwnScripts(setup *Setup, own ownScripts) *Setup {
	soFar := own.upTo(0)
	replaced := slices.Concat(l.rescripts(setup, own.scenario, soFar), l.rescripts(setup, own.firstStep(), soFar))
	switch {
	case len(replaced) == 0:
	case len(setup.Unscripted) > 0: // the scenario may script some of those leaves
		setup = l.newSetup(own)
		l.setupEntries += len(setup.ScriptOf) + len(setup.ScriptNames)
	default:
		setup.Scripts = slices.Clone(setup.Scripts)
		l.setupEntries += len(setup.Scripts)
		for _, rescript := range replaced {
			setup.Scripts[rescript.Index] = rescript.Script
		}
	}
	return setup
}

// changesScriptNames reports whether some script has a name that its leaves do not go by in the file's Setup.
func (l *loader) changesScriptNames(own ownScripts) bool {
	hasNewName := func(scripts scriptsByName) bool {
		for name := range scripts {
			isNewFilter := l.filters[name] != nil && l.fileScripts[name] == nil
			hasOtherName := func(node int) bool { return l.file.Setup.scriptName(node) != name }
			if isNewFilter || slices.ContainsFunc(l.scriptable[name], hasOtherName) {
				return true
			}
		}
		return false
	}
	return hasNewName(own.scenario) || slices.ContainsFunc(own.steps, hasNewName)
}

// rescripts gives each script the indexes in a setup that it answers for, given the scripts that there are so far.
func (l *loader) rescripts(setup *Setup, scripts scriptsByName, soFar ownScripts) []Rescript {
	var all []Rescript
	isListed := map[int]bool{}
	for _, name := range slices.Sorted(maps.Keys(scripts)) {
		for _, node := range l.leavesNamed(name) {
			if l.winningName(setup, node, soFar) != name {
				continue
			}
			l.fitScript(scripts[name], node, name)
			if index := setup.ScriptOf[node]; !isListed[index] {
				isListed[index] = true
				all = append(all, Rescript{Index: index, Script: scripts[name]})
			}
		}
	}
	return all
}

// winningName is the name of the script that answers for a leaf.
func (l *loader) winningName(setup *Setup, leaf int, soFar ownScripts) string {
	filters := setup.filters[setup.ScriptOf[leaf]]
	if best := l.bestFilter(&l.file.Tree.Nodes[leaf], filters, soFar); best != nil {
		return best.name
	}
	return setup.scriptName(leaf)
}

// fitScript makes a script ready for a leaf, and reports one that can answer running if the leaf cannot.
func (l *loader) fitScript(script *Script, node int, name string) {
	n := &l.file.Tree.Nodes[node]
	if script == nil || n.Kind == shape.Choice && !script.forChoice {
		return // the default script stands for a choice's first child
	}
	l.bindPorts(script, node)
	if script.forChoice {
		l.fitChoiceScript(script, node, name)
	}
	if n.CanAnswerRunning() || !script.CanRun() {
		return
	}
	fix := "it must answer success or failure at once"
	if script == l.defaultScript {
		fix = "give it a script of its own"
	}
	const text = "%s '%s' is scripted to run, %s; %s"
	l.errs.Addf(script.Pos, text, role(n), source.Printable(name), whyItCannotRun(n), fix)
}

func whyItCannotRun(n *shape.Node) string {
	if n.Acts() {
		return "which its Go code says that it never does"
	}
	return "which only an action can do"
}

// role is what a message calls a scripted node, in front of its name.
func role(n *shape.Node) string {
	switch n.Kind {
	case shape.Condition:
		return "condition"
	case shape.Choice:
		return "choice"
	case shape.Finally:
		return "cleanup"
	case shape.ScriptedDecorator:
		return "the question \"is it due?\" of"
	default:
		return "action"
	}
}
