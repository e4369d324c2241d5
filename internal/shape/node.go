package shape

import (
	"cmp"
	"strings"
	"time"

	"github.com/rehearse/rehearse/internal/source"
)

// Kind groups the node types that follow a similar rule. It is as much as explanations and lint need to know.
type Kind uint8

// The kinds. Other is any node that belongs to none of the families.
const (
	Other Kind = iota
	Condition
	Action
	Wait
	Sequence
	Selector
	Parallel
	Invert
	Loop
	Timeout
	Cooldown
	Chance
	Finally
	ScriptedDecorator // a decorator that asks a script whether its child is due
	Choice            // it asks a script which child to tick
	RandomSelector
)

// Node is one position in a tree.
type Node struct {
	// Its place in the tree. NewTree works out the others from Parent.
	Parent   int // -1 for the root
	Children []int
	End      int // one past the index of its last descendant
	Depth    int

	// What it is, and what it is called.
	Kind      Kind
	Type      string // as its file writes it
	Name      string
	ID        string // its script name: a leaf's name or XML ID, or a finally's cleanup
	Alias     string // a second script name, or ""
	Label     string // what a trace shows
	Declared  bool   // its type is one that a scenario file's 'types' declares
	ActsAs    string // the type whose rule it follows, if it is Declared
	IsSubtree bool   // it only stands for a subtree, which is its child
	Decorates bool   // a path reaches its child by ".child", not ".children[0]"

	// Where it was written.
	Pos       source.Pos
	Unwritten Unwritten // zero if it was written in a file
	NoLint    []string  // the lint rules that are switched off for it
	// RootOf is the subtree whose root it is, in a format that has no node for a use, and UsedAt is that use.
	RootOf string
	UsedAt source.Pos

	// Its settings. Ports shows them to users, and the other fields are for analysis.
	Ports            []Port
	Defaults         []Port // the literals that its real code gets beside those, as for ports that it leaves out
	Code             []Code // the scripts that the tree's own file gives it
	Reactive         bool   // it ticks its earlier children again while a later one runs
	KeepsPlace       bool   // a sequence goes on where it was, even after a failure or a halt
	HaltFirst        bool   // it halts the running branch before it starts another
	Duration         time.Duration
	Period           time.Duration // of a node that ticks its child at a rate which is known before any tick
	HasDuration      bool          // Duration applies, and is known before any tick
	CoolsFromStart   bool          // a cooldown's time begins when its child starts, and not when that ends
	CoolsFromSuccess bool          // a failure of its child does not begin a cooldown's time
	Succeed, Fail    int           // a parallel's thresholds as written, or Unset
	P                float64       // the probability of a chance
	Weights          []float64     // of a random selector's children; nil if they are all alike

	// ImpliedKeys is the entries that a leaf may use though none of its Ports leads there: a default is a key, or a
	// literal is spelt like one. For an entry that the tree lacks, Variable may be no variable's name.
	ImpliedKeys []Port

	// What is known of its behaviour.
	Can            Outcomes // what could become of it, whatever the leaves answer
	Never          Status   // the answer that its type never gives, whatever its children do; or 0
	AfterLastPass  Status   // what a loop answers when it has no pass left, if only that causes the answer; or 0
	HasCode        bool     // Go code is bound to its calls
	Instant        bool     // its Go code promises never to answer running
	HasOwnRule     bool     // Go code decides what it does, in place of a built-in rule or as a part of one
	MayShiftTime   bool     // its Go code may tick its children at another time than the agent's
	HasTimer       bool     // it has a timer that a search can make loose: see [probe.Hooks]
	RepeatsForEver bool     // it starts its child again after every success, without limit
	Repeats        int      // how often its child must succeed before it does, if it is a loop and that is known; or 0
	Yields         bool     // it may ask for the root to be ticked again within the tick
	UsesEntries    bool     // its rule reads or writes entries or variables, and not only through its Code
	Delays         bool     // it is a decorator that waits for a time before it ticks its child
	Guessed        bool     // its rule is a guess; a leaf is an action only as nothing says otherwise
	Broken         string   // why every tick of it is a fault, or ""
	Withholds      string   // why it may leave a child unticked, as in "was not due"
	// Assumed is set if the values of some of its settings are not known. It tells apart those that need not be equal.
	Assumed string
	// BuiltIn says that it has no child and runs by a rule of the format, unless a scenario's 'leaves' names it.
	BuiltIn bool
	// FailsWhenFresh says that the real node is known to fail on its first call after a reset.
	FailsWhenFresh bool
	// Remembers says that the real condition is known to answer by what it saw at its earlier calls.
	Remembers bool
	// AnswersAtOnce says that the real action is known never to answer running.
	AnswersAtOnce bool
	// AsksOnce says that the real node is known to be a test of the past, and so no guard of what follows it.
	AsksOnce bool
}

