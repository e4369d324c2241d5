package native

import (
	"runtime"
	"time"

	"github.com/rehearse/rehearse/engine"
)

// stubFile is the Go file that builds every stub: this one.
var _, stubFile, _, _ = runtime.Caller(0)

// stubMissingLeaves has the registry make a stub for each leaf that it lacks, so that a tree can build.
// A stub is never called, as a script answers for it.
func (b *build[C]) stubMissingLeaves() {
	own := b.registry.Placeholder
	b.registry.Placeholder = func(spec *engine.Spec) engine.Node[C] {
		if own != nil {
			if made := own(spec); made != (engine.Node[C]{}) {
				return made
			}
		}
		called := leafOf(spec)
		b.stubs[called] = true
		if called.condition {
			return engine.Condition(called.name, func(C) bool { return false })
		}
		return engine.Action(called.name, func(C, time.Duration) engine.Status { return engine.Failure })
	}
}

// forgetEmptyEntries takes the leaf that a node calls out of the registry, if it has no function there.
func (b *build[C]) forgetEmptyEntries(spec *engine.Spec) {
	called := leafOf(spec)
	switch {
	case called.name == "":
	case called.condition && b.registry.Conditions[called.name] == nil:
		delete(b.registry.Conditions, called.name)
	case !called.condition && b.registry.Actions[called.name] == nil:
		delete(b.registry.Actions, called.name)
		delete(b.registry.OnHalt, called.name)
	}
}

// callsStub reports whether a compiled node calls a stub. The user's Go code may build a leaf of the same name.
func callsStub(info engine.NodeInfo, spec *engine.Spec, stubs map[leaf]bool) bool {
	return stubs[leafOf(spec)] && (info.File == "" || info.File == stubFile)
}
