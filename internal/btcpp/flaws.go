package btcpp

import (
	"fmt"

	"github.com/rehearse/rehearse/internal/lintrule"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// inspection collects the mistakes of one program that only BehaviorTree.CPP's and Nav2's rules reveal.
type inspection struct {
	*program
	flaws []shape.Flaw
}

// Flaws is part of shape.Inspector.
func (p *program) Flaws() []shape.Flaw {
	in := &inspection{program: p}
	for i := range p.nodes {
		in.checkPorts(i)
		in.checkFresh(i)
		in.checkRoundRobin(i)
	}
	in.checkSpins()
	if p.hasBlackboard() {
		keys := in.surveyKeys()
		in.checkKeys(keys)
		in.checkScripts(keys)
	}
	return in.flaws
}

// add returns the new flaw, which is valid until the next.
func (in *inspection) add(rule string, node int, pos source.Pos, format string, args ...any) *shape.Flaw {
	in.flaws = append(in.flaws, shape.Flaw{Rule: rule, Node: node, Pos: pos, Message: fmt.Sprintf(format, args...)})
	return &in.flaws[len(in.flaws)-1]
}

func (in *inspection) label(node int) string { return source.Printable(in.shape.Nodes[node].Label) }

func (in *inspection) checkFresh(i int) {
	n := &in.nodes[i]
	shown := &in.shape.Nodes[i]
	if shown.FailsWhenFresh && !n.tickedAgain && n.parent >= 0 && !in.shape.Nodes[n.parent].Guessed {
		const text = "%s can never succeed here, as its parent %s resets it after every tick"
		in.add(lintrule.AlwaysFresh, i, shown.Pos, text, shown.Type, in.shape.Nodes[n.parent].Type)
	}
}

func (in *inspection) checkRoundRobin(i int) {
	n := &in.nodes[i]
	if n.rule != (roundRobin{}) || len(n.ports) == 0 || n.may(notZero) || in.shape.Nodes[i].Guessed {
		return
	}
	last := n.children[len(n.children)-1]
	if shown := &in.shape.Nodes[last]; shown.Can.Has(canSucceed) {
		const text = "if %s succeeds, %s fails all the same, as that is its last child"
		flaw := in.add(lintrule.LastChildLost, last, shown.Pos, text, in.label(last), in.label(i))
		flaw.IsHint = in.uses[i].port("wrap_around") != nil // its author has chosen that
	}
}
