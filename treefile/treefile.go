// Package treefile loads a tree from JSON or YAML files, exactly as the rehearse command does.
// It is for a game that ships: it imports no test library.
//
//	//go:embed trees
//	var files embed.FS
//
//	tree, err := treefile.Load(files, "trees/grunt.yaml", registry)
package treefile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/native"
	"github.com/rehearse/rehearse/internal/source"
)

// Load reads the tree at a path in fsys, and builds it with the registry's leaves and types.
//
// A subtree is read from the file of its name beside the tree, such as attack.yaml for "attack". With no such file it
// comes from the registry.
//
// The error has a line for each mistake, in file order. It wraps an [*Error] for each.
func Load[C any](fsys fs.FS, path string, registry engine.Registry[C]) (*engine.Tree[C], error) {
	if fsys == nil {
		return nil, &Error{File: path, Message: "there is no file system to read it from"}
	}
	tree, err := native.LoadTree(source.Disk{FS: fsys}, path, registry)
	if err != nil {
		return nil, publicErrors(path, err)
	}
	return tree, nil
}

// Error is one mistake in a file.
type Error struct {
	File         string
	Line, Column int // from 1, or 0 for the file as a whole
	Message      string
}

// Error gives "file:line:column: message". Control characters are escaped, so it is safe to print.
func (e *Error) Error() string {
	if e.Line == 0 {
		return source.Safe(e.File + ": " + e.Message)
	}
	return source.Safe(fmt.Sprintf("%s:%d:%d: %s", e.File, e.Line, e.Column, e.Message))
}

// publicErrors converts a load's errors. One with no position is about the file at path.
func publicErrors(path string, err error) error {
	var found source.Errors
	found.Add(source.Pos{}, err)
	var all []error
	for _, e := range found {
		all = append(all, &Error{
			File:    cmp.Or(e.Pos.Name(), path),
			Line:    e.Pos.Line,
			Column:  e.Pos.Column,
			Message: e.Message,
		})
	}
	if found.Full() {
		all = append(all, &Error{File: path, Message: source.TooManyErrors})
	}
	return errors.Join(all...)
}
