package native

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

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
		return c.describe(cmp.Or(c.Trees[specs.goTree], c.Tree), specs, file, nil)
	}
	b := build[C]{specs: specs, registry: c.registryFor(specs), stubs: map[leaf]bool{}}
	used := map[*engine.Spec]bool{}
	visit(specs.Root, b.registry.Trees, used, b.forgetEmptyEntries)
	b.stubMissingLeaves()
	var compiled *engine.Tree[C]
	err := catchingPanic(func() (err error) {
		compiled, err = b.registry.Build(specs.Root)
		return err
	})
	specs.report(err, file, withPath)

	unusedLeaves := b.checkUnusedSubtrees(used)
	if err != nil || len(specs.invalid) > 0 {
		return namesOnly(specs, b.registry.Trees, b.stubs, unusedLeaves)
	}
	tree := c.describe(compiled, specs, file, b.stubs)
	tree.Used, tree.Unused = specs.subtreesByUse(used)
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
	registry.OnHalt = copyOf(registry.OnHalt)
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
			b.forgetEmptyEntries(spec)
			leaves = append(leaves, b.specs.scriptNames(spec)...)
		})
		err := catchingPanic(func() error {
			_, err := b.registry.BuildNode(sub.spec)
			return err
		})
		b.specs.report(b.specs.withoutPortErrors(err), sub.name.Pos, withoutPath)
	}
	return leaves
}

// scriptNames lists the names under which a node may have a script.
func (s *Specs) scriptNames(spec *engine.Spec) []string {
	name := leafOf(spec).name
	if name == "" {
		return nil
	}
	if declared, is := s.declared[spec]; is {
		return []string{name, declared.typ}
	}
	return []string{name}
}

// withoutPortErrors leaves out the errors in values that name a port, which an unused subtree is not given.
func (s *Specs) withoutPortErrors(err error) error {
	all, ok := errors.AsType[engine.BuildErrors](err)
	if !ok {
		return err
	}
	return slices.DeleteFunc(all, func(e *engine.BuildError) bool {
		node := s.from[e.Spec]
		return node != nil && namesPort(node.Lookup(e.Key).Value)
	})
}

// catchingPanic turns a panic of the user's code, such as a leaf's factory, into an error.
func catchingPanic(build func() error) (err error) {
	defer func() {
		if thrown := recover(); thrown != nil {
			err = fmt.Errorf("building the tree panicked: %v", thrown)
		}
	}()
	return build()
}

func (s *Specs) subtreesByUse(isUsed map[*engine.Spec]bool) (used []string, unused []shape.Subtree) {
	for _, sub := range s.subtrees {
		subtree := shape.Subtree{Name: sub.name.Text, Pos: sub.name.Pos, NoLint: sub.spec.NoLint}
		if isUsed[sub.spec] {
			used = append(used, subtree.Name)
		} else {
			unused = append(unused, subtree)
		}
	}
	return used, unused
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
		n.MayShiftTime = info.Custom && !isPlain(c)
		n.HasOwnRule = n.MayShiftTime || flat[i].Type == waitForName
		n.Parent = info.Parent
		n.Label = info.Label
		n.HasCode = n.Scripted() && n.Kind != shape.Choice && !callsStub(info, flat[i], stubs)
		specs.showAsWritten(&n, info.Source, flat[i])
		nodes[i] = n
	}
	tree := shape.NewTree(nodes)
	tree.ParallelsCanHang = true
	tree.ShowsPorts = slices.ContainsFunc(flat, func(s *engine.Spec) bool { return len(s.Ports) > 0 })
	tree.RunsUnwatched = isPlain(c)
	tree.GoesForward = isPlain(c)
	tree.IsNative = true
	runnable := compiled
	if hasChoice(tree) {
		runnable = withNumberedChoices(compiled)
	}
	tree.SetProgram(&program[C]{code: c, tree: runnable, shape: tree, specs: flat, rows: rows})
	c.place(tree, compiled, specs, file)
	return tree
}
