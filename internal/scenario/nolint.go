package scenario

import (
	"cmp"
	"slices"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/lintrule"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// Silence is a rule that a file's 'nolint' silences: on the node at a position or, if that is zero, everywhere.
type Silence struct {
	Rule string
	Node source.Pos
}

// readNoLint reads a list of rules, or a map from rules to nodes.
func (l *loader) readNoLint(v *doc.Value) {
	l.file.NoLint = map[Silence]bool{}
	if v == nil || v.Kind != doc.Map {
		for _, rule := range v.List() {
			l.file.NoLint[Silence{Rule: l.ruleName(rule)}] = true
		}
		return
	}
	for _, field := range l.Entries(v, "nolint") {
		rule := l.ruleName(field.Key)
		if field.Value.Kind == doc.Scalar && source.Fold(field.Value.Text) == "all" {
			l.file.NoLint[Silence{Rule: rule}] = true
			continue
		}
		for _, name := range field.Value.List() {
			l.silenceNodes(rule, name)
		}
	}
}

func (l *loader) ruleName(v *doc.Value) string {
	name := l.Name(v, "a rule")
	if _, known := lintrule.Named(name); !known && name != "" {
		l.errs.Unknownf(v.Pos, name, lintrule.Names, "there is no rule '%s'", source.Printable(name))
	}
	return name
}

// silenceNodes reports a name that no tree has, if all the trees are known.
func (l *loader) silenceNodes(rule string, v *doc.Value) {
	name := l.Name(v, "a node")
	var misses []error
	for _, role := range l.file.Roles {
		if role.Tree == nil {
			continue
		}
		nodes, err := role.Tree.Named(name)
		if err != nil {
			misses = append(misses, err)
		}
		for _, node := range nodes {
			l.file.NoLint[Silence{Rule: rule, Node: role.Tree.Nodes[node].Pos}] = true
		}
	}
	if name != "" && len(misses) > 0 && len(misses) == len(l.file.Roles) {
		l.errs.Add(v.Pos, misses[0])
	}
}

// Silencer tells which warnings about a file and its trees the user has silenced.
type Silencer struct {
	file *File
	// onNodes has what the file and the nodes themselves silence on single nodes.
	onNodes map[Silence]bool

	// These are filled in on demand.
	coverage  map[*source.File]lintrule.Coverage
	tagStarts map[*source.File][]source.Pos
}

// Silencer returns a new one, for one goroutine.
func (f *File) Silencer() Silencer {
	s := Silencer{
		file:      f,
		onNodes:   map[Silence]bool{},
		coverage:  map[*source.File]lintrule.Coverage{},
		tagStarts: map[*source.File][]source.Pos{},
	}
	for silence := range f.NoLint {
		if silence.Node.File != nil {
			s.onNodes[silence] = true
		}
	}
	for _, role := range f.Roles {
		for i := 0; role.Tree != nil && i < len(role.Tree.Nodes); i++ {
			for _, rule := range role.Tree.Nodes[i].NoLint {
				s.onNodes[Silence{Rule: rule, Node: role.Tree.Nodes[i].Pos}] = true
			}
		}
	}
	return s
}

// OnNode reports whether a rule is silenced for one node.
func (s Silencer) OnNode(rule string, n *shape.Node) bool {
	return slices.Contains(n.NoLint, rule) || s.At(rule, n.Pos)
}

// OnFlaw reports whether a flaw is silenced on its node or, if its rule allows, on that node's parent.
func (s Silencer) OnFlaw(tree *shape.Tree, flaw shape.Flaw) bool {
	n := &tree.Nodes[flaw.Node]
	rule, _ := lintrule.Named(flaw.Rule)
	parentDoes := rule.ParentSilences && n.Parent >= 0 && s.OnNode(flaw.Rule, &tree.Nodes[n.Parent])
	return parentDoes || s.OnNode(flaw.Rule, n)
}

// At reports whether a rule is silenced at a position, by a comment or by the scenario file.
func (s Silencer) At(rule string, pos source.Pos) bool {
	if s.file.NoLint[Silence{Rule: rule}] || s.file.NoLint[Silence{Rule: rule, Node: pos}] {
		return true
	}
	if _, known := s.coverage[pos.File]; !known {
		s.coverage[pos.File] = lintrule.CoverageOf(lintrule.Comments(pos.File))
	}
	return s.coverage[pos.File].Covers(rule, pos)
}

// InFile is At for a warning that has only a position. A node that is written there can silence it too,
// and the root of a tree can do so everywhere.
func (s Silencer) InFile(rule string, pos source.Pos) bool {
	const root = 0
	rootSilences := func(tree *shape.Tree) bool { return s.OnNode(rule, &tree.Nodes[root]) }
	return s.At(rule, pos) || s.onNodeAt(rule, pos) || s.file.AnyTree(rootSilences)
}

// onNodeAt reports whether a rule is silenced for the node that begins at a position, or whose XML tag holds it.
func (s Silencer) onNodeAt(rule string, pos source.Pos) bool {
	if len(s.onNodes) == 0 || pos.File == nil {
		return false
	}
	if _, known := s.tagStarts[pos.File]; !known {
		s.tagStarts[pos.File] = lintrule.TagStarts(pos.File)
	}
	starts := s.tagStarts[pos.File]
	if next, isStart := slices.BinarySearchFunc(starts, pos, source.Compare); !isStart && next > 0 {
		pos = starts[next-1]
	}
	return s.onNodes[Silence{Rule: rule, Node: pos}]
}

// Keep returns the warnings that are not silenced. Those that have no rule get the one given.
func (s Silencer) Keep(rule string, warnings source.Errors) (kept source.Errors) {
	for _, warning := range warnings {
		named := *warning
		named.Rule = cmp.Or(named.Rule, rule)
		if !s.InFile(named.Rule, named.Pos) {
			kept = append(kept, &named)
		}
	}
	return kept
}

// LoadWarnings returns the file's Warnings that are not silenced.
func (f *File) LoadWarnings() source.Errors {
	return f.Silencer().Keep(lintrule.Assumption, f.Warnings)
}
