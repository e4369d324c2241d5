package scenario

import (
	"slices"
	"strconv"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/format"
	"github.com/rehearse/rehearse/internal/native"
	"github.com/rehearse/rehearse/internal/parallel"
	"github.com/rehearse/rehearse/internal/source"
)

// Loader says where files come from, and what Go code stands behind their trees.
type Loader struct {
	Disk source.Disk
	Code native.Builder // nil for none
	// StandIns has an action stand in for each subtree of a bare tree that cannot be found.
	StandIns bool

	// These are nil unless the loader is [Loader.Sharing].
	parsed *format.Parsed
	trees  *parallel.Memo[treeIdentity, *builtTree]
}

// loader is the state of one load. It goes on after an error, to report them all.
type loader struct {
	Loader
	doc.Reader
	files     format.Files
	needsCode *source.Errors // see format.Request
	file      *File
	errs      source.Errors
	vars      map[string]*expr.Var
	agents    map[string]int // those that are listed by name

	leaves       map[string]*Script // the file's
	defaultLeaf  *Script
	scriptable   map[string][]int // by a name that a script may have: the nodes it could answer for
	forceTargets map[string][]int

	ranged, rescripted int // so far: values in ranges, and leaves in scenarios' own setups
}

var fileKeys = slices.Concat(
	[]string{"tree"},
	optionsKeys(),
	[]string{"vars", "shared", "agents", "leaves", "default_leaf", "dt", "seed"},
	[]string{"invariants", "explore", "scenarios", "go", "$schema"},
)

// Load reads a scenario file. With an error, which is a source.Errors, only the
// File's Path and Sources are of use.
func (ld Loader) Load(path string) (*File, error) {
	l := ld.begin(path)
	if root := l.files.Parse(path, source.Pos{}); root != nil {
		l.read(root)
	}
	return l.end()
}

// LoadText is Load for a file that is not on the disk.
func (ld Loader) LoadText(path, text string) (*File, error) {
	l := ld.begin(path)
	if root := doc.Parse(source.NewFile(path, text), &l.errs); root != nil {
		l.read(root)
	}
	return l.end()
}

// LoadTreeOf reads only the tree of a file that needs Go code, as if that code were empty.
// It returns apart the errors that the code could mend. The tree is nil if the file gives none.
func (ld Loader) LoadTreeOf(path string) (file *File, needsCode source.Errors, err error) {
	l := ld.begin(path)
	l.needsCode = &needsCode
	l.file.Doc = l.files.Parse(path, source.Pos{})
	if l.file.Has("tree") {
		unreported := doc.Reader{Errs: new(source.Errors)} // Load reports the mistakes in these keys
		l.readTree(unreported.Keys(l.file.Doc, "a scenario file", fileKeys...), l.file.Doc.Pos)
	}
	file, err = l.end()
	return file, needsCode, err
}

func (ld Loader) begin(path string) *loader {
	l := &loader{
		Loader: ld,
		file:   &File{Path: path, Disk: ld.Disk, Dt: DefaultDt, Used: map[*expr.Var]bool{}},
		vars:   map[string]*expr.Var{},
		agents: map[string]int{},

		forceTargets: map[string][]int{},
	}
	l.Reader = doc.Reader{Errs: &l.errs}
	l.files = format.Files{Disk: ld.Disk, Errs: &l.errs, Parsed: ld.parsed}
	return l
}

func (l *loader) end() (*File, error) {
	l.file.Sources = l.files.Sources
	return l.file, l.errs.Err()
}

func (l *loader) read(root *doc.Value) {
	f := l.file
	f.Doc = root
	if root.Lookup("type").Key != nil && root.Lookup("tree").Key == nil {
		l.errs.Addf(root.Pos, "this is a tree, not a scenario file; 'rehearse init' writes a scenario file for a tree")
		return
	}
	top := l.Keys(root, "a scenario file", fileKeys...)
	if root.Kind != doc.Map {
		return
	}
	if f.NeedsGo = l.Flag(top["go"]) && l.Code == nil; f.NeedsGo {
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
			count = l.Whole(v, 1, MaxAgents)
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
		name := l.Name(item, "an agent's name")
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
	check(len(top["invariants"].List()), "invariants")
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
	return l.agent(l.Name(v, "an agent's name"), v.Pos)
}
