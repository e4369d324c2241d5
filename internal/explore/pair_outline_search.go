package explore

import "context"

// outlineSearch walks ever fuller outlines, until one gives a proof or a difference that the real worlds have too.
type outlineSearch struct {
	pair   *pair
	opened openings
	walk   *pairWalk
}

// newOutlineSearch returns nil if agents that share a tree in one world do not in the other.
func (p *pair) newOutlineSearch() *outlineSearch {
	roles := max(len(p.parts[oldSide].file.Roles), len(p.parts[newSide].file.Roles))
	fewestRoles := min(len(p.parts[oldSide].file.Roles), len(p.parts[newSide].file.Roles))
	if !p.uses(Stubs) || len(p.roleMatches) != roles || roles != fewestRoles {
		return nil
	}
	s := &outlineSearch{pair: p, opened: openings{}}
	for _, m := range p.roleMatches {
		s.opened[m] = map[int]bool{}
	}
	s.begin()
	return s
}

func (s *outlineSearch) begin() {
	s.walk = s.pair.newWalk(s.pair.newStepper(s.pair.newOutline(s.opened)))
}

func (s *outlineSearch) close() { s.walk.stepper.close() }

// isSound allows for Go code, whose faults in an outline need not be those of a real run,
// and for a tick that was given up, whose end no walk has seen.
func (s *outlineSearch) isSound() bool {
	hasCode := s.pair.parts[oldSide].file.Code != nil
	doubtsSpin := s.pair.Doubts&Faults != 0 && s.walk.hasMetSpin
	return s.walk.stepper.outline.isSound && (!hasCode || !s.walk.hasMetFault) && !doubtsSpin
}

// takeTurn reports whether another turn could tell more.
func (s *outlineSearch) takeTurn(ctx context.Context, untilWork int) bool {
	p := s.pair
	for p.work < untilWork && ctx.Err() == nil {
		o := s.walk.stepper.outline
		way := s.walk.walkOn(ctx, untilWork)
		if s.isSound() && s.walk.isExhausted {
			p.result = Comparison{Same: true, ForAnyScripts: true, IsExhausted: true}
			p.result.States = int64(s.walk.states.size())
			p.provedBy = s.walk
			return false
		}
		if s.isSound() {
			p.noteDepth(s.walk.depth)
		}
		if way == nil {
			return !s.walk.isExhausted && !s.walk.isFull()
		}
		if !p.canRestore() || !s.tryForReal(ctx, o, way) {
			return false
		}
	}
	return true
}

// tryForReal has the real worlds follow an outline's difference. It reports whether it has begun a fuller outline.
func (s *outlineSearch) tryForReal(ctx context.Context, o *outline, way route) bool {
	g := newGuide(o, way)
	if s.pair.offer(g.follow(ctx)) || ctx.Err() != nil {
		return false
	}
	hasOpened := false
	for _, suspects := range g.suspects() {
		for _, stub := range suspects {
			hasOpened = s.open(o, stub) || hasOpened
		}
		if hasOpened {
			s.close()
			s.begin()
			return true
		}
	}
	return false
}

// open reports whether a node was a stub that can be opened.
func (s *outlineSearch) open(o *outline, at sideNode) bool {
	m := s.pair.matches[at.agent]
	if n := &m.side(at.side).Nodes[at.node]; !o.nodes[m][at.side][at.node].isStub || n.BuiltIn || n.IsLeaf() {
		return false
	}
	node := at.node
	if at.side == oldSide {
		node = m.Old.Partners[node]
	}
	s.opened[m][node] = true
	return true
}
