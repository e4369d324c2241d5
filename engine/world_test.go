package engine_test

import (
	"fmt"
	"time"

	"github.com/rehearse/rehearse/engine"
)

// world is the context of the properties: scripted leaves, and all that they saw.
type world struct {
	scripts map[string][]engine.Status // by leaf name; each goes round
	calls   map[string]int
	reset   func()

	mishaps  map[int]mishap // by the number of the call in this step
	panicked bool
	log      []string
	events   []engine.Event
}

type mishap string

const (
	panics          mishap = "panics"
	resets          mishap = "resets"
	resetsAndPanics mishap = "resets and panics"
)

func newWorld(scripts map[string][]engine.Status) *world {
	return &world{scripts: scripts, calls: map[string]int{}}
}

func (w *world) note(entry string) {
	what := w.mishaps[len(w.log)]
	w.log = append(w.log, entry)
	if what == resets || what == resetsAndPanics {
		w.reset()
	}
	if what == panics || what == resetsAndPanics {
		w.panicked = true
		panic(entry)
	}
}

func (w *world) leaf(name string) engine.Status {
	status := w.scripts[name][w.calls[name]%len(w.scripts[name])]
	w.calls[name]++
	w.note(name + " " + status.String())
	return status
}

// length is 1, 2 or 3 ms, by the answer of a leaf.
func (w *world) length(name string) time.Duration { return time.Duration(w.leaf(name)) * ms }

func (w *world) halted(name string, state int) {
	w.note(fmt.Sprintf("%s halted, state %d", name, state))
}

// view lets the engine and the model run the same custom rules.
type view interface {
	Len() int
	Float64() float64
	Tick(child int) engine.Status
	Halt(child int)
	IsRunning(child int) bool
	State() *int
	Lasting() *int
}

// recovered is the state of a try whose child has just panicked.
const recovered = -1

var customRules = map[string]func(*world, view) engine.Status{
	// count is a leaf that takes three ticks, and fails every other time.
	"count": func(w *world, v view) engine.Status {
		*v.State()++
		w.note(fmt.Sprintf("count %d, lasting %d", *v.State(), *v.Lasting()))
		if *v.State() < 3 {
			return running
		}
		*v.Lasting()++
		return successIf(*v.Lasting()%2 == 1)
	},
	// race answers as the first child to finish, and leaves the rest to the engine.
	"race": func(_ *world, v view) engine.Status {
		*v.State()++
		for i := range v.Len() {
			if status := v.Tick(i); status != running {
				return status
			}
		}
		return running
	},
	// shuffle ticks a random child. It halts the child after it, and lets others run on unticked.
	"shuffle": func(_ *world, v view) engine.Status {
		i := int(v.Float64() * float64(v.Len()))
		if next := (i + 1) % v.Len(); v.IsRunning(next) {
			v.Halt(next)
		}
		return v.Tick(i)
	},
	"twice": func(_ *world, v view) engine.Status {
		v.Tick(0)
		return v.Tick(0)
	},
	"try": func(_ *world, v view) engine.Status {
		status := failure
		if panicOf(func() { status = v.Tick(0) }) != nil {
			*v.State() = recovered
		}
		return status
	},
}

type engineView struct{ engine.Run[*world] }

func (v engineView) State() *int   { return engine.State[int](v.Run) }
func (v engineView) Lasting() *int { return engine.Lasting[int](v.Run) }

var leafNames = []string{"a", "b", "c", "d", "e"}

func worldRegistry() engine.Registry[*world] {
	r := engine.Registry[*world]{
		Conditions: map[string]func(*world) bool{},
		Actions:    map[string]func(*world, time.Duration) engine.Status{},
		OnHalt:     map[string]func(*world){},
		Types:      map[string]typeBuilder{},
	}
	for _, name := range leafNames {
		r.Conditions[name] = func(w *world) bool { return w.leaf(name) == success }
		r.Actions[name] = func(w *world, _ time.Duration) engine.Status { return w.leaf(name) }
		r.OnHalt[name] = func(w *world) { w.halted(name, 0) }
	}
	//nolint:unparam // the registry fixes the signature
	r.Types["waitFor"] = func(spec *engine.Spec, _ []engine.Node[*world]) (engine.Node[*world], error) {
		return engine.WaitFor(spec.Name, func(w *world) time.Duration { return w.length(spec.Name) }), nil
	}
	for name, rule := range customRules {
		r.Types[name] = customType(name, rule)
	}
	return r
}

type typeBuilder = func(*engine.Spec, []engine.Node[*world]) (engine.Node[*world], error)

func customType(name string, rule func(*world, view) engine.Status) typeBuilder {
	return func(spec *engine.Spec, children []engine.Node[*world]) (engine.Node[*world], error) {
		return engine.Custom(engine.Rule[*world]{
			Type: name,
			Tick: func(w *world, r engine.Run[*world]) engine.Status { return rule(w, engineView{r}) },
			Halt: func(w *world, r engine.Run[*world]) { w.halted(spec.Name, *engine.State[int](r)) },
		}, children...), nil
	}
}

// step is a tick at a time, or a reset.
type step struct {
	Now     time.Duration
	Reset   bool
	Mishaps map[int]mishap
}

type ticker interface {
	Tick(now time.Duration) engine.Status
	Reset()
}

// outcome is all that a step shows to the caller and to the leaves.
type outcome struct {
	Status engine.Status
	Panic  string
	Log    []string
}

func (w *world) play(t ticker, s step) outcome {
	w.mishaps, w.panicked, w.log, w.events = s.Mishaps, false, nil, nil
	var o outcome
	thrown := panicOf(func() {
		if s.Reset {
			t.Reset()
		} else {
			o.Status = t.Tick(s.Now)
		}
	})
	if o.Log = w.log; thrown != nil {
		o.Panic = fmt.Sprint(thrown)
	}
	return o
}

// player is an agent of the engine in a world.
type player struct {
	*world
	agent *engine.Agent[*world]
}

func newPlayer(tree *engine.Tree[*world], scripts map[string][]engine.Status, seed uint64) *player {
	p := &player{newWorld(scripts), tree.NewAgent()}
	p.agent.Seed(seed, 1)
	p.reset = p.Reset
	return p
}

func (p *player) observed() *player {
	p.agent.Observe(func(e engine.Event) { p.events = append(p.events, e) })
	return p
}

func (p *player) Tick(now time.Duration) engine.Status { return p.agent.Tick(p.world, now) }
func (p *player) Reset()                               { p.agent.Reset(p.world) }
func (p *player) take(s step) outcome                  { return p.play(p, s) }
