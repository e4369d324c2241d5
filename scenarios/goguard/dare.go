package goguard

import "github.com/rehearse/rehearse/engine"

// Dare is a chance whose probability is the guard's nerve. It rolls when it
// starts: on a hit it answers as its child, and on a miss it fails.
func Dare(child engine.Node[*Guard]) engine.Node[*Guard] {
	return engine.Custom(engine.Rule[*Guard]{
		Type: "dare",
		Tick: func(g *Guard, run engine.Run[*Guard]) engine.Status {
			const onlyChild = 0
			starting := !run.IsRunning(onlyChild)
			if starting && run.Float64() >= g.Nerve {
				return engine.Failure
			}
			return run.Tick(onlyChild)
		},
	}, child)
}
