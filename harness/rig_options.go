package harness

import (
	"time"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/fakeclock"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/native"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
)

// RigOption is an option of [NewRig].
type RigOption func(*rigConfig)

// rigConfig is what the options have set. It is also the rig's [shape.Binding] and [shape.Contexts].
type rigConfig struct {
	clock         *fakeclock.Clock
	seed          uint64
	agents        []scenario.GoAgent
	contexts      []any // by agent; each may have its own type
	before, after func(now, dt time.Duration)
}

// RigClock gives a rig its clock. The default has a step of 100ms.
func RigClock(clock *fakeclock.Clock) RigOption { return func(c *rigConfig) { c.clock = clock } }

// RigSeed seeds the agents' generators, as a scenario file's "seed" does.
func RigSeed(seed uint64) RigOption { return func(c *rigConfig) { c.seed = seed } }

// RigName names the agent that [NewRig] is given. Without it, that agent is "0".
func RigName(name string) RigOption { return func(c *rigConfig) { c.agents[0].Name = name } }

// RigAgent adds an agent, which ticks after those before it. Its context may be of another type than theirs.
func RigAgent[C any](name string, tree *engine.Tree[C], ctx C) RigOption {
	return func(c *rigConfig) {
		c.agents = append(c.agents, scenario.GoAgent{Name: name, Code: &native.Code[C]{Tree: tree, World: c}})
		c.contexts = append(c.contexts, ctx)
	}
}

// RigBeforeTick has a function called before the agents tick. Dt is the time since the tick before, or 0 at the first.
func RigBeforeTick(hook func(now, dt time.Duration)) RigOption {
	return func(c *rigConfig) { c.before = hook }
}

// RigAfterTick has a function called when all agents have ticked, as [RigBeforeTick] does before.
func RigAfterTick(hook func(now, dt time.Duration)) RigOption {
	return func(c *rigConfig) { c.after = hook }
}

func (c *rigConfig) load() (*scenario.File, error) {
	file, err := scenario.FromCode(c, c.agents...)
	file.Seed = c.seed
	return file, err
}

func (c *rigConfig) Contexts([]shape.Identity) shape.Contexts { return c }

func (c *rigConfig) Of(place int) any { return c.contexts[place] }

func (c *rigConfig) BeforeTick(now, dt time.Duration) bool {
	return callRigHook("RigBeforeTick", c.before, now, dt)
}

func (c *rigConfig) AfterTick(now, dt time.Duration) bool {
	return callRigHook("RigAfterTick", c.after, now, dt)
}

func callRigHook(option string, hook func(now, dt time.Duration), now, dt time.Duration) bool {
	if hook == nil {
		return false
	}
	defer sim.Blame("the function of " + option)
	hook(now, dt)
	return true
}

// A rig has no commands or variables, as its test can reach the contexts.

func (c *rigConfig) Commands() []shape.Command      { return nil }
func (c *rigConfig) VarsAreState() bool             { return false }
func (c *rigConfig) Do(int, int, []expr.Value)      {}
func (c *rigConfig) Get(int, int) expr.Value        { return expr.Value{} }
func (c *rigConfig) Set(int, int, expr.Value) error { return nil }
