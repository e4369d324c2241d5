package engine_test

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/rehearse/rehearse/engine"
)

type Fighter struct{}

func (*Fighter) Play(clip string, speed float64, now time.Duration) engine.Status {
	fmt.Println(now, clip, speed)
	return engine.Success
}

func specOf(text string) *engine.Spec {
	spec := new(engine.Spec)
	if err := json.Unmarshal([]byte(text), spec); err != nil {
		panic(err)
	}
	return spec
}

func ExampleWithPorts() {
	const combo = `{"type": "sequence", "children": [
		{"type": "tree", "name": "attack", "ports": {"clip": "jab", "windup": 0}},
		{"type": "tree", "name": "attack", "ports": {"clip": "kick", "windup": 500}}]}`
	const attack = `{"type": "sequence", "children": [
		{"type": "wait", "ms": "{windup}"},
		{"type": "action", "name": "play", "ports": {"clip": "{clip}", "speed": 1.5}}]}`

	type playPorts struct {
		Clip  string `port:",required"`
		Speed float64
	}
	play := engine.WithPorts(func(ports playPorts) engine.Node[*Fighter] {
		return engine.Action("play", func(f *Fighter, now time.Duration) engine.Status {
			return f.Play(ports.Clip, ports.Speed, now)
		})
	})
	registry := engine.Registry[*Fighter]{
		Leaves: map[string]engine.Factory[*Fighter]{"play": play},
		Trees:  map[string]*engine.Spec{"attack": specOf(attack)},
	}

	brain := engine.Must(registry.Build(specOf(combo))).NewAgent()
	brain.Tick(&Fighter{}, 0)
	brain.Tick(&Fighter{}, 500*time.Millisecond)

	_, err := registry.Build(specOf(`{"type": "action", "name": "play", "ports": {"clap": "jab", "speed": "fast"}}`))
	fmt.Println(err)
	// Output:
	// 0s jab 1.5
	// 500ms kick 1.5
	// $: 'play' has no port 'clap'
	// $: 'play' has a bad port 'speed': want a number that fits float64, got "fast"
	// $: 'play' needs the port 'clip'
}
