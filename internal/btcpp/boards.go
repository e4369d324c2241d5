package btcpp

import (
	"fmt"
	"math"

	"github.com/rehearse/rehearse/internal/btcpp/blackboard"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/shape"
)

// boardPlan is what a program knows of its blackboard. It is zero without one.
type boardPlan struct {
	layout    *blackboard.Layout
	variables []string       // by slot: the variable that stands for it, or ""
	slots     map[string]int // by variable
	steps     []loadStep

	watchers []int // the nodes that count the writes to an entry
	// counted is by slot: the watched entries, if the tree can remove one. A removed entry counts from 0 again,
	// so a state then needs the counts themselves. Otherwise it needs only which watchers have a write to see.
	counted []bool
}

// loadStep is one thing that the library does to the blackboard as it loads a tree. The steps
// are run for each agent, since what they do depends on the entries that the program has put before.
type loadStep struct {
	action loadAction
	node   int
	port   attribute // the attribute that asks for the step
	place  blackboard.Place
	typ    blackboard.Type
}

type loadAction uint8

const (
	declareKey   loadAction = iota // for a port that names a key
	giveLiteral                    // for a literal port of a SubTree
	shareLiteral                   // the same, in version 3 after __autoremap, so it reaches the caller's entry
	readAtLoad                     // for a loadHook
)

// apply runs a step that needs no machine. An error is a clash of types.
func (s loadStep) apply(boards *blackboard.Boards, version Version) error {
	value := blackboard.OfText(s.port.value)
	switch s.action {
	case declareKey:
		return boards.Declare(s.place, s.typ)
	case giveLiteral:
		if version == Version4 {
			value = blackboard.Literal(s.port.value)
		}
		return boards.Give(s.place, value)
	case shareLiteral:
		return boards.Put(s.place, value)
	default:
		return nil
	}
}

// loadBoards gives the machine its first entries, and then does what loading does.
func (m *machine) loadBoards(host shape.BoardHost) {
	m.boardHost = host
	m.boards = blackboard.New(m.layout)
	m.boards.OnWrite = m.mirror
	for _, first := range host.FirstEntries() {
		m.turnOf(0).check(m.boards.Give(m.placeOf(first.Variable), boardValue(first.Value)))
	}
	for _, step := range m.steps {
		_ = step.apply(m.boards, m.version) // a clash is reported at load, and the tree runs all the same
		if hook, has := m.nodes[step.node].rule.(loadHook); has && step.action == readAtLoad {
			hook.atLoad(m.turnOf(step.node))
		}
	}
	m.boards.MarkStart()
}

// placeOf returns the entry that a variable stands for. If the tree mentions none, that is the root's of its name.
func (m *machine) placeOf(variable string) blackboard.Place {
	if slot, planned := m.slots[variable]; planned {
		return m.layout.Places()[slot]
	}
	return blackboard.Place{Board: blackboard.Root, Key: variable}
}

// emptying is the last node that may have emptied an entry, and what it did.
type emptying struct {
	node int
	did  string
}

// mirror tells the host of a write to an entry.
func (m *machine) mirror(entry *blackboard.Entry) {
	variable := entry.Place().Key
	if entry.Slot() != blackboard.Unplanned {
		variable = m.variables[entry.Slot()]
	} else if _, isAnothers := m.slots[variable]; isAnothers || entry.Place().Board != blackboard.Root {
		return
	}
	value := variableValue(entry.Value())
	if entry.Value().IsEmpty() {
		by := &m.shape.Nodes[m.emptying.node]
		value = expr.Empty(fmt.Sprintf("the %s at %v %s", by.Type, by.Pos, m.emptying.did))
	}
	m.host.Store(variable, value)
}

// Put is part of shape.BoardMachine.
func (m *machine) Put(variable string, value shape.TypedValue) error {
	return m.boards.PutUntyped(m.placeOf(variable), boardValue(value))
}

// RanRule is part of shape.BoardMachine.
func (m *machine) RanRule(node int) bool { return m.ran[node] }

// PutPort is part of shape.BoardMachine.
func (m *machine) PutPort(node int, port string, value shape.TypedValue) error {
	return m.boards.PutUntyped(m.placeOfPort(node, port), boardValue(value))
}

func (m *machine) placeOfPort(node int, port string) blackboard.Place {
	written := m.shape.Nodes[node].Port(port)
	return m.nodes[node].place(m.leafKeyOf(attribute{name: port, value: written.Value}))
}

// PortText is part of shape.BoardMachine. A real always has a point or an exponent.
func (m *machine) PortText(node int, port string) string {
	entry := m.boards.Find(m.placeOfPort(node, port))
	if entry == nil || entry.Value().IsEmpty() {
		return ""
	}
	value := entry.Value()
	if value.IsText() {
		text, _ := value.Text()
		return text
	}
	if value.Tag() == blackboard.Double {
		return shape.TypedValue{Value: expr.OfNumber(value.Number()), IsReal: true}.Doc().Text
	}
	return value.String()
}

// boardValue is what the blackboard holds for a scenario's value.
func boardValue(v shape.TypedValue) blackboard.Value {
	const firstInexact = 1 << 53
	switch size := math.Abs(v.Num); {
	case v.Type == expr.String:
		return blackboard.OfText(v.Str)
	case v.Type == expr.Bool:
		return blackboard.OfBool(v.Num != 0)
	case v.IsReal || v.Num != math.Trunc(v.Num) || size >= firstInexact:
		return blackboard.OfReal(v.Num)
	case size > math.MaxInt32:
		return blackboard.OfInteger(blackboard.Long, int64(v.Num))
	}
	return blackboard.OfInteger(intType, int64(v.Num))
}

// variableValue is what a scenario sees of an entry's value.
func variableValue(v blackboard.Value) expr.Value {
	switch {
	case v.IsEmpty():
		return expr.Value{}
	case v.IsText():
		text, _ := v.Text()
		return expr.OfString(text)
	case v == blackboard.OfBool(true) || v == blackboard.OfBool(false):
		return expr.OfBool(v.Number() != 0)
	}
	return expr.OfNumber(v.Number())
}
