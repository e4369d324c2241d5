package pure_test

import (
	"fmt"
	"time"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/engine/pure"
)

type Critter struct{ Hunger int }

func (c *Critter) Hungry() bool { return c.Hunger > 0 }

func (c *Critter) Eat() engine.Status {
	c.Hunger--
	return engine.Success
}

func (*Critter) Wander() engine.Status { return engine.Running }

func Example() {
	live := pure.Selector(
		pure.Sequence(pure.Condition((*Critter).Hungry), pure.Action((*Critter).Eat)),
		pure.Action((*Critter).Wander),
	)
	critter := &Critter{Hunger: 1}
	fmt.Println(live(critter))
	fmt.Println(live(critter))
	// Output:
	// success
	// running
}

func ExampleNode_Action() {
	meal := pure.Sequence(pure.Condition((*Critter).Hungry), pure.Action((*Critter).Eat))
	brain := engine.Must(engine.New(engine.Cooldown(time.Minute, meal.Action("meal")))).NewAgent()
	critter := &Critter{Hunger: 5}
	brain.Tick(critter, 0)
	brain.Tick(critter, time.Second)
	fmt.Println(critter.Hunger)
	// Output: 4
}
