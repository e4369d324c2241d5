// Package frozen is a server with a mob that freezes, for docs/replaying.md.
package frozen

import (
	"time"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/engine/flight"
)

// Mob is a monster, and what it knows of the player.
type Mob struct {
	Distance int
	Blocked  bool // the player stands where it cannot go

	agent    *engine.Agent[*Mob]
	recorder *flight.Recorder[*Mob]
	trace    []flight.TraceLine
}

// Leaves is the code of mob.yaml.
var Leaves = engine.Registry[*Mob]{
	Conditions: map[string]func(*Mob) bool{"sees": func(m *Mob) bool { return m.Distance < 10 }},
	Actions: map[string]func(*Mob, time.Duration) engine.Status{
		"chase":  (*Mob).chase,
		"bite":   func(*Mob, time.Duration) engine.Status { return engine.Success },
		"wander": func(*Mob, time.Duration) engine.Status { return engine.Success },
	},
}

func (m *Mob) chase(time.Duration) engine.Status {
	if m.Distance == 0 {
		return engine.Success
	}
	if !m.Blocked {
		m.Distance--
	}
	return engine.Running
}

// NewMob returns one that is being recorded.
func NewMob(tree *engine.Tree[*Mob]) *Mob {
	m := &Mob{Distance: 50, agent: tree.NewAgent()}
	m.recorder = flight.Attach(m.agent, flight.Options{Time: time.Minute},
		flight.Number("distance", func(m *Mob) int { return m.Distance }),
		flight.Bool("blocked", func(m *Mob) bool { return m.Blocked }),
	)
	return m
}

// Tick moves the mob on.
func (m *Mob) Tick(now time.Duration) { m.agent.Tick(m, now) }

// SaveIfFrozen saves the recording if a node has been running for half a minute.
func (m *Mob) SaveIfFrozen(path string) (isFrozen bool, err error) {
	m.trace = m.recorder.AppendTrace(m.trace[:0])
	for _, line := range m.trace {
		if line.Running && m.agent.Now()-line.Since > 30*time.Second {
			return true, m.recorder.Save(path)
		}
	}
	return false, nil
}
