package harness

import (
	"time"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
)

// boundCode is a Binding as a [shape.Binding].
type boundCode[C any] struct {
	Binding[C]
	fields []field[C] // those of Vars that have no mistake
}

func (b *boundCode[C]) VarsAreState() bool { return b.Binding.VarsAreState }

func (b *boundCode[C]) Commands() []shape.Command {
	var commands []shape.Command
	for _, command := range b.Binding.Commands {
		commands = append(commands, command.signature)
	}
	return commands
}

func (b *boundCode[C]) Contexts(agents []shape.Identity) shape.Contexts {
	c := &contexts[C]{code: b}
	for _, agent := range agents {
		c.names = append(c.names, agent.Name)
		c.values = append(c.values, b.newContext(AgentInfo(agent)))
	}
	if b.Join != nil {
		defer sim.Blame("Binding.Join")
		b.Join(c.names, c.values)
	}
	return c
}

// newContext is a function of its own so that only a panic in New is blamed on New.
func (b *boundCode[C]) newContext(agent AgentInfo) C {
	if b.NewAgent != nil {
		defer sim.Blame("Binding.NewAgent")
		return b.NewAgent(agent)
	}
	defer sim.Blame("Binding.New")
	return b.New()
}

// contexts is the [shape.Contexts] of one scenario's agents.
type contexts[C any] struct {
	code   *boundCode[C]
	names  []string
	values []C
}

func (c *contexts[C]) Of(place int) any { return c.values[place] }

func (c *contexts[C]) Get(place, field int) expr.Value {
	return c.code.fields[field].Get(c.values[place])
}

func (c *contexts[C]) Set(place, field int, value expr.Value) error {
	return c.code.fields[field].Set(c.values[place], value)
}

func (c *contexts[C]) Do(place, command int, args []expr.Value) {
	c.code.Binding.Commands[command].call(c.values[place], args)
}

func (c *contexts[C]) BeforeTick(now, dt time.Duration) bool {
	return c.callHook("Binding.BeforeTick", c.code.BeforeTick, now, dt)
}

func (c *contexts[C]) AfterTick(now, dt time.Duration) bool {
	return c.callHook("Binding.AfterTick", c.code.AfterTick, now, dt)
}

func (c *contexts[C]) callHook(name string, hook func(Scene[C]), now, dt time.Duration) bool {
	if hook == nil {
		return false
	}
	defer sim.Blame(name)
	hook(Scene[C]{Names: c.names, Contexts: c.values, Now: now, Dt: dt})
	return true
}
