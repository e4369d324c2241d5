package native

import (
	"fmt"
	"maps"
	"time"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// Build compiles the specs. A leaf that the registry lacks must get a script.
func (c *Code[C]) Build(specs *Specs, file source.Pos) *shape.Tree {
	for _, mistake := range c.Mistakes {
		specs.errs.Addf(source.Pos{File: file.File}, "%s", mistake)
	}
	if specs.Root == nil {
		return c.describe(c.Tree, specs, file, nil)
	}
	b := build[C]{specs: specs, registry: c.registryFor(specs), stubs: map[leaf]bool{}}
	used := map[*engine.Spec]bool{}
	visit(specs.Root, b.registry.Trees, used, b.stub)
	compiled, err := b.registry.Build(specs.Root)
	specs.report(err, file, withPath)

	unusedLeaves := b.checkUnusedSubtrees(used)
	if err != nil || len(specs.invalid) > 0 {
		return namesOnly(specs, b.registry.Trees, b.stubs, unusedLeaves)
	}
	tree := c.describe(compiled, specs, file, b.stubs)
	tree.Unused = specs.unusedSubtrees(used)
	tree.UnusedLeaves = unusedLeaves
	return tree
}

// build is the state of one call of Build.
type build[C any] struct {
	specs    *Specs
	registry engine.Registry[C]
	stubs    map[leaf]bool // the leaves that have no Go code
}

// registryFor returns a copy of the user's registry that has the file's subtrees, and may be changed.
func (c *Code[C]) registryFor(specs *Specs) engine.Registry[C] {
	registry := c.Registry
	registry.Conditions = copyOf(registry.Conditions)
	registry.Actions = copyOf(registry.Actions)
	registry.Trees = copyOf(registry.Trees)
	registry.Types = copyOf(registry.Types)
	for name, builder := range registry.Types {
		if builder != nil {
			registry.Types[name] = catchingPanics(builder)
		}
	}
	for _, sub := range specs.subtrees {
		registry.Trees[sub.name.Text] = sub.spec
	}
	return registry
}

// stub makes sure that the registry has the leaf that a node calls.
func (b *build[C]) stub(spec *engine.Spec) {
	called := leafOf(spec)
	added := addStub(b.registry, called)
	if added {
		b.stubs[called] = true
	}
}

// checkUnusedSubtrees reports the errors in subtrees that the tree does not use.
// It returns the names of their leaves, which a scenario file may still give scripts.
func (b *build[C]) checkUnusedSubtrees(used map[*engine.Spec]bool) []string {
	var leaves []string
	seen := maps.Clone(used)
	for _, sub := range b.specs.subtrees {
		if seen[sub.spec] {
			continue
		}
		visit(sub.spec, b.registry.Trees, seen, func(spec *engine.Spec) {
			b.stub(spec)
			if name := leafOf(spec).name; name != "" {
				leaves = append(leaves, name)
			}
		})
		_, err := b.registry.BuildNode(sub.spec)
		b.specs.report(err, sub.name.Pos, withoutPath)
	}
	return leaves
}

func (s *Specs) unusedSubtrees(used map[*engine.Spec]bool) []shape.Subtree {
	var unused []shape.Subtree
	for _, sub := range s.subtrees {
		if !used[sub.spec] {
			unused = append(unused, shape.Subtree{Name: sub.name.Text, Pos: sub.name.Pos, NoLint: sub.spec.NoLint})
		}
	}
	return unused
}

// typeBuilder makes a node of a custom type. It is a value of [engine.Registry.Types].
type typeBuilder[C any] = func(*engine.Spec, []engine.Node[C]) (engine.Node[C], error)

// catchingPanics turns a builder's panic into an error, which is reported at the node in its file.
func catchingPanics[C any](builder typeBuilder[C]) typeBuilder[C] {
	return func(spec *engine.Spec, children []engine.Node[C]) (node engine.Node[C], err error) {
		defer func() {
			if thrown := recover(); thrown != nil {
				err = fmt.Errorf("its builder panicked: %v", thrown)
			}
		}()
		return builder(spec, children)
	}
}

// copyOf is maps.Clone, except that the copy of a nil map can be written to.
func copyOf[V any](table map[string]V) map[string]V {
	clone := make(map[string]V, len(table))
	maps.Copy(clone, table)
	return clone
}

// addStub adds a leaf that the registry lacks, so that a tree can build, and reports whether it did.
// A stub is never called, as a script answers for it.
func addStub[C any](registry engine.Registry[C], l leaf) bool {
	switch {
	case l.name == "":
		return false
	case l.condition && registry.Conditions[l.name] == nil:
		registry.Conditions[l.name] = func(C) bool { return false }
		return true
	case !l.condition && registry.Actions[l.name] == nil:
		registry.Actions[l.name] = func(C, time.Duration) engine.Status { return engine.Failure }
		return true
	default:
		return false
	}
}

// describe returns a compiled tree as the harness sees it.
func (c *Code[C]) describe(compiled *engine.Tree[C], specs *Specs, file source.Pos, stubs map[leaf]bool) *shape.Tree {
	flat := compiled.NodeSpecs()
	rows := make([]nodeType, compiled.Len())
	nodes := make([]shape.Node, compiled.Len())
	for i := range nodes {
		info := compiled.Node(i)
		rows[i] = rowOf(info, flat[i])
		n := describeNode(flat[i], rows[i])
		n.Instant = info.Instant
		n.Parent = info.Parent
		n.Label = info.Label
		isStub := info.File == "" && stubs[leafOf(flat[i])]
		n.HasCode = n.Scripted() && n.Kind != shape.Choice && !isStub
		specs.showAsWritten(&n, info.Source)
		nodes[i] = n
	}
	tree := shape.NewTree(nodes)
	tree.ParallelsCanHang = true
	tree.RunsUnwatched = isPlain(c) && !hasChoice(tree)
	tree.SetProgram(&program[C]{code: c, tree: compiled, shape: tree, specs: flat, rows: rows})
	c.place(tree, compiled, specs, file)
	return tree
}
