package engine_test

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/rehearse/rehearse/engine"
)

type Guard struct{ HP int }

func (g *Guard) Hurt() bool { return g.HP < 3 }

func flee(*Guard, time.Duration) engine.Status { return engine.Running }
func walk(*Guard, time.Duration) engine.Status { return engine.Success }

// saying is an action that prints when it is ticked and when it is halted.
func saying(name string, answer engine.Status) engine.Node[*Guard] {
	return engine.Action(name,
		func(*Guard, time.Duration) engine.Status { fmt.Println(name); return answer },
		engine.OnHalt(func(*Guard) { fmt.Println("stop", name) }))
}

// A guard walks and waits until it is hurt.
func Example() {
	tree, err := engine.New(engine.ReactiveSelector(
		engine.Sequence(engine.Condition("hurt", (*Guard).Hurt), engine.Action("flee", flee)),
		engine.Sequence(engine.Action("walk", walk), engine.Wait(2*time.Second)),
	))
	if err != nil {
		panic(err)
	}
	guard, brain := &Guard{HP: 10}, tree.NewAgent()
	brain.Tick(guard, 0)

	guard.HP = 2
	brain.Tick(guard, 100*time.Millisecond)
	fmt.Println(brain.Trace())
	// Output:
	// reactive-selector running
	//   sequence running
	//     hurt success
	//     flee running
	//   sequence ·
	//     walk ·
	//     wait ·
}

func ExampleHaltFirst() {
	root := engine.ReactiveSelector(
		engine.Sequence(engine.Condition("hurt", (*Guard).Hurt), saying("flee", engine.Running)),
		saying("chase", engine.Running),
	)
	for _, root := range []engine.Node[*Guard]{root, engine.HaltFirst(root)} {
		brain := engine.Must(engine.New(root)).NewAgent()
		brain.Tick(&Guard{HP: 10}, 0)
		brain.Tick(&Guard{HP: 2}, time.Second)
		fmt.Println()
	}
	// Output:
	// chase
	// flee
	// stop chase
	//
	// chase
	// stop chase
	// flee
}

func ExampleFinally() {
	brain := engine.Must(engine.New(engine.Timeout(time.Second,
		engine.Finally(saying("shoot", engine.Running), saying("leave cover", engine.Success)),
	))).NewAgent()
	brain.Tick(&Guard{}, 0)
	brain.Tick(&Guard{}, time.Second)
	// Output:
	// shoot
	// stop shoot
	// leave cover
}

func ExampleChance() {
	brain := engine.Must(engine.New(engine.Chance(0.7, engine.Action("walk", walk)))).NewAgent()
	brain.Seed(1, 2)
	for range 3 {
		fmt.Println(brain.Tick(&Guard{}, 0))
	}
	// Output:
	// failure
	// success
	// failure
}

// A decorator that lets its child succeed twice, and then fails until a reset.
func ExampleCustom() {
	limit := engine.Rule[*Guard]{
		Type: "limit",
		Tick: func(_ *Guard, run engine.Run[*Guard]) engine.Status {
			used := engine.Lasting[int](run)
			if *used == 2 {
				return engine.Failure
			}
			status := run.Tick(0)
			if status == engine.Success {
				*used++
			}
			return status
		},
	}
	brain := engine.Must(engine.New(engine.Custom(limit, engine.Action("walk", walk)))).NewAgent()
	for range 3 {
		fmt.Println(brain.Tick(&Guard{}, 0))
	}
	// Output:
	// success
	// success
	// failure
}

func ExampleRegistry_Build() {
	var spec engine.Spec
	err := json.Unmarshal([]byte(`{"type": "reactiveSequence", "children": [
		{"type": "condition", "name": "hurt"},
		{"type": "timeout", "ms": 500, "child": {"type": "action", "name": "flee"}}
	]}`), &spec)
	if err != nil {
		panic(err)
	}
	registry := engine.Registry[*Guard]{Conditions: map[string]func(*Guard) bool{"hurt": (*Guard).Hurt}}
	_, err = registry.Build(&spec)
	fmt.Println(err)

	registry.Actions = map[string]func(*Guard, time.Duration) engine.Status{"flee": flee}
	fmt.Println(engine.Must(registry.Build(&spec)).NewAgent().Tick(&Guard{HP: 1}, 0))
	// Output:
	// $.children[1].child: no action 'flee'
	// running
}

// A custom type reads its own keys from the spec's Params.
func ExampleRegistry_customType() {
	registry := engine.Registry[*Guard]{
		Types: map[string]func(*engine.Spec, []engine.Node[*Guard]) (engine.Node[*Guard], error){
			"weakerThan": func(spec *engine.Spec, _ []engine.Node[*Guard]) (engine.Node[*Guard], error) {
				var hp int
				err := json.Unmarshal(spec.Params["hp"], &hp)
				return engine.Condition("weak", func(g *Guard) bool { return g.HP < hp }), err
			},
		},
	}
	var spec engine.Spec
	if err := json.Unmarshal([]byte(`{"type": "weakerThan", "hp": 5}`), &spec); err != nil {
		panic(err)
	}
	fmt.Println(engine.Must(registry.Build(&spec)).NewAgent().Tick(&Guard{HP: 4}, 0))
	// Output: success
}

func ExampleAgent_Observe() {
	tree := engine.Must(engine.New(engine.Timeout(time.Second, engine.Action("flee", flee))))
	brain := tree.NewAgent()
	brain.Observe(func(e engine.Event) {
		if e.Kind == engine.EventHalt {
			fmt.Printf("%v: %s at %s is halted: %v\n", e.Now, tree.Node(e.Node).Label, tree.Path(e.Node), e.Cause)
		}
	})
	brain.Tick(&Guard{}, 0)
	brain.Tick(&Guard{}, time.Second)
	// Output: 1s: flee at $.child is halted: timeout
}

func ExampleAgent_Intercept() {
	escape := engine.Sequence(engine.Condition("hurt", (*Guard).Hurt), engine.Action("flee", flee))
	tree := engine.Must(engine.New(escape))
	brain := tree.NewAgent()
	brain.Intercept(func(call engine.Call[*Guard]) engine.Status {
		if tree.Node(call.Node()).Name == "hurt" {
			return engine.Success
		}
		return call.Proceed()
	})
	fmt.Println(brain.Tick(&Guard{HP: 10}, 0))
	// Output: running
}

func ExampleAgent_MarshalBinary() {
	tree := engine.Must(engine.New(engine.Sequence(engine.Action("walk", walk), engine.Wait(2*time.Second))))
	brain := tree.NewAgent()
	brain.Tick(&Guard{}, 0)
	saved, err := brain.MarshalBinary()
	if err != nil {
		panic(err)
	}

	loaded := tree.NewAgent()
	if err := loaded.UnmarshalBinary(saved); err != nil {
		panic(err)
	}
	loaded.Tick(&Guard{}, 2*time.Second)
	fmt.Println(loaded.Trace())
	// Output:
	// sequence success
	//   walk ·
	//   wait success
}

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
