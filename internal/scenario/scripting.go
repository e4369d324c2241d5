package scenario

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// Scripting says which script answers for each node of one role's tree.
type Scripting struct {
	ScriptNames []string  // by script index: the name that its leaves go by; port filters make names repeat
	ScriptOf    []int     // by node: its script index, or -1 if no script can answer for it
	Scripts     []*Script // by script index; nil for a leaf that runs its Go code

	unscripted source.Errors    // an error for each leaf that has neither a script nor code
	filters    [][]*leafFilter  // by script index: those that mean its leaves, most ports first
	namesakes  map[string][]int // the script indexes of each name that has several
}

// noScript is in Scripting.ScriptOf for a node that no script can answer for.
const noScript = -1

// scriptName is the name that a leaf goes by in events. It never has ports.
func (s *Scripting) scriptName(leaf int) string { return s.ScriptNames[s.ScriptOf[leaf]] }

// KeyOf returns the key by which a step's 'leaves' replaces a script: its name, or the best of its port filters.
func (s *Scripting) KeyOf(index int) string {
	if index < len(s.filters) && len(s.filters[index]) > 0 {
		return s.filters[index][0].name
	}
	return s.ScriptNames[index]
}

// Namesakes lists the script indexes that have the name of one, if port filters have made it several.
// While two of them have the same script, they share their place in its list of answers.
func (s *Scripting) Namesakes(index int) []int {
	if s.namesakes == nil {
		return nil
	}
	return s.namesakes[s.ScriptNames[index]]
}

func (s *Scripting) findNamesakes() {
	s.namesakes = map[string][]int{}
	for index, name := range s.ScriptNames {
		s.namesakes[name] = append(s.namesakes[name], index)
	}
	maps.DeleteFunc(s.namesakes, func(_ string, indexes []int) bool { return len(indexes) == 1 })
}

// newScripting gives each leaf its script name and its first script.
// Leaves share a script index if they have the same name, and the same filters mean them.
func (r *roleLoader) newScripting(own ownScripts) *Scripting {
	scripting := new(Scripting)
	tree := r.Tree
	if tree == nil {
		return scripting
	}
	indexOf := map[string]int{}
	filtersOf := r.filtersByNode(own)
	scripting.ScriptOf = slices.Repeat([]int{noScript}, len(tree.Nodes))
	for node := range tree.Nodes {
		n := &tree.Nodes[node]
		if !n.Scripted() {
			continue
		}
		name := r.chooseScriptName(n, own)
		identity := scriptIdentity(name, filtersOf[node])
		index, known := indexOf[identity]
		if !known {
			index = len(scripting.ScriptNames)
			indexOf[identity] = index
			r.addScript(scripting, node, name, filtersOf[node], own)
		}
		scripting.ScriptOf[node] = index
		r.fitScript(scripting.Scripts[index], node, name)
	}
	if len(filtersOf) > 0 {
		scripting.findNamesakes()
	}
	return scripting
}

func scriptIdentity(name string, filters []*leafFilter) string {
	parts := []string{name}
	for _, s := range filters {
		parts = append(parts, s.name)
	}
	return strings.Join(parts, "\x00")
}

// addScript adds a script index, for a leaf that is the first to need it.
func (r *roleLoader) addScript(scripting *Scripting, node int, name string, filters []*leafFilter, own ownScripts) {
	n := &r.Tree.Nodes[node]
	script := r.firstScript(n, name, filters, own)
	scripting.ScriptNames = append(scripting.ScriptNames, name)
	scripting.Scripts = append(scripting.Scripts, script)
	scripting.filters = append(scripting.filters, filters)
	if script == nil && !n.AnswersItself() {
		scripting.addUnscripted(r.Tree, node, name)
	}
}

// chooseScriptName returns a leaf's alias if some script is written under that, and otherwise its ID.
func (r *roleLoader) chooseScriptName(n *shape.Node, own ownScripts) string {
	if n.Alias != "" && (r.scripts[n.Alias] != nil || own.has(n.Alias)) {
		return n.Alias
	}
	return n.ID
}

// bestFilter returns the filter with most ports among those that have a script so far, or nil.
func (r *roleLoader) bestFilter(n *shape.Node, filters []*leafFilter, soFar ownScripts) *leafFilter {
	var best *leafFilter
	for _, s := range filters {
		switch {
		case r.scripts[s.name] == nil && !soFar.has(s.name):
		case best == nil:
			best = s
		case s.ports == best.ports:
			r.reportTie(n, best, s)
		}
	}
	return best
}

// firstScript is the script that a leaf has at the first tick, or nil if it has none.
func (r *roleLoader) firstScript(n *shape.Node, scriptName string, filters []*leafFilter, own ownScripts) *Script {
	names := []string{scriptName, n.ID}
	if best := r.bestFilter(n, filters, own.upTo(0)); best != nil {
		names = []string{best.name}
	}
	for _, name := range names {
		script := cmp.Or(own.firstStep()[name], own.scenario[name], r.scripts[name])
		if script != nil {
			return script
		}
	}
	if n.AnswersItself() {
		return nil
	}
	return r.defaultScript
}

