package scenario

import (
	"math"
	"path/filepath"
	"strconv"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/format"
	"github.com/rehearse/rehearse/internal/native"
	"github.com/rehearse/rehearse/internal/parallel"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// Loader says where files come from, and what Go code stands behind their trees.
type Loader struct {
	Disk source.Disk
	Code native.Builder // nil for none
	// StandIns has an action stand in for each subtree of a bare tree that cannot be found.
	StandIns bool

	robot format.Robot // see [Loader.LoadForInit]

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
	groups    map[string]*Group // by name
	roles     []*roleLoader
	built     map[treeIdentity]*builtTree // so that roles with the same tree share it

	mayLack, calledNames map[string]bool
	defaultScript        *Script
	filters              map[string]*leafFilter // by name

	// These count towards limits on the whole file.
	rangeValues   int // the values in all ranges under 'vary'
	wantedActs    int // the items of all 'actions' checks
	forcedAnswers int
	setupEntries  int // the entries in the setups that scenarios do not share with the file
}

// Load reads a scenario file. With an error, which is a source.Errors, only the
// File's Path and Sources are of use.
func (ld Loader) Load(path string) (*File, error) {
	l := ld.begin(path)
	if root := l.files.Parse(path, source.Pos{}); root != nil {
		l.readFile(root)
	}
	return l.end()
}

// LoadText is Load for a file that is not on the disk.
func (ld Loader) LoadText(path, text string) (*File, error) {
	l := ld.begin(path)
	if root := doc.Parse(source.NewFile(path, text), &l.errs); root != nil {
		l.readFile(root)
	}
	return l.end()
}

// LoadTreesOf reads only the trees of a file that needs Go code, as if that code were empty.
// The errors that the code could mend are in needsCode, not in err.
// A role has no tree if the file gives it none, or may name one that is built in Go.
func (ld Loader) LoadTreesOf(path string) (file *File, needsCode source.Errors, err error) {
	l := ld.begin(path)
	l.needsCode = &needsCode
	l.file.Doc = l.files.Parse(path, source.Pos{})
	if l.file.Doc == nil {
		file, err = l.end()
		return file, nil, err
	}
	top := l.Keys(l.file.Doc, "a scenario file", fileKeys...)
	l.readAgents(top["agents"])
	l.makeRoles(top)
	l.errs = nil // Load reports the mistakes in those keys
	for _, r := range l.roles {
		from := treeSource{agent: r.agentKeys, file: top, pos: l.file.Doc.Pos}
		if tree := from.tree(); tree != nil && (tree.Kind != doc.Scalar || filepath.Ext(tree.Text) != "") {
			r.readTree(from)
		}
	}
	l.readNoLint(top["nolint"])
	file, err = l.end()
	return file, needsCode, err
}

// WithTrees loads the file again, for trees that differ from its roles' own only in the literals of ports.
func (f *File) WithTrees(trees []*shape.Tree) (*File, error) {
	l := f.loader.begin(f.Path)
	l.file.Doc = f.Doc
	l.file.Code = f.Code
	top := l.Keys(f.Doc, "a scenario file", fileKeys...)
	l.readAgents(top["agents"])
	l.makeRoles(top)
	for i, r := range l.roles {
		r.Format = f.Roles[i].Format
		r.types = f.Roles[i].types
		r.Tree = trees[i]
	}
	l.readWithTrees(top)
	return l.end()
}

func (ld Loader) begin(path string) *loader {
	l := &loader{
		Loader: ld,
		file: &File{
			Path:     path,
			Disk:     ld.Disk,
			Dt:       DefaultDt,
			Used:     map[*expr.Var]bool{},
			Assigned: map[*expr.Var]bool{},
			loader:   ld,
		},
		vars:    map[string]*expr.Var{},
		groups:  map[string]*Group{},
		built:   map[treeIdentity]*builtTree{},
		filters: map[string]*leafFilter{},
	}
	l.Reader = doc.Reader{Errs: &l.errs}
	l.files = format.Files{Disk: ld.Disk, Errs: &l.errs, Parsed: ld.parsed}
	return l
}

func (l *loader) end() (*File, error) {
	l.file.Sources = l.files.Sources
	return l.file, l.errs.Err()
}

func (l *loader) readFile(root *doc.Value) {
	f := l.file
	f.Doc = root
	if f.Has("type") && !f.Has("tree") && !f.Has("agents") {
		l.errs.Addf(root.Pos, "this is a tree, not a scenario file; 'rehearse init' writes a scenario file for a tree")
		return
	}
	top := l.Keys(root, "a scenario file", fileKeys...)
	if root.Kind != doc.Map {
		return
	}
	f.NeedsGo = l.Flag(top["go"]) && l.Code == nil
	if f.NeedsGo {
		l.readInvariantNames(top["invariants"])
		l.readScenarios(top["scenarios"])
		return
	}

	l.readAgents(top["agents"])
	l.makeRoles(top)
	l.readTrees(top, root.Pos)
	for _, r := range l.roles {
		r.overrideBuiltIns(top)
	}
	l.readWithTrees(top)
}

// readWithTrees reads the rest of a file whose roles have their trees.
func (l *loader) readWithTrees(top keyValues) {
	f := l.file
	goValues := l.readVars(top["vars"], top["shared"])
	for _, r := range l.roles {
		r.indexScriptable()
		r.bindEntries()
	}
	for _, r := range l.roles {
		r.checkPortVars()
	}
	l.checkSize(top, f.Doc.Pos)
	if v := top["dt"]; v != nil {
		f.Dt = l.positiveDuration(v)
	}
	if v := top["seed"]; v != nil {
		f.Seed = l.seed(v)
	}
	if f.AgentNodes() > MaxAgentNodes && len(l.roles) > 1 {
		return // the setups alone would be too large
	}

	l.readMayLack(top["may_lack"])
	l.readRoleScripts(top["leaves"])
	if v := top["default_leaf"]; v != nil {
		l.defaultScript = l.script(v, false)
	}
	f.Setup = l.fileSetup(append(goValues, l.agentValues()...))

	l.readNoLint(top["nolint"])
	l.readWorld(top["world"])
	l.readInvariants(top["invariants"])
	l.readExplore(top["explore"])
	l.readScenarios(top["scenarios"])
	if len(f.Scenarios) == 0 {
		l.errs.Add(f.Doc.Pos, f.CanExplore())
	}
}

func (l *loader) checkSize(top keyValues, pos source.Pos) {
	f := l.file
	if agents := top["agents"]; agents != nil {
		pos = agents.Pos
	}
	check := func(perAgent int, what string) {
		if perAgent > MaxAgentNodes/len(f.Agents) {
			const text = "%d agents times %d %s is over the limit of %d"
			l.errs.Addf(pos, text, len(f.Agents), perAgent, what, MaxAgentNodes)
		}
	}
	nodes := f.AgentNodes()
	if len(f.Roles) == 1 {
		check(nodes/len(f.Agents), "nodes")
	} else if nodes > MaxAgentNodes {
		l.errs.Addf(pos, "the agents have %d nodes together, which is over the limit of %d", nodes, MaxAgentNodes)
	}
	check(f.Own, "variables")
	check(len(top["invariants"].List()), "invariants")
	check(len(top["world"].List()), "effects of the world")
}

func (l *loader) seed(v *doc.Value) uint64 {
	seed, err := strconv.ParseUint(v.Ungrouped(), 10, 64)
	if err != nil {
		l.errs.Addf(v.Pos, "a seed is a whole number from 0 to %d, got %s", uint64(math.MaxUint64), v.Describe())
	}
	return seed
}
