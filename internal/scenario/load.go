package scenario

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/native"
	"github.com/rehearse/rehearse/internal/source"
)

// Loader says where files come from, and what Go code stands behind their trees.
type Loader struct {
	Disk source.Disk
	Code native.Builder // nil for none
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

// fields checks a map's keys, and returns its values under their proper spellings.
func (l *loader) fields(v *doc.Value, what string, keys ...string) map[string]*doc.Value {
	found := map[string]*doc.Value{}
	if v.Kind != doc.Map {
		l.errs.Addf(v.Pos, "%s must be a map, got %s%s", what, v.Describe(), spaceHint(v))
	}
	for _, field := range v.Fields {
		written := field.Key.Text
		switch i := slices.IndexFunc(keys, func(key string) bool { return source.Fold(key) == source.Fold(written) }); {
		case i < 0 && spaceHint(field.Key) != "":
			l.errs.Addf(field.Key.Pos, "%s has no key %s%s", what, field.Key.Describe(), spaceHint(field.Key))
		case i < 0 && slices.Contains(keys, "expect") && slices.Contains(checkKeys, written):
			l.errs.Addf(field.Key.Pos, "%s has no key %s; it goes inside 'expect'", what, field.Key.Describe())
		case i < 0:
			l.errs.Unknownf(field.Key.Pos, written, func() []string { return keys }, "%s has no key %s", what, field.Key.Describe())
		case found[keys[i]] != nil:
			l.errs.Addf(field.Key.Pos, "the key '%s' is given twice", keys[i])
		default:
			found[keys[i]] = field.Value
		}
	}
	return found
}

func spaceHint(v *doc.Value) string {
	if !v.Quoted && strings.Contains(v.Text, ":") {
		return "; put a space after the colon"
	}
	return ""
}

// entries returns a map whose keys are the user's own names. Nothing counts as an empty map.
func (l *loader) entries(v *doc.Value, what string) []doc.Field {
	if v == nil || v.Kind == doc.Null {
		return nil
	}
	if v.Kind != doc.Map {
		l.errs.Addf(v.Pos, "%s must be a map, got %s%s", what, v.Describe(), spaceHint(v))
	}
	return v.Fields
}

// list is Each for a list that may be left empty.
func list(v *doc.Value) []*doc.Value {
	if v == nil || v.Kind == doc.Null {
		return nil
	}
	return v.Each()
}

func (l *loader) name(v *doc.Value, what string) string {
	if v.Text == "" {
		l.errs.Addf(v.Pos, "want %s, got %s", what, v.Describe())
	}
	return v.Text
}

func (l *loader) flag(v *doc.Value) bool {
	if v == nil {
		return false
	}
	on, err := v.Bool()
	l.errs.Add(v.Pos, err)
	return on
}

func (l *loader) whole(v *doc.Value, least, most int) int {
	n, err := v.Whole(least, most)
	l.errs.Add(v.Pos, err)
	return n
}

func (l *loader) duration(v *doc.Value) time.Duration {
	d, err := v.Duration()
	l.errs.Add(v.Pos, err)
	return d
}

// step reads a duration that must be more than zero.
func (l *loader) step(v *doc.Value) time.Duration {
	d, err := v.Duration()
	if l.errs.Add(v.Pos, err); err == nil && d == 0 {
		l.errs.Addf(v.Pos, "this must be longer than zero, got %s", v.Describe())
	}
	if d == 0 {
		return DefaultDt
	}
	return d
}

func (l *loader) seed(v *doc.Value) uint64 {
	seed, err := strconv.ParseUint(strings.TrimSpace(v.Text), 10, 64)
	if err != nil {
		l.errs.Addf(v.Pos, "a seed is a whole number from 0 to %d, got %s", uint64(math.MaxUint64), v.Describe())
	}
	return seed
}
