package explore

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
)

// cone is all that can affect some invariants, or make a move fail.
//
// A variable outside it is read only by effects on variables outside it, and by branches that stand still.
// None of those can fail. So a state key leaves the variable out, and a walk skips those effects.
type cone struct {
	vars  map[*expr.Var]bool
	still [][]bool     // by role and node: see branches.go
	exprs []*expr.Expr // of the scripts and the world: those that a walk can evaluate
	// effects is those that a walk runs.
	effects []*expr.Effect
}

// coneOf starts with every branch standing still that might, and lets go of those that can affect the cone.
func (d *division) coneOf(invariants []*scenario.Invariant) *cone {
	c := new(cone)
	for {
		known := len(c.vars)
		c.still = d.stillBranches(invariants, c.vars)
		d.fill(c, invariants)
		if len(c.vars) == known {
			return c
		}
	}
}

// fill adds the variables that the invariants, and the nodes that do not stand still, depend on.
func (d *division) fill(c *cone, invariants []*scenario.Invariant) {
	scripts := d.scriptsOutside(c.still)
	c.exprs = answerExprs(scripts)
	c.effects = nil
	if c.vars == nil {
		c.vars = d.varsOfTrees()
	}
	c.addReads(exprsOf(invariants)...)
	c.addReads(c.exprs...)
	skipped := slices.Concat(effectsOf(scripts, allHooks...), d.file.World)
	for known := -1; known < len(c.effects); {
		known = len(c.effects)
		skipped = slices.DeleteFunc(skipped, func(effect *expr.Effect) bool {
			if c.skips(effect) {
				return false
			}
			c.effects = append(c.effects, effect)
			c.exprs = append(c.exprs, effect.Expr)
			c.addReads(effect.Expr)
			return true
		})
	}
}

// varsOfTrees returns the variables that something other than an expression may read.
// An undeclared one is just a copy of its entry, which the machine's own key holds. But a tree without
// a blackboard has no such entry, and its ports read the variable itself.
func (d *division) varsOfTrees() map[*expr.Var]bool {
	vars := map[*expr.Var]bool{}
	for _, v := range d.file.Vars {
		if d.isInPort(v) || !v.Undeclared && (d.isSeenByTree(v) || !d.uses(Cone)) {
			vars[v] = true
		}
	}
	if d.shown != nil {
		maps.Copy(vars, d.shown)
		for _, vary := range d.file.Explore.Vary {
			vars[vary.Var] = true
		}
	}
	return vars
}

func (d *division) isSeenByTree(v *expr.Var) bool { return v.OnBoard || d.shown[v] || d.isInPort(v) }

// isInPort reports whether a built-in node of a tree without a blackboard reads a variable.
func (d *division) isInPort(v *expr.Var) bool {
	return d.file.AnyTree(func(tree *shape.Tree) bool { return slices.Contains(tree.PortVars(), v.Name) })
}

// addReads goes by Uses, which leaves out the old value that an effect adds to.
func (c *cone) addReads(exprs ...*expr.Expr) {
	for _, e := range exprs {
		for _, use := range e.Uses {
			if use.Var != nil {
				c.vars[use.Var] = true
			}
		}
		for _, view := range e.Views {
			if view.Var.OnBoard {
				c.vars[view.Var] = true
			}
		}
	}
}

// skips reports whether a walk can do without an effect.
func (c *cone) skips(effect *expr.Effect) bool { return isOutside(effect, c.vars) }

func isOutside(effect *expr.Effect, vars map[*expr.Var]bool) bool {
	return !vars[effect.Target] && !effect.Target.OnBoard && !effect.MayFail && effect.Trend != expr.Drifts
}

// dropInputsOutsideCone keeps a pass from choosing them, even for an effect such as "hp -= damage", which reads one.
// A state does not restore their values, so the options of such a choice would depend on the move before.
func (s *stepper) dropInputsOutsideCone() {
	isDropped := func(in *agentInput) bool { return !s.cone.vars[in.Var] && !in.Var.OnBoard }
	s.early = slices.DeleteFunc(s.early, isDropped)
	for _, in := range s.inputs {
		if isDropped(in) {
			s.byVar[s.placeOfVar(in.agent, in.Var)] = nil
		}
	}
}

// mayHaveOverflowed is for an effect such as "total += damage", whose target is outside the cone. The real total
// is unknown, but only a huge addition could make it overflow. A move that may have made one rules out a proof.
func (s *stepper) mayHaveOverflowed() bool {
	if s.cone == nil {
		return false
	}
	return slices.ContainsFunc(s.world.Changes, func(change sim.Change) bool {
		return math.Abs(change.New.Num-change.Old.Num) > expr.HarmlessSize && !s.cone.vars[change.Var]
	})
}

// String is the same for equal cones.
func (c *cone) String() string {
	var names []string
	for v := range c.vars {
		names = append(names, v.Name)
	}
	slices.Sort(names)
	text := []byte(strings.Join(names, " "))
	for _, still := range c.still {
		text = appendFlags(text, still)
	}
	return string(text)
}

func appendFlags(text []byte, flags []bool) []byte {
	for _, flag := range flags {
		text = strconv.AppendBool(text, flag)
	}
	return text
}
