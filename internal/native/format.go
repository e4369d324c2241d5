package native

import (
	"slices"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/format"
	"github.com/rehearse/rehearse/internal/source"
)

// Format is the engine's own trees, in JSON or YAML, with some Go code behind them.
func Format(code Builder) *format.Format {
	return &format.Format{
		Extensions:     slices.Concat(doc.Extensions, format.LooseJSONExtensions),
		OptionsKey:     "trees",
		OptionsComment: "Each subtree is a path, or its root node.",
		Refusals:       map[string]string{"btcpp": "'btcpp' is for XML trees, and this tree is not one"},
		MoveOptions:    moveSubtrees,
		TakesTypes:     true,
		Load:           func(r format.Request) format.Loaded { return load(r, code) },
		Recognises:     recognises,
	}
}

// moveSubtrees is the format's MoveOptions.
func moveSubtrees(subtrees *doc.Value, move func(*doc.Value) *doc.Value) *doc.Value {
	moved := &doc.Value{Kind: subtrees.Kind}
	for _, subtree := range subtrees.Fields {
		if subtree.Value.Kind != doc.Scalar {
			return nil
		}
		moved.Put(subtree.Key.Text, move(subtree.Value))
	}
	return moved
}

func load(r format.Request, code Builder) format.Loaded {
	specs := NewSpecs(r.Errs)
	specs.needsCode = r.NeedsCode
	if r.Path == "" && r.Inline == nil { // the tree is built in Go
		specs.goTree = r.GoTree
		return format.Loaded{Tree: code.Build(specs, source.Pos{File: r.From.File})}
	}
	root := r.Inline
	if r.Path != "" {
		root = r.Parse(r.Path, r.From)
	}
	if root == nil {
		return format.Loaded{}
	}
	var loaded format.Loaded
	subtrees := r.Options
	if r.Bare {
		subtrees, loaded.Guesswork = findSubtrees(r, root, code)
		loaded.Options = []*doc.Value{subtrees}
	}
	if isPlain(code) {
		specs.types = readTypes(r.Types, r.Errs)
	}
	if isPlain(code) && r.Bare {
		specs.warnings = r.Warnings
	}
	specs.Root = specs.Read(root)
	complete := readSubtrees(r, specs, subtrees)
	if complete && r.Bare {
		specs.assumePorts(r, code, &loaded)
	}
	if complete {
		loaded.Tree = code.Build(specs, root.Pos)
	}
	switch {
	case loaded.Tree == nil:
	case loaded.Guesswork != nil:
		specs.markAssumed(loaded.Tree, subtrees)
	case loaded.Tree.Contains(0, hasIgnoredPort):
		specs.markUnfilled(loaded.Tree)
	}
	specs.noteAssumptions(&loaded, root.Pos)
	return loaded
}

// readSubtrees adds the subtrees to specs, and reports whether all their files could be read.
func readSubtrees(r format.Request, specs *Specs, subtrees *doc.Value) (complete bool) {
	complete = true
	reader := doc.Reader{Errs: r.Errs}
	for _, entry := range reader.Entries(subtrees, "'trees'") {
		root := entry.Value
		if root.Kind == doc.Scalar {
			root = r.Parse(r.Beside(root), root.Pos)
		}
		if root == nil {
			complete = false
			continue
		}
		specs.AddSubtree(entry.Key, root)
	}
	return complete
}