// Unset is the value of a threshold that was left out.
const Unset = -1

// Port is a setting of a node, as shown to users.
type Port struct {
	Name, Value string
	// Variable stands for the blackboard entry that the value names. It is "" for a literal.
	Variable string
	// Given is the literal that a subtree gives that entry, or "".
	Given string
	// Entry names that entry in a way that no renaming of a subtree changes. It is "" if Variable does so.
	Entry     string
	Type      PortType
	Direction Direction
}

// PortType is what is known of how real code reads a port.
type PortType uint8

// The types.
const (
	Untyped PortType = iota // it may take the value as a text
	Parsed                  // a model says that it takes a number or a bool
	Quoted                  // the value is a JSON string that would be another value without its quotes
	Ignored                 // it is of a type of the user's own, and the rule that stands in for that has no such port
)

// Direction says whether real code writes the entry that a port names.
type Direction uint8

// The directions.
const (
	In Direction = iota // it does not, or the node's rule is known
	Out
	MaybeOut // no model says
)

// Unset is how a port is shown whose entry has no value.
func (p Port) Unset() string { return "{" + cmp.Or(p.Entry, p.Variable) + "}" }

// Code is a script in the tree's own language, such as a _skipIf.
type Code struct {
	Attribute string // where it is written
	Text      string
	IsPort    bool // Ports has it too
	Writes    bool // it may assign to an entry
	// IsCondition says that its truth is taken. Other code runs only for what it writes.
	IsCondition bool
	// LetsRunIfTrue says that, as a condition, it must be true for its node to run or succeed, and not false.
	LetsRunIfTrue bool
	Reads         []Reading // in the order of the text
}

// Reading is a blackboard key that some code reads, and the variable that stands for its entry.
type Reading struct{ Key, Variable string }

// IsLeaf reports whether the node is a condition or an action.
func (n *Node) IsLeaf() bool { return n.Kind == Condition || n.Kind == Action }

// Scripted reports whether a script can answer for the node.
func (n *Node) Scripted() bool {
	return n.IsLeaf() || n.Kind == Finally || n.Kind == ScriptedDecorator || n.Kind == Choice
}

// Picks reports whether the node picks a child by number, which a step can force and a search can choose.
func (n *Node) Picks() bool { return n.Kind == Choice || n.Kind == RandomSelector }

// MayPick reports whether a node that picks can ever pick its nth child.
func (n *Node) MayPick(nth int) bool { return n.Weights == nil || n.Weights[nth] > 0 }

// CanAnswerRunning reports whether the node's script may say running.
func (n *Node) CanAnswerRunning() bool { return n.Acts() && !n.Instant }

// Acts reports whether a call of the node does something in the world: it is an action, or calls a cleanup.
func (n *Node) Acts() bool { return n.Kind == Action || n.Kind == Finally }

// GoesOn is the answer on which a sequence or selector moves to its next child.
func (n *Node) GoesOn() Status {
	switch n.Kind {
	case Sequence:
		return Success
	case Selector:
		return Failure
	default:
		return 0
	}
}

// Thresholds returns how many of a parallel's children must succeed, and how many must fail.
func (n *Node) Thresholds() (succeed, fail int) {
	succeed = len(n.Children)
	if n.Succeed != Unset {
		succeed = min(n.Succeed, len(n.Children))
	}
	fail = 1
	if n.Fail != Unset {
		fail = n.Fail
	}
	fail = min(fail, len(n.Children))
	return succeed, fail
}

// AnswersItself reports whether a scripted node can do without a script.
func (n *Node) AnswersItself() bool { return n.HasCode || n.BuiltIn }

// Port returns the port of that name, or nil.
func (n *Node) Port(name string) *Port { return portNamed(n.Ports, name) }

// PortOrDefault is Port, and also looks among the Defaults.
func (n *Node) PortOrDefault(name string) *Port {
	return cmp.Or(n.Port(name), portNamed(n.Defaults, name))
}

func portNamed(ports []Port, name string) *Port {
	for i := range ports {
		if ports[i].Name == name {
			return &ports[i]
		}
	}
	return nil
}

// Settings shows the node's ports and code, as in "ms=2000".
func (n *Node) Settings() string {
	var parts []string
	for _, port := range n.Ports {
		parts = append(parts, port.Name+"="+source.Printable(port.Value))
	}
	for _, code := range n.Code {
		if !code.IsPort {
			parts = append(parts, code.Attribute+"="+source.Printable(code.Text))
		}
	}
	return strings.Join(parts, " ")
}
