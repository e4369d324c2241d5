// Sentry is the smallest game with a tree in it. The page docs/for-go.md shows all of it.
package main

import (
	"fmt"
	"time"

	"github.com/rehearse/rehearse/engine"
)

type sentry struct {
	hp     int
	moving bool
}

func hurt(s *sentry) bool { return s.hp < 3 }
func stop(s *sentry)      { s.moving = false }

func walk(s *sentry, _ time.Duration) engine.Status {
	s.moving = true
	return engine.Running
}

var (
	flee   = engine.Action("flee", walk, engine.OnHalt(stop))
	patrol = engine.Action("patrol", walk, engine.OnHalt(stop))
	escape = engine.ReactiveSequence(engine.Condition("hurt", hurt), flee)
	tree   = engine.Must(engine.New(engine.HaltFirst(engine.ReactiveSelector(escape, patrol))))
)

func main() {
	s, agent := &sentry{hp: 10}, tree.NewAgent()
	for now := time.Duration(0); now < time.Second; now += 100 * time.Millisecond {
		s.hp--
		agent.Tick(s, now)
	}
	fmt.Println(agent.Trace())
}
