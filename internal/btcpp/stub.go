package btcpp

import (
	"slices"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/probe"
	"github.com/rehearse/rehearse/internal/shape"
)

var stubType = newLeaf(stub{})

// stub stands for a whole branch. The host answers for it, and a search says what else it does.
type stub struct{}

func (stub) tick(t turn) shape.Status {
	status := t.host.Call(engine.CallLeaf, t.index)
	if t.hooks.Decides(t.index, probe.Wakes) {
		t.wake = true
	}
	switch {
	case status != skipped:
	case t.hooks.Decides(t.index, probe.StaysRunning):
		t.mem.stored = running
	case t.hooks.Decides(t.index, probe.BecomesIdle):
		t.mem.stored = idle
	}
	return status
}

func (stub) outcomes(site) shape.Outcomes { return shape.AnyAnswer }
func (stub) traits(*node) traits          { return traits{} }

// Stub is part of shape.Program. A stub keeps the scripts that are attached to it.
func (p *program) Stub(nodes, dropped []int) shape.Program {
	stubbed := p.edit(func(n *node) {
		n.nodeType = stubType
		n.children = nil
		n.ports = nil
		n.isOverridden = false
	})(nodes).(*program)
	for _, i := range dropped {
		parent := &stubbed.nodes[p.nodes[i].parent]
		parent.children = slices.DeleteFunc(slices.Clone(parent.children), func(child int) bool { return child == i })
	}
	isStub := func(i int) bool { return stubbed.nodes[i].nodeType == stubType }
	stubbed.timed = slices.DeleteFunc(slices.Clone(p.timed), isStub)
	stubbed.latched = slices.DeleteFunc(slices.Clone(p.latched), isStub)
	stubbed.watchers = slices.DeleteFunc(slices.Clone(p.watchers), isStub)
	return stubbed
}

// usesEntries reports whether a node's rule itself reads or writes entries or variables, apart from running scripts.
func (n *node) usesEntries() bool {
	return slices.ContainsFunc(n.ports, func(p port) bool {
		namesKey := p.content == writtenKey || p.content == removedKey || p.content == watchedKey
		return namesKey || !p.isLiteral()
	})
}

// yields reports whether a node's rule can raise the wake-up flag.
func (n *node) yields() bool {
	switch r := n.rule.(type) {
	case sequence:
		return r.yields
	case repeat:
		return r.yields
	}
	return false
}
