package native

import (
	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/format"
	"github.com/rehearse/rehearse/internal/source"
)

// LoadTree builds the tree in a file for a game to run. Each subtree comes from the file of its name beside
// the tree, or else from the registry. Nothing is assumed: a missing leaf or type is in the error, a source.Errors.
func LoadTree[C any](disk source.Disk, path string, registry engine.Registry[C]) (*engine.Tree[C], error) {
	var errs source.Errors
	request := format.Request{Files: &format.Files{Disk: disk, Errs: &errs}}
	root := request.Parse(path, source.Pos{})
	if root == nil {
		return nil, errs.Err()
	}
	code := &Code[C]{Registry: registry}
	specs := NewSpecs(&errs)
	specs.Root = specs.Read(root)
	errorsBefore := len(errs)
	subtrees, _ := findSubtrees(request, root, code)
	allFound := len(errs) == errorsBefore
	complete := readSubtrees(request, specs, subtrees)
	if !allFound || !complete {
		return nil, errs.Err()
	}
	tree, err := code.registryFor(specs).Build(specs.Root)
	specs.report(err, root.Pos, withPath)
	if len(errs) > 0 {
		return nil, errs.Err()
	}
	return tree, nil
}
