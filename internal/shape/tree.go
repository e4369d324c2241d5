// Package shape describes a tree in terms that do not depend on what runs it,
// and declares the small interface through which the simulation drives one.
package shape

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/source"
)

// Kind is the family of a node's rule: as much as explanations and lint need to know.
type Kind uint8

// The kinds. Other is any node without a family.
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
)

// Node is one position in a tree.
type Node struct {
	Parent   int // -1 for the root
	Children []int
	End      int // its descendants are the nodes before End
	Depth    int

	Kind      Kind
	Type      string // as its file writes it
	Name      string
	ID        string // what its script goes by: a leaf's name or XML ID, or a finally's cleanup
	Alias     string // another name that its script may go by, or ""
	Label     string // what a trace shows
	Decorates bool   // paths reach its child by ".child"
	Pos       source.Pos
	NoLint    []string
	Ports     []Port

	Reactive      bool
	HaltFirst     bool
	Duration      time.Duration
	HasDuration   bool    // Duration is known before any tick, and applies
	AfterLastPass Status  // what a loop answers when it has no pass left, if that answer can mean nothing else; or 0
	Succeed, Fail int     // a parallel's thresholds as written, or Unset
	P             float64 // of a chance
	HasCode       bool    // Go code stands behind its calls
	Delays        bool    // it is a decorator that holds its child back for a time
	Guessed       bool    // it is an action only because nothing says that it is a condition
	Broken        string  // why every tick of it throws, if it does
	Withholds     string  // why it may leave a child unticked, as in "was not due"
	Never         Status  // the answer that its type never gives, whatever its children do; or 0
	Can           Outcomes
	Unwritten     Unwritten // zero if a file has it
}

// Unset is a threshold that was left out.
const Unset = -1

// Port is a setting of a node, as shown to users.
type Port struct{ Name, Value string }

// IsLeaf reports whether the node is a condition or an action.
func (n *Node) IsLeaf() bool { return n.Kind == Condition || n.Kind == Action }

// Scripted reports whether a script can answer for the node.
func (n *Node) Scripted() bool { return n.IsLeaf() || n.Kind == Finally || n.Kind == ScriptedDecorator }

// CanAnswerRunning reports whether the node's script may say running.
func (n *Node) CanAnswerRunning() bool { return n.Kind == Action || n.Kind == Finally }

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
	return succeed, min(fail, len(n.Children))
}

// Settings shows the node's ports, as in "ms=2000".
func (n *Node) Settings() string {
	parts := make([]string, len(n.Ports))
	for i, port := range n.Ports {
		parts[i] = port.Name + "=" + source.Printable(port.Value)
	}
	return strings.Join(parts, " ")
}

// Tree is a tree's nodes, depth first, and the program that runs it.
type Tree struct {
	Nodes   []Node
	Program Program
	Traits
	// NamesOnly says that it has errors: its nodes are only listed, so it has no paths and no program.
	NamesOnly bool

	Reads []Read
	// UnusedLeaves is the names of leaves that only unused subtrees have.
	UnusedLeaves []string
	Unused       []Subtree

	byName map[string][]int
	byType map[string][]int // the engine's nodes that have no name
}

// Traits is how one format's rules differ from another's, as far as other packages need to know.
type Traits struct {
	// Skips says that a node can answer skipped.
	Skips bool
	// ShowsPorts says that ports tell nodes apart, so a failure shows them.
	ShowsPorts bool
	// ParallelsCanHang says that a parallel finishes only by meeting a threshold,
	// and that one above the number of its children means all.
	ParallelsCanHang bool
	// TicksInReset says that a reset can tick nodes, as it does the handler of a TryCatch.
	TicksInReset bool
	// ResetKeepsMemory says that an agent which has been reset may differ from a new one.
	ResetKeepsMemory bool
}

