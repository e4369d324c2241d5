package btcpp

import (
	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/shape"
)

// scriptedLeaf is an action or a condition of the user's own. The scenario answers for it.
type scriptedLeaf struct{}

func (scriptedLeaf) tick(t turn) shape.Status       { return t.host.Call(engine.CallLeaf, t.index) }
func (scriptedLeaf) outcomes(s site) shape.Outcomes { return s.ofScript() }
func (scriptedLeaf) traits(*node) traits            { return traits{} }

// constant is AlwaysSuccess and AlwaysFailure.
type constant struct{ answer shape.Status }

func (r constant) tick(turn) shape.Status       { return r.answer }
func (r constant) outcomes(site) shape.Outcomes { return r.answer.Outcome() }
func (r constant) traits(*node) traits          { return traits{never: r.answer.Opposite()} }
