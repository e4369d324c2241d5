package draft

import (
	"maps"
	"slices"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/explore"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
)

// World is a scenario file without its invariants, in which drafts are played. It is safe for concurrent use.
type World struct {
	File     *scenario.File
	Programs []shape.Program // a mutant's, by role; or nil

	// ChecksEntries has recordings also check what the trees write to their blackboards.
	ChecksEntries bool

	setup   *scenario.Setup
	vars    map[string]*expr.Var
	scripts map[string][]scriptIndex // by the key that replaces them
	// canScript says, by role and script index, that replacing the script does just what forcing its answers would.
	canScript [][]bool
}

type scriptIndex struct{ role, index int }

// NewWorld gives a script that succeeds to each leaf that has neither script nor code, as a search does.
func NewWorld(file *scenario.File) *World {
	bare := *file
	bare.Invariants = nil
	w := &World{File: &bare, setup: explore.PlayableSetup(file), vars: map[string]*expr.Var{}}
	w.scripts = map[string][]scriptIndex{}
	for _, v := range file.Vars {
		w.vars[v.Name] = v
	}
	for _, role := range file.Roles {
		w.addScripts(role)
	}
	return w
}

func (w *World) addScripts(role *scenario.Role) {
	scripting := w.setup.Roles[role.Number]
	canScript := make([]bool, len(scripting.Scripts))
	for index, script := range scripting.Scripts {
		key := scripting.KeyOf(index)
		w.scripts[key] = append(w.scripts[key], scriptIndex{role.Number, index})
		canScript[index] = len(w.File.Agents) == 1 && script != nil && !script.HasEffects()
	}
	for node, index := range scripting.ScriptOf {
		n := &role.Tree.Nodes[node]
		isFree := w.File.Explore.Free[role.Number][node] != 0
		if index >= 0 && (!isFree || n.Picks()) {
			canScript[index] = false
		}
	}
	w.canScript = append(w.canScript, canScript)
}

// Mutated returns the world with other programs for its trees.
func (w *World) Mutated(programs []shape.Program) *World {
	mutant := *w
	mutant.Programs = programs
	return &mutant
}

// changeFor returns the change, still without answers, by which a step answers for a node.
func (w *World) changeFor(answer explore.Answer, style Style) Change {
	role := w.File.RoleOf(answer.Agent)
	n := &role.Tree.Nodes[answer.Node]
	change := Change{Kind: Force, Agent: answer.Agent, IsRoll: n.Kind == shape.Chance}
	scripting := w.setup.Roles[role.Number]
	index := scripting.ScriptOf[answer.Node]
	switch {
	case style == Paths:
		change.Name = role.Tree.Handle(answer.Node)
		if targets, _ := scenario.ForceTargets(role.Tree, change.Name); !slices.Equal(targets, []int{answer.Node}) {
			change.Name = role.Tree.Path(answer.Node)
		}
	case index >= 0 && w.canScript[role.Number][index]:
		change.Kind = Script
		change.Name = scripting.KeyOf(index)
	default:
		change.Name = explore.ForceName(w.File, role.Number, answer.Node)
	}
	return change
}

// Normal returns a draft without the changes that change nothing, as they give a script that is there already.
func (w *World) Normal(d Draft) Draft {
	standing := map[string]shape.Status{} // 0 for a script that is more than one answer
	normal := slices.Clone(d)
	for i := range normal {
		normal[i].Changes = slices.DeleteFunc(slices.Clone(d[i].Changes), func(c Change) bool {
			if c.Kind != Script {
				return false
			}
			before, isReplaced := standing[c.Name]
			if !isReplaced {
				before = w.onlyAnswerOf(c.Name)
			}
			standing[c.Name] = 0
			if len(c.Answers) == 1 {
				standing[c.Name] = c.Answers[0]
			}
			return before != 0 && before == standing[c.Name]
		})
	}
	return normal
}

// onlyAnswerOf returns the answer of a script of the file that always gives the same, or 0.
func (w *World) onlyAnswerOf(key string) shape.Status {
	if len(w.scripts[key]) == 0 {
		return 0
	}
	first := w.scripts[key][0]
	s := w.setup.Roles[first.role].Scripts[first.index]
	if s == nil || !s.IsSimple || s.Timed || len(s.Exprs()) > 0 || len(s.Answers) != 1 {
		return 0
	}
	return s.Answers[0]
}

// addChange adds a change to a step, unless the world has nothing of its name.
func (w *World) addChange(step *scenario.Step, c Change) {
	switch agent := scenario.One(c.Agent); c.Kind {
	case Set:
		if v := w.vars[c.Name]; v != nil {
			step.Set = append(step.Set, scenario.Assignment{Var: v, Agents: agent, Value: c.Value})
		}
	case Do:
		step.Do = append(step.Do, c.Call)
	case Script:
		script := &scenario.Script{Answers: c.Answers, IsSimple: len(c.Answers) == 1}
		for _, at := range w.scripts[c.Name] {
			step.Leaves = append(step.Leaves, scenario.Rescript{Role: at.role, Index: at.index, Script: script})
		}
	case Force:
		role := w.File.RoleOf(c.Agent)
		nodes, _ := scenario.ForceTargets(role.Tree, c.Name)
		force := scenario.Force{Agents: agent, Role: role.Number, Nodes: nodes, Answers: c.Answers, Picks: c.Picks}
		step.Force = append(step.Force, force)
	}
}

// Has reports whether a name of a draft or a check means something in this world.
func (w *World) Has(name string) bool {
	means := func(tree *shape.Tree) bool {
		nodes, _ := scenario.ForceTargets(tree, name)
		return len(nodes) > 0
	}
	return w.File.AnyTree(means)
}

// AddedScripts returns a script for each leaf that has none in the file itself, or nil if all have.
func (w *World) AddedScripts() *doc.Value {
	added := doc.NewMap()
	for _, key := range slices.Sorted(maps.Keys(w.scripts)) {
		at := w.scripts[key][0]
		if w.File.Setup.Roles[at.role].Scripts[at.index] != w.setup.Roles[at.role].Scripts[at.index] {
			added.Put(key, doc.Word("success"))
		}
	}
	if len(added.Fields) == 0 {
		return nil
	}
	return added
}