// PortVars lists the variables that the tree's ports read.
func (t *Tree) PortVars() []string {
	names := make([]string, len(t.Reads))
	for i, read := range t.Reads {
		names[i] = read.Variable
	}
	return names
}

// Read is a port that takes its value from a variable.
type Read struct {
	Variable string
	Pos      source.Pos
	What     string     // the port, for a message
	Example  expr.Value // a value that would do
	Optional bool       // the variable may be missing
	Writes   bool
}

// Subtree is a named tree.
type Subtree struct {
	Name   string
	Pos    source.Pos
	NoLint []string
}

// NewTree completes nodes that have their Parent set, and are in depth-first order.
func NewTree(nodes []Node) *Tree {
	t := &Tree{Nodes: nodes, byName: map[string][]int{}, byType: map[string][]int{}}
	for i := range nodes {
		n := &nodes[i]
		if n.Parent >= 0 {
			n.Depth = nodes[n.Parent].Depth + 1
			nodes[n.Parent].Children = append(nodes[n.Parent].Children, i)
		}
		t.byName[n.Label] = append(t.byName[n.Label], i)
		if n.Name == "" && n.ID == "" {
			t.byType[source.Fold(n.Type)] = append(t.byType[source.Fold(n.Type)], i)
		}
		if n.ID != "" && n.ID != n.Label && n.Kind != Finally {
			t.byName[n.ID] = append(t.byName[n.ID], i)
		}
	}
	for i, n := range slices.Backward(nodes) {
		if nodes[i].End = i + 1; len(n.Children) > 0 {
			nodes[i].End = nodes[n.Children[len(n.Children)-1]].End
		}
	}
	return t
}

// SetProgram gives the tree its program, and each node its Can.
func (t *Tree) SetProgram(program Program) {
	t.Program = program
	for i, can := range program.Outcomes(func(int) Outcomes { return AnyAnswer }) {
		t.Nodes[i].Can = can
	}
}

// PointsInto reports whether any of the tree's positions is in a file.
func (t *Tree) PointsInto(file *source.File) bool {
	return slices.ContainsFunc(t.Nodes, func(n Node) bool { return n.Pos.File == file }) ||
		slices.ContainsFunc(t.Reads, func(r Read) bool { return r.Pos.File == file }) ||
		slices.ContainsFunc(t.Unused, func(s Subtree) bool { return s.Pos.File == file })
}

// Path returns a node's path, such as "$.children[1].child".
func (t *Tree) Path(i int) string { return string(t.appendPath(nil, i)) }

func (t *Tree) appendPath(out []byte, i int) []byte {
	parent := t.Nodes[i].Parent
	switch {
	case parent < 0:
		return append(out, '$')
	case t.Nodes[parent].Decorates:
		return append(t.appendPath(out, parent), ".child"...)
	}
	out = append(t.appendPath(out, parent), ".children["...)
	return append(strconv.AppendInt(out, int64(t.Nth(i)), 10), ']')
}

// Title names a node in a sentence: by its label if no other node has that, and with its path otherwise.
func (t *Tree) Title(i int) string {
	label := t.Nodes[i].Label
	if len(t.byName[label]) == 1 {
		return source.Printable(label)
	}
	return source.Printable(label) + " (" + t.Path(i) + ")"
}

// Text writes a trace: one node a line, indented two spaces a level.
func (t *Tree) Text(statuses []Status) string {
	lines := make([]string, len(t.Nodes))
	for i := range t.Nodes {
		lines[i] = strings.Repeat("  ", t.Nodes[i].Depth) + t.Nodes[i].Label + " " + statuses[i].String()
	}
	return strings.Join(lines, "\n")
}

var lineEndSpace = regexp.MustCompile(`(?m)[\t\r\p{Zs}]+$`)

// TrimTrace drops the space that a typed trace may have at the ends of its lines.
func TrimTrace(text string) string {
	return strings.TrimRight(lineEndSpace.ReplaceAllString(text, ""), "\n")
}
