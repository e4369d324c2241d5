package explore

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/prose"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/source"
)

// factor is a number or a text in which the states of a pass differ.
type factor struct {
	kind   factorKind
	name   string
	values map[expr.Value]bool // in a sample of the states
	// keepsGrowing says that the deepest states have a value beyond all that came before.
	keepsGrowing, falls bool
	low, high           float64
}

type factorKind uint8

const (
	variableFactor factorKind = iota
	clockFactor
	timerFactor
	startsFactor
	passesFactor
)

const (
	sampledStates = 2000
	// fewestValues is how many a factor must have to be worth naming.
	fewestValues = 3
)

// sample collects the factors of some states, which it is given from the shallowest to the deepest.
type sample struct {
	factors []*factor
	byName  map[string]*factor
	isDeep  bool
}

// findFactors lists the factors of the pass's states, the most to blame first.
func (p *pass) findFactors() []*factor {
	s := p.part.newPassStepper(nil, p.kind)
	const mostWork = 2_000_000
	size := p.states.size()
	count := min(size, sampledStates, int32(max(2, mostWork/workOf(s.world))))
	found := sample{byName: map[string]*factor{}}
	random := rand.New(rand.NewPCG(0, 0)) // a fixed stride could fall in step with a level's pattern
	for i := range count {
		const deepShare = 4
		found.isDeep = i >= count-count/deepShare
		p.restore(s, i*(size/count)+random.Int32N(size/count))
		found.addState(p, s.world)
	}
	factors := slices.DeleteFunc(found.factors, func(f *factor) bool { return len(f.values) < fewestValues })
	slices.SortStableFunc(factors, func(a, b *factor) int { return b.weight() - a.weight() })
	return factors
}

// weight puts first what has no end in sight. A timer has one, and the clock only follows the depth.
func (f *factor) weight() int {
	if f.keepsGrowing && (f.kind == variableFactor || f.kind == startsFactor || f.kind == clockFactor) {
		return sampledStates + len(f.values)
	}
	return len(f.values)
}

func (s *sample) addState(p *pass, w *sim.World) {
	plan := p.part.plan
	if plan.MaxNow > 0 || p.kind.keepsClock {
		s.addTime(clockFactor, "the clock", w.Now)
	}
	for _, a := range w.Agents {
		for _, v := range plan.Vars {
			s.add(variableFactor, v.Name, *a.Env.Slot(v.Var))
		}
		for i, inv := range p.part.invariants {
			s.addTime(timerFactor, fmt.Sprintf("the deadline of '%s'", source.Printable(inv.Name)), a.WaitedFor(i))
		}
		s.addNodes(a, w.Now)
	}
}

func (s *sample) addNodes(a *sim.Agent, now time.Duration) {
	a.EachNumber(func(node int, number int64, isAge bool) {
		if isAge {
			s.addTime(timerFactor, "the timer of "+nameOf(a.Tree, node), time.Duration(number))
		} else {
			s.add(passesFactor, "the count of "+nameOf(a.Tree, node), expr.OfNumber(float64(number)))
		}
	})
	for node, n := range a.Nodes {
		if n.Running && n.Since != now {
			s.addTime(timerFactor, "the timer of "+nameOf(a.Tree, node), now-n.Since)
		}
		if n.Starts > 0 {
			s.add(startsFactor, "the starts of "+nameOf(a.Tree, node), expr.OfNumber(float64(n.Starts)))
		}
	}
}

func nameOf(tree *shape.Tree, node int) string {
	n := &tree.Nodes[node]
	return fmt.Sprintf("'%s' at %v", source.Printable(n.Label), n.Pos)
}

func (s *sample) addTime(kind factorKind, name string, t time.Duration) {
	s.add(kind, name, expr.OfNumber(expr.Milliseconds(t)))
}

func (s *sample) add(kind factorKind, name string, value expr.Value) {
	f := s.byName[name]
	if f == nil {
		f = &factor{kind: kind, name: name, values: map[expr.Value]bool{}, low: value.Num, high: value.Num}
		s.byName[name] = f
		s.factors = append(s.factors, f)
	}
	f.values[value] = true
	if s.isDeep && (value.Num < f.low || value.Num > f.high) {
		f.keepsGrowing = true
		f.falls = value.Num < f.low
	}
	f.low = min(f.low, value.Num)
	f.high = max(f.high, value.Num)
}

func (f *factor) String() string {
	count := prose.Count(len(f.values), "value")
	switch {
	case f.kind == variableFactor && f.keepsGrowing:
		return fmt.Sprintf("%s (from %v to %v so far)", f.name, expr.OfNumber(f.low), expr.OfNumber(f.high))
	case f.kind == clockFactor:
		return f.name
	default:
		return fmt.Sprintf("%s (%s or more)", f.name, count)
	}
}

// change is what would leave the factor with few values.
func (f *factor) change(p *pass) string {
	switch f.kind {
	case variableFactor:
		return f.changeOfVariable(p.part)
	case clockFactor:
		if p.kind.keepsClock {
			return "the Go code keeps or reads the time of a tick; have it count down by Scene.Dt, or use a wait"
		}
		return "compare 'now' only with constants, or use 'takes' and 'within' in its place"
	case startsFactor:
		return "compare starts() only with small constants"
	case passesFactor:
		return "search a copy of the tree in which that loop makes fewer passes"
	default:
		const longer = 5
		step := longer * slices.Min(p.part.file.Explore.Dts)
		return fmt.Sprintf("take a longer step, such as 'dt: %v' under 'explore'", step)
	}
}

func (f *factor) changeOfVariable(p *part) string {
	for _, effect := range p.cone.effects {
		for _, in := range p.inputs() {
			isCopied := effect.Target.Name == f.name && len(viewsOf(in.Var, []*expr.Expr{effect.Expr})) > 0
			if isCopied && !f.keepsGrowing && len(in.choices) > fewestValues {
				return fmt.Sprintf("list fewer values of %s under 'vary', as %s follows it", in.Var.Name, f.name)
			}
		}
	}
	switch {
	case !f.keepsGrowing:
		return fmt.Sprintf("give %s fewer values, with larger steps or a smaller range", f.name)
	case f.falls:
		return fmt.Sprintf("stop %[1]s at the least that matters, as in '%[1]s = max(%[1]s - 1, 0)'", f.name)
	default:
		return fmt.Sprintf("stop %[1]s at the most that matters, as in '%[1]s = min(%[1]s + 1, 10)'", f.name)
	}
}
