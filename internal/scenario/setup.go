package scenario

import (
	"maps"
	"slices"

	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// setup gives each leaf its key and its first script. Layers holds a scenario's
// own scripts, and then those of each of its steps.
func (l *loader) setup(values []Assignment, layers []map[string]*Script) *Setup {
	s, tree := &Setup{Values: values}, l.file.Tree
	if tree == nil {
		return s
	}
	layers = append([]map[string]*Script{l.leaves}, layers...)
	keys := map[string]int{}
	s.ScriptOf = make([]int, len(tree.Nodes))
	for i := range tree.Nodes {
		n := &tree.Nodes[i]
		if s.ScriptOf[i] = -1; !n.Scripted() {
			continue
		}
		name := n.ID
		if own := n.Alias; own != "" && slices.ContainsFunc(layers, func(m map[string]*Script) bool { return m[own] != nil }) {
			name = own
		}
		key, known := keys[name]
		if !known {
			key, keys[name] = len(s.ScriptNames), len(s.ScriptNames)
			s.ScriptNames, s.Scripts = append(s.ScriptNames, name), append(s.Scripts, l.firstScript(n, name, layers))
		}
		s.ScriptOf[i] = key
		if s.Scripts[key] == nil && !n.HasCode && !known && !s.Unscripted.Full() {
			path := tree.Path(i) + ": "
			if tree.NamesOnly {
				path = ""
			}
			s.Unscripted.Addf(n.Pos, "%s%s '%s' has no script; add one under 'leaves', or give a 'default_leaf'", path, role(n), source.Printable(name))
		}
		l.checkFit(n, name, s.Scripts[key])
	}
	return s
}

// scenarioSetup shares what it can with the file's Setup, as a big tree may have many scenarios.
func (l *loader) scenarioSetup(layers []map[string]*Script, pos source.Pos) *Setup {
	s := new(*l.file.Setup)
	first := slices.Concat(l.rescripts(s, layers[0]), l.rescripts(s, layers[min(1, len(layers)-1)]))
	switch {
	case l.rekeys(layers) || len(first) > 0 && len(s.Unscripted) > 0:
		s = l.setup(nil, layers)
		l.rescripted += len(s.ScriptOf) + len(s.ScriptNames)
	case len(first) > 0:
		s.Scripts = slices.Clone(s.Scripts)
		l.rescripted += len(s.Scripts)
		for _, r := range first {
			s.Scripts[r.Index] = r.Script
		}
	}
	if l.rescripted > MaxAgentNodes {
		l.errs.Addf(pos, "scenarios with their own 'leaves', times the tree's size, is over the limit of %d; split the file", MaxAgentNodes)
	}
	return s
}

// rekeys reports whether some script has a name that its leaves do not go by in the file's Setup.
func (l *loader) rekeys(layers []map[string]*Script) bool {
	s := l.file.Setup
	for _, layer := range layers {
		for name := range layer {
			if slices.ContainsFunc(l.scriptable[name], func(node int) bool { return s.ScriptNames[s.ScriptOf[node]] != name }) {
				return true
			}
		}
	}
	return false
}

// firstScript takes the first step's script too, as that is in place before any tick.
func (l *loader) firstScript(n *shape.Node, key string, layers []map[string]*Script) *Script {
	for _, name := range []string{key, n.ID} {
		for _, layer := range slices.Backward(layers[:min(len(layers), 3)]) {
			if script := layer[name]; script != nil {
				return script
			}
		}
	}
	if n.HasCode {
		return nil
	}
	return l.defaultLeaf
}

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

func (l *loader) checkFit(n *shape.Node, key string, script *Script) {
	if script == nil || n.CanAnswerRunning() || !script.CanRun() {
		return
	}
	fix := "it must answer success or failure at once"
	if script == l.defaultLeaf {
		fix = "give it a script of its own"
	}
	l.errs.Addf(script.Pos, "%s '%s' is scripted to run, which only an action can do; %s", role(n), source.Printable(key), fix)
}

// rescripts binds a step's scripts to keys.
func (l *loader) rescripts(s *Setup, scripts map[string]*Script) []Rescript {
	var all []Rescript
	for _, name := range slices.Sorted(maps.Keys(scripts)) {
		key := -1
		for _, node := range l.scriptable[name] {
			if s.ScriptNames[s.ScriptOf[node]] == name {
				key = s.ScriptOf[node]
				l.checkFit(&l.file.Tree.Nodes[node], name, scripts[name])
			}
		}
		if key >= 0 {
			all = append(all, Rescript{key, scripts[name]})
		}
	}
	return all
}

// CanExplore returns an error if a leaf is neither scripted by the file nor free.
func (f *File) CanExplore() error {
	for i, key := range f.Setup.ScriptOf {
		if key >= 0 && f.Setup.Scripts[key] == nil && !f.Tree.Nodes[i].HasCode && !f.Explore.Free[key] {
			errs := slices.Clone(f.Setup.Unscripted)
			return errs.Err()
		}
	}
	return f.guesswork()
}

// ForceTargets returns the nodes that a name or path means in a 'force'.
func ForceTargets(tree *shape.Tree, name string) ([]int, error) {
	nodes, err := tree.Named(name)
	nodes = slices.DeleteFunc(slices.Clone(nodes), func(i int) bool {
		n := &tree.Nodes[i]
		return !n.Scripted() && n.Kind != shape.Chance
	})
	for i := range tree.Nodes {
		if n := &tree.Nodes[i]; n.Kind == shape.Finally && n.ID == name {
			nodes, err = append(nodes, i), nil
		}
	}
	slices.Sort(nodes)
	return slices.Compact(nodes), err
}
