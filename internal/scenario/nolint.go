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
	file     *File
	comments map[*source.File][]lintrule.Comment // filled in on demand
}

// Silencer returns a new one, for one goroutine.
func (f *File) Silencer() Silencer {
	return Silencer{file: f, comments: map[*source.File][]lintrule.Comment{}}
}

// OnNode reports whether a rule is silenced for one node.
func (s Silencer) OnNode(rule string, n *shape.Node) bool {
	return slices.Contains(n.NoLint, rule) || s.At(rule, n.Pos)
}

// At reports whether a rule is silenced at a position, by a comment or by the scenario file.
func (s Silencer) At(rule string, pos source.Pos) bool {
	if s.file.NoLint[Silence{Rule: rule}] || s.file.NoLint[Silence{Rule: rule, Node: pos}] {
		return true
	}
	return slices.ContainsFunc(s.Comments(pos.File), func(c lintrule.Comment) bool {
		return slices.Contains(c.Rules, rule) && c.Covers(pos)
	})
}

// InFile is At for a rule that is about no node. The root of a tree can silence such a rule everywhere.
func (s Silencer) InFile(rule string, pos source.Pos) bool {
	const root = 0
	rootSilences := func(tree *shape.Tree) bool { return s.OnNode(rule, &tree.Nodes[root]) }
	return s.At(rule, pos) || s.file.AnyTree(rootSilences)
}

// Comments lists those of a file that silence rules.
func (s Silencer) Comments(file *source.File) []lintrule.Comment {
	if _, known := s.comments[file]; !known && file != nil {
		s.comments[file] = lintrule.Comments(file)
	}
	return s.comments[file]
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
