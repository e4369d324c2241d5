package scenario

import (
	"strconv"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/native"
	"github.com/rehearse/rehearse/internal/source"
)

// Loader says where files come from, and what Go code stands behind their trees.
type Loader struct {
	Disk source.Disk
	Code native.Builder // nil for none
	// StandIns has an action stand in for each subtree of a bare tree that cannot be found.
	StandIns bool
}

// loader is the state of one load. It goes on after an error, to report them all.
type loader struct {
	Loader
	file   *File
	errs   source.Errors
	vars   map[string]*expr.Var
	agents map[string]int // those that are listed by name

	leaves       map[string]*Script // the file's
	defaultLeaf  *Script
	scriptable   map[string][]int // by a name that a script may have: the nodes it could answer for
	forceTargets map[string][]int

	ranged, rescripted int // so far: values in ranges, and leaves in scenarios' own setups
}

var fileKeys = []string{
	"tree", "trees", "vars", "shared", "agents", "leaves", "default_leaf", "dt", "seed",
	"invariants", "explore", "btcpp", "scenarios", "go", "$schema",
}

// Load reads a scenario file. With an error, which is a source.Errors, only the
// File's Path and Sources are of use.
func (ld Loader) Load(path string) (*File, error) {
	l := ld.begin(path)
	if root := l.parse(path, source.Pos{}); root != nil {
		l.read(root)
	}
	return l.file, l.errs.Err()
}

// LoadText is Load for a file that is not on the disk.
func (ld Loader) LoadText(path, text string) (*File, error) {
	l := ld.begin(path)
	if root := doc.Parse(source.NewFile(path, text), &l.errs); root != nil {
		l.read(root)
	}
	return l.file, l.errs.Err()
}

func (ld Loader) begin(path string) *loader {
	return &loader{
		Loader: ld,
		file:   &File{Path: path, Disk: ld.Disk, Dt: DefaultDt, Used: map[*expr.Var]bool{}},
		vars:   map[string]*expr.Var{},
		agents: map[string]int{},

		forceTargets: map[string][]int{},
	}
}

// open reads a file. From is where another file names it.
func (l *loader) open(path string, from source.Pos) *source.File {
	l.file.Sources = append(l.file.Sources, path)
	text, err := l.Disk.Read(path)
	l.errs.Add(from, err)
	return text
}

func (l *loader) parse(path string, from source.Pos) *doc.Value {
	if text := l.open(path, from); text != nil {
		return doc.Parse(text, &l.errs)
	}
	return nil
}

func (l *loader) read(root *doc.Value) {
	f := l.file
	f.Doc = root
	if root.Lookup("type").Key != nil && root.Lookup("tree").Key == nil {
		l.errs.Addf(root.Pos, "this is a tree, not a scenario file; 'rehearse init' writes a scenario file for a tree")
		return
	}
	top := l.fields(root, "a scenario file", fileKeys...)
	if root.Kind != doc.Map {
		return
	}
	if f.NeedsGo = l.flag(top["go"]) && l.Code == nil; f.NeedsGo {
		l.invariantNames(top["invariants"])
		l.scenarios(top["scenarios"])
		return
	}
	l.readTree(top, root.Pos)
	l.readAgents(top["agents"])
	l.readVars(top["vars"], top["shared"])
	l.checkReads()
	l.checkSize(top, root.Pos)
	if v := top["dt"]; v != nil {
		f.Dt = l.step(v)
	}
	if v := top["seed"]; v != nil {
		f.Seed = l.seed(v)
	}
	l.leaves = l.scripts(top["leaves"])
	if v := top["default_leaf"]; v != nil {
		l.defaultLeaf = l.script(v)
	}
	f.Setup = l.setup(f.Setup.Values, nil)
	l.invariants(top["invariants"])
	l.explore(top["explore"])
	l.scenarios(top["scenarios"])
	if len(f.Scenarios) == 0 {
		l.errs.Add(root.Pos, f.CanExplore())
	}
}

func (l *loader) readAgents(v *doc.Value) {
	if v == nil || v.LooksNumeric() {
		count := 1
		if v != nil {
			count = l.whole(v, 1, MaxAgents)
		}
		l.file.Agents = make([]string, count)
		for i := range count {
			l.file.Agents[i] = strconv.Itoa(i)
		}
		return
	}
	l.warnIfGrouped(v)
	add := func(name string) {
		l.agents[name] = len(l.file.Agents)
		l.file.Agents = append(l.file.Agents, name)
	}
	for _, item := range v.Each() {
		name := l.name(item, "an agent's name")
		if _, taken := l.agents[name]; taken {
			l.errs.Addf(item.Pos, "there are two agents named %s", item.Describe())
		}
		add(name)
	}
	if len(l.file.Agents) == 0 {
		l.errs.Addf(v.Pos, "there must be at least one agent")
		add("0")
	}
}

func (l *loader) checkSize(top map[string]*doc.Value, pos source.Pos) {
	f := l.file
	if agents := top["agents"]; agents != nil {
		pos = agents.Pos
	}
	check := func(each int, what string) {
		if each > MaxAgentNodes/len(f.Agents) {
			l.errs.Addf(pos, "%d agents times %d %s is over the limit of %d", len(f.Agents), each, what, MaxAgentNodes)
		}
	}
	if f.Tree != nil {
		check(len(f.Tree.Nodes), "nodes")
	}
	check(f.Own, "variables")
	check(len(list(top["invariants"])), "invariants")
}

// agent returns the index of the agent that a value names.
func (l *loader) agent(name string, pos source.Pos) int {
	if i, err := strconv.Atoi(name); err == nil && i >= 0 && i < len(l.file.Agents) && l.file.Agents[i] == name {
		return i
	}
	index, known := l.agents[name]
	if !known {
		l.errs.Unknownf(pos, name, func() []string { return l.file.Agents }, "no agent '%s'", source.Brief(name))
	}
	return index
}

func (l *loader) agentOrEvery(v *doc.Value) int {
	if v == nil {
		return Every
	}
	return l.agent(l.name(v, "an agent's name"), v.Pos)
}
