package scenario

import (
	"math"
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// Limits on a scenario file.
const (
	// MaxAgentNodes limits agents times nodes, agents times variables and agents times invariants.
	// It also limits the scenarios that have their own scripts, times the tree's size.
	MaxAgentNodes = 10_000_000
	MaxAgents     = 1_000_000
	MaxRoles      = 1_000
	MaxAgentTicks = 1_000_000_000     // in one scenario
	MaxVaryValues = 1_000_000         // of one variable
	MaxVaryTotal  = 2 * MaxVaryValues // of all ranges together
)

// DefaultDt is the clock's step when a file gives none.
const DefaultDt = 100 * time.Millisecond

// File is a scenario file. It does not change once loaded.
type File struct {
	Path     string
	Disk     source.Disk
	Doc      *doc.Value    // nil for a bare tree
	Sources  []string      // every file that was read, or looked for
	Warnings source.Errors // with those that are silenced
	NoLint   map[Silence]bool

	// NeedsGo is set when the file asks for Go code and none was bound.
	// Only its invariants' names, and its scenarios' names, tags and goldens, are then loaded.
	NeedsGo bool

	// IsSearched is set in a search's copy of the file. Only there is 'possibly' evaluated.
	IsSearched bool

	Agents []string // their names, in the order in which they tick
	Groups []*Group
	Roles  []*Role
	// Code is the user's Go code, if any tree runs it. It may have state that a state key leaves out.
	Code shape.Binding

	Vars   []*expr.Var
	Own    int // how many variables each agent has a copy of
	Shared int // how many variables all agents share
	Fields []Field
	World  []*expr.Effect // they run before every tick
	// ReadsOthers says that some expression or effect names an agent, or ranges over them.
	ReadsOthers bool
	Dt          time.Duration
	Seed        uint64
	Setup       *Setup

	Scripts    []*Script // all of them, wherever they are written
	Invariants []*Invariant
	Explore    Explore
	Scenarios  []*Scenario
	Used       map[*expr.Var]bool // the variables that something reads
	Assigned   map[*expr.Var]bool // those that a scenario, a search or an effect gives a value

	loader Loader
}

// Has reports whether the file has a key at its top.
func (f *File) Has(key string) bool { return f.Doc != nil && f.Doc.Lookup(key).Key != nil }

// FirstValues returns an agent's view of the variables, each with the value that it is declared with.
func (f *File) FirstValues() expr.Env {
	env := expr.Env{Own: make([]expr.Value, f.Own), Shared: make([]expr.Value, f.Shared)}
	for _, v := range f.Vars {
		*env.Slot(v) = v.First
	}
	return env
}

// MostAtOnce is how many of the file's worlds may be in memory at once.
// Together they are no larger than the largest single world that the limits allow.
func (f *File) MostAtOnce() int {
	const agentInNodes = 16 // what an agent costs apart from its nodes
	if f.NeedsGo {
		return math.MaxInt
	}
	return max(1, MaxAgentNodes/(f.AgentNodes()+len(f.Agents)*(agentInNodes+f.Own)))
}

// AgentNodes is the nodes of all agents together.
func (f *File) AgentNodes() (nodes int) {
	for _, g := range f.Groups {
		if g.Role.Tree != nil {
			nodes += g.Count() * len(g.Role.Tree.Nodes)
		}
	}
	return nodes
}

// IsField reports whether a variable lives in the user's Go context.
func (f *File) IsField(v *expr.Var) bool {
	return slices.ContainsFunc(f.Fields, func(field Field) bool { return field.Var == v })
}

// Field ties a variable to a field of the user's context.
type Field struct {
	Var   *expr.Var
	Index int
}

// Assignment gives a variable a value.
type Assignment struct {
	Var    *expr.Var
	Agents Agents
	Value  expr.Value
	Pos    source.Pos
}

// Script is how a leaf answers. It has one of four forms:
// a list of Answers, a Timed attempt, While, or SucceedWhen and FailWhen. A choice's has Picks or PickExpr instead.
type Script struct {
	Pos  source.Pos
	Text string // as it is written, on one line

	Answers []shape.Status // one for each call or, if Timed, for each finished attempt
	Cycle   bool
	Timed   bool
	Takes   time.Duration
	// TakesExpr, if set, gives Takes in milliseconds each time that the leaf starts.
	TakesExpr *expr.Expr

	While *expr.Expr // success while it is true, and failure otherwise

	SucceedWhen, FailWhen *expr.Expr // running until one is true

	Picks     []int      // a child's number for each call
	PickExpr  *expr.Expr // gives a child's number
	forChoice bool

	// WhenFresh, unless 0, is the answer of a leaf that has been reset since its last call, or has had none.
	WhenFresh shape.Status

	Effects [hookCount][]*expr.Effect

	// IsSimple says that a call has no effect, and that the script has no list, TakesExpr or WhenFresh.
	IsSimple bool
	// ReadsOthers says that one of its expressions or effects names an agent, or ranges over them.
	ReadsOthers bool

	// These are for a script that mentions ports: see [Script.For].
	written   *doc.Value
	portNames map[string]bool
	hasErrors bool
	byNode    map[*shape.Node]*Script
	byPorts   map[string]*Script
	versions  []*Script
}

// Hook is a moment at which effects run.
type Hook int

// The hooks, in the order of hookKeys.
const (
	OnStart Hook = iota
	OnTick
	OnSuccess
	OnFailure
	OnHalt
	hookCount
)

// Key is the hook's key in a script.
func (h Hook) Key() string { return hookKeys[h] }

// Scenario is a named list of steps.
type Scenario struct {
	File   *File
	Name   string
	Pos    source.Pos
	Tags   []string
	Golden string // the golden's path, or ""
	Brief  bool   // the golden has only what the world would see
	Setup  *Setup
	Steps  []*Step
	Ticks  int64 // the most it can take
}

// Step makes its changes, ticks or resets, and then checks.
type Step struct {
	Pos    source.Pos
	Set    []Assignment
	Do     []Call
	Leaves []Rescript
	Force  []Force

	Ticks  int64          // with Until, the most
	At     *time.Duration // for one tick
	AtPos  source.Pos
	Until  *expr.Expr
	Within time.Duration
	Reset  []Agents // the step does not tick
	// OnlyHalts says that the agents under Reset keep their cooldowns.
	OnlyHalts bool

	Checks      []Check
	EmptyChecks []source.Pos // where 'expect' or 'that' has nothing in it
}

// Rescript replaces a script.
type Rescript struct {
	Role   int
	Index  int // a script index
	Script *Script
}

// Force is answers that some nodes give, in call order, in place of their own.
type Force struct {
	Agents  Agents // of them, it applies to those that have the role
	Role    int
	Nodes   []int
	Answers []shape.Status
	Picks   []int // in place of Answers, for nodes that pick a child
	// Then is what the leaf does to its own agent as it gives the last of the Answers.
	Then Interruption
}

// Interruption is how a leaf ends the tick that it is called in. Zero is not at all.
type Interruption uint8

// The interruptions.
const (
	ResetsAgent Interruption = iota + 1
	HaltsAgent
)

// Word is as files write it.
func (i Interruption) Word() string { return [...]string{"", "reset", "halt"}[i] }

// Invariant is something that must hold after every tick, or that some run must make true.
// One of Always, Never, While and Possibly is set.
type Invariant struct {
	Name              string
	Pos               source.Pos
	Doc               *doc.Value
	Always, Never     *expr.Expr
	While, Eventually *expr.Expr
	Within            time.Duration
	Possibly          *expr.Expr
	// FromEveryState says that Possibly was written as 'always_possibly'.
	FromEveryState bool
}

// Exprs lists the invariant's expressions.
func (inv *Invariant) Exprs() []*expr.Expr {
	return present(inv.Always, inv.Never, inv.While, inv.Eventually, inv.Possibly)
}

// ReadsSelf reports whether the invariant can hold for one agent and not for another.
func (inv *Invariant) ReadsSelf() bool {
	return slices.ContainsFunc(inv.Exprs(), func(e *expr.Expr) bool { return e.ReadsSelf != "" })
}

// present leaves out the nil expressions.
func present(all ...*expr.Expr) []*expr.Expr {
	var set []*expr.Expr
	for _, e := range all {
		if e != nil {
			set = append(set, e)
		}
	}
	return set
}

// Explore is the inputs that a search may choose.
type Explore struct {
	Vary []Vary
	Do   []Call // each may be called before a tick
	// Free is, by role and then by node, the answers that a search may give. It is 0 for a node that is not free.
	Free [][]shape.Outcomes
	// FreeNames is the names of the leaves that may give any answer, in the order of the tree,
	// and then any port filters.
	FreeNames []string
	Limited   []Limited
	Dts       []time.Duration
	Reset     bool
}

// Limited is a free leaf that may give only some answers.
type Limited struct {
	Name    string
	Answers shape.Outcomes
}

// Vary is the values that a variable may be given.
type Vary struct {
	Var    *expr.Var
	Agents Agents
	Values []expr.Value
	Text   string // as declared
}