func (s *Scripting) addUnscripted(tree *shape.Tree, leaf int, name string) {
	if s.unscripted.Full() {
		return
	}
	n := &tree.Nodes[leaf]
	const text = "%s%s '%s' has no script; add one under 'leaves', or give a 'default_leaf'"
	s.unscripted.Addf(n.Pos, text, whereIs(tree, leaf), nounFor(n), source.Printable(name))
}

// whereIs begins a message about a leaf: with its path if that is short, and otherwise with its nearest named branch.
func whereIs(tree *shape.Tree, leaf int) string {
	const mostSteps = 3
	if tree.NamesOnly {
		return ""
	}
	if tree.Nodes[leaf].Depth <= mostSteps {
		return tree.Path(leaf) + ": "
	}
	if name := tree.BranchAbove(leaf); name != "" {
		return "in " + source.Brief(name) + ": "
	}
	return ""
}

// scenarioScripting is the role's part of a scenario's setup. It is the file's own if the scenario changes nothing.
func (r *roleLoader) scenarioScripting(own ownScripts) *Scripting {
	if r.changesScriptNames(own) {
		return r.countedScripting(own)
	}
	ofFile := r.file.Setup.Roles[r.Number]
	soFar := own.upTo(0)
	replaced := slices.Concat(r.rescripts(ofFile, own.scenario, soFar), r.rescripts(ofFile, own.firstStep(), soFar))
	if len(replaced) == 0 {
		return ofFile
	}
	if len(ofFile.unscripted) > 0 { // the scenario may script some of those leaves
		return r.countedScripting(own)
	}
	changed := *ofFile
	changed.Scripts = slices.Clone(ofFile.Scripts)
	r.setupEntries += len(changed.Scripts)
	for _, rescript := range replaced {
		changed.Scripts[rescript.Index] = rescript.Script
	}
	return &changed
}

// countedScripting is newScripting, counted against the limit on a file's setups.
func (r *roleLoader) countedScripting(own ownScripts) *Scripting {
	scripting := r.newScripting(own)
	r.setupEntries += len(scripting.ScriptOf) + len(scripting.ScriptNames)
	return scripting
}

// changesScriptNames reports whether some script has a name that its leaves do not go by in the file's Scripting.
func (r *roleLoader) changesScriptNames(own ownScripts) bool {
	hasNewName := func(scripts scriptsByName) bool {
		for name := range scripts {
			isNewFilter := r.filters[name] != nil && r.scripts[name] == nil
			hasOtherName := func(node int) bool { return r.file.Setup.Roles[r.Number].scriptName(node) != name }
			if isNewFilter || slices.ContainsFunc(r.scriptable[name], hasOtherName) {
				return true
			}
		}
		return false
	}
	return hasNewName(own.scenario) || slices.ContainsFunc(own.steps, hasNewName)
}

// rescripts gives each script the indexes in a scripting that it answers for, given the scripts that there are so far.
func (r *roleLoader) rescripts(scripting *Scripting, scripts scriptsByName, soFar ownScripts) []Rescript {
	var all []Rescript
	isListed := map[int]bool{}
	for _, name := range slices.Sorted(maps.Keys(scripts)) {
		for _, node := range r.leavesNamed(name) {
			if r.winningName(scripting, node, soFar) != name {
				continue
			}
			r.fitScript(scripts[name], node, name)
			if index := scripting.ScriptOf[node]; !isListed[index] {
				isListed[index] = true
				all = append(all, Rescript{Role: r.Number, Index: index, Script: scripts[name]})
			}
		}
	}
	return all
}

// winningName is the name of the script that answers for a leaf.
func (r *roleLoader) winningName(scripting *Scripting, leaf int, soFar ownScripts) string {
	filters := scripting.filters[scripting.ScriptOf[leaf]]
	if best := r.bestFilter(&r.Tree.Nodes[leaf], filters, soFar); best != nil {
		return best.name
	}
	return scripting.scriptName(leaf)
}

// fitScript makes a script ready for a leaf, and reports one that can answer running if the leaf cannot.
func (r *roleLoader) fitScript(script *Script, node int, name string) {
	n := &r.Tree.Nodes[node]
	if script == nil || n.Kind == shape.Choice && !script.forChoice {
		return // the default script stands for a choice's first child
	}
	r.bindPorts(script, n)
	if script.forChoice {
		r.fitChoiceScript(script, node, name)
	}
	if n.CanAnswerRunning() || !script.CanRun() {
		return
	}
	fix := "it must answer success or failure at once"
	if script == r.defaultScript {
		fix = "give it a script of its own"
	}
	const text = "%s '%s' is scripted to run, %s; %s"
	r.errs.Addf(script.Pos, text, nounFor(n), source.Printable(name), whyItCannotRun(n), fix)
}

func whyItCannotRun(n *shape.Node) string {
	if n.Acts() {
		return "which its Go code says that it never does"
	}
	return "which only an action can do"
}

// nounFor is what a message calls a scripted node, in front of its name.
func nounFor(n *shape.Node) string {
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
