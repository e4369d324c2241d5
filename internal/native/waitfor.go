package native

import (
	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/shape"
)

// waitForName is the type of [engine.WaitFor], which only Go can build.
const waitForName = "waitFor"

// waitForType is its row. The wait may be of any length.
var waitForType = nodeType{
	kind: shape.Wait,
	show: showSucceed,
	outcomes: func(analysis, int, limits) earliest {
		return earliest{success: atOnce, failure: never, runs: true}
	},
	edits: waitForEdits,
}

func waitForEdits(e *editor) {
	noWait := e.edit(func(s *engine.Spec) { *s = engine.Spec{Type: "wait"} })
	e.Others = []shape.Mistake{{Change: "make it a wait of 0s", Edit: noWait}}
}
