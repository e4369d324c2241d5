package engine_test

import (
	"fmt"
	"time"

	"github.com/rehearse/rehearse/engine"
)

type Ogre struct {
	Stunned bool
	Scores  map[string]float64
}

// pauseClock is lasting memory, so that a cooldown below the pause stays on the same clock between runs.
type pauseClock struct {
	Last   time.Duration // the time of the last tick
	Paused bool          // whether that tick was in a stun
	Lost   time.Duration // the length of all stuns so far
}

func pauseInStun(o *Ogre, run engine.Run[*Ogre]) engine.Status {
	clock := engine.LastingOr(run, pauseClock{Last: run.Now()})
	if clock.Paused {
		clock.Lost += run.Now() - clock.Last
	}
	clock.Last = run.Now()
	clock.Paused = o.Stunned
	if o.Stunned {
		return engine.Running
	}
	return run.TickAt(0, run.Now()-clock.Lost)
}

// A stun of two seconds makes a three-second wind-up end after five.
func ExampleRun_TickAt() {
	root := engine.Custom(engine.Rule[*Ogre]{Type: "pause", Tick: pauseInStun}, engine.Wait(3*time.Second))
	brain := engine.Must(engine.New(root)).NewAgent()
	for second, stunned := range []bool{false, true, true, false, false, false} {
		fmt.Println(second, brain.Tick(&Ogre{Stunned: stunned}, time.Duration(second)*time.Second))
	}
	// Output:
	// 0 running
	// 1 running
	// 2 running
	// 3 running
	// 4 running
	// 5 success
}

func utility(o *Ogre, run engine.Run[*Ogre]) engine.Status {
	best := 0
	for child := range run.Len() {
		if o.Scores[run.Name(child)] > o.Scores[run.Name(best)] {
			best = child
		}
	}
	for child := range run.Len() {
		if child != best {
			run.Halt(child)
		}
	}
	return run.Tick(best)
}

// A utility selector runs the child with the highest score.
func ExampleRun_Name() {
	activity := func(name string) engine.Node[*Ogre] {
		work := func(*Ogre, time.Duration) engine.Status {
			fmt.Println(name)
			return engine.Running
		}
		return engine.Action(name, work, engine.OnHalt(func(*Ogre) { fmt.Println("stop", name) }))
	}
	root := engine.Custom(engine.Rule[*Ogre]{Type: "utility", Tick: utility}, activity("eat"), activity("sleep"))
	brain := engine.Must(engine.New(root)).NewAgent()
	brain.Tick(&Ogre{Scores: map[string]float64{"eat": 0.2, "sleep": 0.7}}, 0)
	brain.Tick(&Ogre{Scores: map[string]float64{"eat": 0.9, "sleep": 0.7}}, time.Second)
	// Output:
	// sleep
	// stop sleep
	// eat
}
