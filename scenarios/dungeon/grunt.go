package dungeon

import (
	"time"

	"github.com/rehearse/rehearse/engine"
)

const fullHP = 10

// Grunt is a monster.
type Grunt struct {
	HP       int
	Stunned  bool
	SeesHero bool
	Clip     string // the animation that is playing
	Dealt    int    // the damage done to the hero
}

// NewGrunt returns a healthy grunt.
func NewGrunt() *Grunt { return &Grunt{HP: fullHP} }

type node = engine.Node[*Grunt]

// Registry has all that the designer's trees can name.
var Registry = engine.Registry[*Grunt]{
	Conditions: map[string]func(*Grunt) bool{"sees hero": func(g *Grunt) bool { return g.SeesHero }},
	Actions:    map[string]func(*Grunt, time.Duration) engine.Status{"patrol": patrol},
	OnHalt:     map[string]func(*Grunt){"patrol": func(g *Grunt) { g.Clip = "" }},
	Leaves:     map[string]engine.Factory[*Grunt]{"play": engine.WithPorts(play), "strike": engine.WithPorts(strike)},
	GoTrees:    map[string]engine.Factory[*Grunt]{"retreat": engine.NoPorts(retreat)},
	Types:      map[string]func(*engine.Spec, []node) (node, error){"hpBelow": hpBelow, "stunnable": stunnable},
}

func patrol(g *Grunt, _ time.Duration) engine.Status {
	g.Clip = "walk"
	return engine.Running
}

type playPorts struct{ Clip string }

func play(ports playPorts) node {
	return instant("play", func(g *Grunt) { g.Clip = ports.Clip })
}

type strikePorts struct{ Damage int }

func strike(ports strikePorts) node {
	return instant("strike", func(g *Grunt) { g.Dealt += ports.Damage })
}

var retreat = engine.Sequence(
	play(playPorts{Clip: "cower"}),
	engine.WaitFor("rest", func(g *Grunt) time.Duration { return time.Duration(fullHP-g.HP) * 100 * time.Millisecond }),
	instant("heal", func(g *Grunt) { g.HP = fullHP }),
)

// instant is an action that succeeds at once.
func instant(name string, do func(*Grunt)) node {
	return engine.Instant(engine.Action(name, func(g *Grunt, _ time.Duration) engine.Status {
		do(g)
		return engine.Success
	}))
}
