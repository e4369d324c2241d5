package btcpp

import (
	"cmp"
	"slices"

	"github.com/rehearse/rehearse/internal/btcpp/blackboard"
	"github.com/rehearse/rehearse/internal/btcpp/script"
	"github.com/rehearse/rehearse/internal/source"
)

// access is what a node does with an entry.
type access uint8

const (
	reads   access = 1 << iota
	changes        // it writes the entry, which must exist
	creates        // it writes the entry, whether or not that exists
	unknown        // it is a port without a model, so the node may do any of those
)

// mention is one place at which a node names a key.
type mention struct {
	node   int
	pos    source.Pos
	key    string // on the node's own board
	access access
	script *script.Use // nil for a port
}

// entryMentions is all the mentions that lead to one entry.
type entryMentions struct {
	place    blackboard.Place
	variable string
	access   access // of them all
	isGiven  bool   // a SubTree gives it a literal
	all      []mention
}

func (e *entryMentions) has(some access) bool { return e != nil && e.access&some != 0 }

// first returns the first mention with some access.
func (e *entryMentions) first(some access) mention {
	return e.all[slices.IndexFunc(e.all, func(m mention) bool { return m.access&some != 0 })]
}

// keySurvey is the mentions of a whole tree.
type keySurvey struct {
	layout  *blackboard.Layout
	entries []*entryMentions // by slot
	// literals is the literals in the ports of the user's own nodes, whose code may take one for a key.
	literals map[string]bool
}

// at returns the entry that a key leads to, or nil if the tree does not mention it.
func (s *keySurvey) at(place blackboard.Place) *entryMentions {
	if slot, ok := s.layout.FirstSlot(place); ok {
		return s.entries[slot]
	}
	return nil
}

func (in *inspection) surveyKeys() *keySurvey {
	s := &keySurvey{layout: in.layout, literals: map[string]bool{}}
	for slot, place := range in.layout.Places() {
		s.entries = append(s.entries, &entryMentions{place: place, variable: in.variables[slot]})
	}
	for i := range in.nodes {
		for _, m := range slices.Concat(in.portMentions(i, s), in.scriptMentions(i)) {
			if e := s.at(in.nodes[i].place(m.key)); e != nil {
				e.access |= m.access
				e.all = append(e.all, m)
			}
		}
	}
	for _, step := range in.steps {
		if e := s.at(step.place); e != nil && (step.action == giveLiteral || step.action == shareLiteral) {
			e.access |= creates
			e.isGiven = true
		}
	}
	return s
}

// ruleAccess is what a rule does with the entry that a port names, by the port's content.
var ruleAccess = map[content]access{
	input: reads, statements: reads, condition: reads,
	output: creates, inputAndOutput: reads | changes, writtenKey: creates,
	removedKey: unknown, watchedKey: unknown,
}

func (in *inspection) portMentions(i int, s *keySurvey) (mentions []mention) {
	n := &in.nodes[i]
	if n.nodeType == subTreeType {
		return nil
	}
	for _, a := range in.uses[i].ports {
		m := mention{node: i, pos: a.pos, key: in.leafKeyOf(a)}
		if at := slices.Index(n.portNames(), a.name); at >= 0 {
			m.access = ruleAccess[n.ports[at].content]
			if n.ports[at].content == writtenKey || n.ports[at].content == watchedKey {
				m.key = cmp.Or(m.key, a.value)
			}
		} else {
			m.access = in.modelOf(i).accessOf(a.name)
			s.literals[a.value] = true
		}
		if m.key != "" {
			mentions = append(mentions, m)
		}
	}
	return mentions
}

func (m *model) accessOf(name string) access {
	switch port := m.port(name); {
	case port == nil:
		return unknown
	case port.tag == inputPort:
		return reads
	case port.tag == outputPort:
		return creates
	default:
		return unknown
	}
}

// scripts lists those of a node's ports and hooks that are written in the tree.
func (n *node) scripts() []*code {
	var all []*code
	for _, p := range n.ports {
		all = append(all, p.code)
	}
	if n.attached != nil {
		all = append(all, n.attached[:]...)
	}
	return slices.DeleteFunc(all, func(c *code) bool { return c == nil || c.script == nil })
}

func (in *inspection) scriptMentions(i int) (mentions []mention) {
	for _, c := range in.nodes[i].scripts() {
		for _, use := range c.uses {
			m := mention{node: i, pos: c.attribute.at(use.Offset), key: use.Key, script: use}
			if use.Reads {
				m.access |= reads
			}
			if use.Creates {
				m.access |= creates
			} else if use.Writes {
				m.access |= changes
			}
			mentions = append(mentions, m)
		}
	}
	return mentions
}
