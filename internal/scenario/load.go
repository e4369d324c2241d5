package scenario

import (
	"math"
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
	agents    map[string]int // those that are listed by name

	fileScripts   scriptsByName
	defaultScript *Script
	scriptable    map[string][]int        // by a name that a script may have: the nodes it could answer for
	filters       map[string]*leafFilter  // by name
	ties          map[[2]*leafFilter]bool // those that have been reported
	forceTargets  map[string][]int        // what [ForceTargets] has returned, by name

	// These count towards limits on the whole file.
	rangeValues  int // the values in all ranges under 'vary'
	setupEntries int // the entries in the setups that scenarios do not share with the file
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

// LoadTreeOf reads only the tree of a file that needs Go code, as if that code were empty.
// The errors that the code could mend are in needsCode, not in err.
// The tree is nil if the file gives none.
func (ld Loader) LoadTreeOf(path string) (file *File, needsCode source.Errors, err error) {
	l := ld.begin(path)
	l.needsCode = &needsCode
	l.file.Doc = l.files.Parse(path, source.Pos{})
	if l.file.Has("tree") {
		unreported := doc.Reader{Errs: new(source.Errors)} // Load reports the mistakes in these keys
		top := unreported.Keys(l.file.Doc, "a scenario file", fileKeys...)
		l.readTree(top, l.file.Doc.Pos)
	}
	file, err = l.end()
	return file, needsCode, err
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
		vars:   map[string]*expr.Var{},
		agents: map[string]int{},

		filters:      map[string]*leafFilter{},
		ties:         map[[2]*leafFilter]bool{},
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

func (l *loader) readFile(root *doc.Value) {
	f := l.file
	f.Doc = root
	if f.Has("type") && !f.Has("tree") {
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

	if f.Tree == nil { // [File.WithTree] gives it one
		l.readTree(top, root.Pos)
		l.overrideBuiltIns(top)
	}
	l.indexScriptable()
	l.readAgents(top["agents"])
	goValues := l.readVars(top["vars"], top["shared"])
	l.bindEntries()
	l.checkPortVars()
	l.checkSize(top, root.Pos)
	if v := top["dt"]; v != nil {
		f.Dt = l.positiveDuration(v)
	}
	if v := top["seed"]; v != nil {
		f.Seed = l.seed(v)
	}

	l.fileScripts = l.scripts(top["leaves"])
	if v := top["default_leaf"]; v != nil {
		l.defaultScript = l.script(v, false)
	}
	f.Setup = l.newSetup(ownScripts{})
	f.Setup.Values = goValues

	l.readInvariants(top["invariants"])
	l.readExplore(top["explore"])
	l.readScenarios(top["scenarios"])
	if len(f.Scenarios) == 0 {
		l.errs.Add(root.Pos, f.CanExplore())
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
	if f.Tree != nil {
		check(len(f.Tree.Nodes), "nodes")
	}
	check(f.Own, "variables")
	check(len(top["invariants"].List()), "invariants")
}

func (l *loader) seed(v *doc.Value) uint64 {
	seed, err := strconv.ParseUint(v.Ungrouped(), 10, 64)
	if err != nil {
		l.errs.Addf(v.Pos, "a seed is a whole number from 0 to %d, got %s", uint64(math.MaxUint64), v.Describe())
	}
	return seed
}
