package explore

import (
	"math/bits"
	"slices"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
)

// A branch may stand still if the rest of the world cannot tell what happens inside it:
//
//   - It gives the same answer whatever its leaves do, or it is a whole tree that nothing asks about.
//   - Nothing asks about a node inside it: no invariant, and none of the world's effects that a walk runs.
//   - Its effects are all outside the cone, its scripts cannot fail, and none has a list that it could share.
//
// Every way through it is then as good as any other, so a walk takes just one: each leaf gives one answer that
// its script could give, and no wait or timeout runs out.

// stillBranches marks, by role and node, the nodes of the branches that stand still.
// With no invariants, every node is in question.
func (d *division) stillBranches(invariants []*scenario.Invariant, vars map[*expr.Var]bool) [][]bool {
	askers := exprsOf(invariants)
	for _, effect := range d.file.World {
		if !isOutside(effect, vars) {
			askers = append(askers, effect.Expr)
		}
	}
	still := make([][]bool, len(d.file.Roles))
	for _, role := range d.file.Roles {
		still[role.Number] = make([]bool, len(role.Tree.Nodes))
		if len(invariants) > 0 && role.Tree.GoesForward && d.uses(StillBranches) {
			b := branches{division: d, role: role, vars: vars, isAsked: askedNodes(askers, role)}
			b.mark(still[role.Number])
		}
	}
	return still
}

// branches finds those of one role.
type branches struct {
	*division
	role    *scenario.Role
	vars    map[*expr.Var]bool
	isAsked map[int]bool
}

func askedNodes(askers []*expr.Expr, role *scenario.Role) map[int]bool {
	isAsked := map[int]bool{}
	for _, e := range askers {
		for _, query := range e.Queries {
			for _, node := range query.Nodes.In(role.Number) {
				isAsked[node] = true
			}
		}
	}
	return isAsked
}

func (b branches) mark(still []bool) {
	nodes := b.role.Tree.Nodes
	showsInside := make([]bool, len(nodes))
	for node := range slices.Backward(nodes) {
		showsInside[node] = showsInside[node] || b.scriptShows(node)
		if parent := nodes[node].Parent; parent >= 0 && (showsInside[node] || b.isAsked[node]) {
			showsInside[parent] = true
		}
	}
	// Below a HaltFirst, the tick of any action halts another branch.
	belowHaltFirst := make([]bool, len(nodes))
	for node, n := range nodes {
		if n.Parent < 0 {
			still[node] = !showsInside[node] && !b.isAsked[node]
			continue
		}
		belowHaltFirst[node] = belowHaltFirst[n.Parent] || nodes[n.Parent].HaltFirst
		mayStand := !showsInside[node] && !belowHaltFirst[node] && len(n.Children) > 0 && b.hasOneAnswer(node)
		still[node] = still[n.Parent] || mayStand
	}
}

func (b branches) hasOneAnswer(node int) bool {
	answers := b.outcomes()[b.role.Number][node] & shape.AnyAnswer
	return bits.OnesCount8(uint8(answers)) == 1
}

// scriptShows reports whether a call of a node's script could make a difference beyond its answer.
func (b branches) scriptShows(node int) bool {
	script := b.scriptOf(b.role, node)
	if script == nil {
		return false
	}
	mayFail := slices.ContainsFunc(script.Exprs(), func(e *expr.Expr) bool { return e.MayFail })
	isInside := func(effect *expr.Effect) bool { return !isOutside(effect, b.vars) }
	writesToCone := slices.ContainsFunc(effectsOf([]*scenario.Script{script}, allHooks...), isInside)
	return mayFail || script.TakesExpr != nil || len(script.Answers) > 1 || writesToCone
}

// findOutcomes works out what could become of each node, from the answers that its leaves could give.
func (d *division) findOutcomes() [][]shape.Outcomes {
	outcomes := make([][]shape.Outcomes, len(d.file.Roles))
	for _, role := range d.file.Roles {
		if role.Tree.GoesForward {
			answers := func(leaf int) shape.Outcomes { return d.answersOf(role, leaf) }
			outcomes[role.Number] = role.Tree.Program.Outcomes(answers)
		}
	}
	return outcomes
}

// answersOf is the answers that a scripted node could give in this search.
func (d *division) answersOf(role *scenario.Role, node int) shape.Outcomes {
	if free := d.file.Explore.Free[role.Number][node]; free != 0 {
		return free
	}
	return d.scriptOf(role, node).Can(func(*expr.Expr, bool) bool { return true })
}

// scriptsOutside lists the scripts of the nodes that do not stand still, each as it is for its node.
func (d *division) scriptsOutside(still [][]bool) (scripts []*scenario.Script) {
	isListed := map[*scenario.Script]bool{nil: true}
	for _, role := range d.file.Roles {
		for node := range role.Tree.Nodes {
			if script := d.scriptOf(role, node); !still[role.Number][node] && !isListed[script] {
				isListed[script] = true
				scripts = append(scripts, script)
			}
		}
	}
	return scripts
}

func (s *stepper) standsStill(a *sim.Agent, node int) bool {
	return s.cone != nil && s.cone.still[a.Role.Number][node]
}

// stillAnswer is what a node that stands still answers. Running comes first, as it leads nowhere.
func (s *stepper) stillAnswer(a *sim.Agent, node int) shape.Status {
	n := &a.Tree.Nodes[node]
	if n.Kind == shape.Chance {
		return shape.StatusOf(n.P == 1)
	}
	answers := s.part.answersOf(a.Role.Role, node)
	if answers.Has(shape.CanRun) && n.CanAnswerRunning() {
		return shape.Running
	}
	return shape.StatusOf(answers.Has(shape.CanSucceed))
}
