package scenario

import (
	"cmp"
	"maps"
	"slices"

	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// noScript is in Setup.ScriptOf for a node that no script can answer for.
const noScript = -1

// scriptName is the name of a leaf's script.
func (s *Setup) scriptName(leaf int) string { return s.ScriptNames[s.ScriptOf[leaf]] }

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

// newSetup gives each leaf its script name and its first script.
func (l *loader) newSetup(own ownScripts) *Setup {
	setup := new(Setup)
	tree := l.file.Tree
	if tree == nil {
		return setup
	}
	indexOf := map[string]int{}
	setup.ScriptOf = slices.Repeat([]int{noScript}, len(tree.Nodes))
	for node := range tree.Nodes {
		n := &tree.Nodes[node]
		if !n.Scripted() {
			continue
		}
		name := l.chooseScriptName(n, own)
		index, known := indexOf[name]
		if !known {
			index = len(setup.ScriptNames)
			indexOf[name] = index
			script := l.firstScript(n, name, own)
			setup.ScriptNames = append(setup.ScriptNames, name)
			setup.Scripts = append(setup.Scripts, script)
			if script == nil && !n.HasCode {
				setup.addUnscripted(tree, node, name)
			}
		}
		setup.ScriptOf[node] = index
		l.checkMayRun(n, name, setup.Scripts[index])
	}
	return setup
}

// chooseScriptName returns a leaf's alias if some script is written under that, and otherwise its ID.
func (l *loader) chooseScriptName(n *shape.Node, own ownScripts) string {
	if n.Alias != "" && (l.fileScripts[n.Alias] != nil || own.has(n.Alias)) {
		return n.Alias
	}
	return n.ID
}

// firstScript is the script that a leaf has at the first tick, or nil if it has none.
func (l *loader) firstScript(n *shape.Node, scriptName string, own ownScripts) *Script {
	for _, name := range []string{scriptName, n.ID} {
		script := cmp.Or(own.firstStep()[name], own.scenario[name], l.fileScripts[name])
		if script != nil {
			return script
		}
	}
	if n.HasCode {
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
	replaced := slices.Concat(l.rescripts(setup, own.scenario), l.rescripts(setup, own.firstStep()))
	mayScriptMoreLeaves := len(replaced) > 0 && len(setup.Unscripted) > 0
	switch {
	case l.changesScriptNames(own) || mayScriptMoreLeaves:
		setup = l.newSetup(own)
		l.setupEntries += len(setup.ScriptOf) + len(setup.ScriptNames)
	case len(replaced) > 0:
		setup.Scripts = slices.Clone(setup.Scripts)
		l.setupEntries += len(setup.Scripts)
		for _, rescript := range replaced {
			setup.Scripts[rescript.Index] = rescript.Script
		}
	}
	if l.setupEntries > MaxAgentNodes {
		const text = "scenarios with their own 'leaves', times the tree's size, is over the limit of %d; split the file"
		l.errs.Addf(pos, text, MaxAgentNodes)
	}
	return setup
}

// changesScriptNames reports whether some script has a name that its leaves do not go by in the file's Setup.
func (l *loader) changesScriptNames(own ownScripts) bool {
	hasNewName := func(scripts scriptsByName) bool {
		for name := range scripts {
			hasOtherName := func(node int) bool { return l.file.Setup.scriptName(node) != name }
			if slices.ContainsFunc(l.scriptable[name], hasOtherName) {
				return true
			}
		}
		return false
	}
	return hasNewName(own.scenario) || slices.ContainsFunc(own.steps, hasNewName)
}

// rescripts gives each script its index in a setup. It leaves out those whose name no leaf goes by there.
func (l *loader) rescripts(setup *Setup, scripts scriptsByName) []Rescript {
	var all []Rescript
	for _, name := range slices.Sorted(maps.Keys(scripts)) {
		index := noScript
		for _, node := range l.scriptable[name] {
			if setup.scriptName(node) == name {
				index = setup.ScriptOf[node]
				l.checkMayRun(&l.file.Tree.Nodes[node], name, scripts[name])
			}
		}
		if index != noScript {
			all = append(all, Rescript{Index: index, Script: scripts[name]})
		}
	}
	return all
}

// checkMayRun reports a script that can answer running, if its leaf cannot.
func (l *loader) checkMayRun(n *shape.Node, name string, script *Script) {
	if script == nil || n.CanAnswerRunning() || !script.CanRun() {
		return
	}
	fix := "it must answer success or failure at once"
	if script == l.defaultScript {
		fix = "give it a script of its own"
	}
	const text = "%s '%s' is scripted to run, which only an action can do; %s"
	l.errs.Addf(script.Pos, text, role(n), source.Printable(name), fix)
}

// role is what a message calls a scripted node, in front of its name.
func role(n *shape.Node) string {
	switch n.Kind {
	case shape.Condition:
		return "condition"
	case shape.Finally:
		return "cleanup"
	case shape.ScriptedDecorator:
		return "the question \"is it due?\" of"
	default:
		return "action"
	}
}
