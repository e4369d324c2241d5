package lint

import (
	"slices"

	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/source"
)

// loadTreesOfGoFile takes the trees of a file that says "go: true", if they load without the Go code.
func (l *loader) loadTreesOfGoFile(path string) {
	file, needsCode, err := l.LoadTreesOf(path)
	l.markRead(file)
	isBuiltInGo := func(role *scenario.Role) bool { return role.Format == nil }
	written := slices.DeleteFunc(slices.Clone(file.Roles), isBuiltInGo)
	switch {
	case err != nil:
		l.report(path, err)
	case len(needsCode) > 0:
		first := slices.MinFunc(needsCode, func(a, b *source.Error) int { return source.Compare(a.Pos, b.Pos) })
		const text = "the tree of %s needs Go code: there is %s"
		l.noteNeedsGo(source.Errorf(first.Pos, text, path, first.Message), written)
	case len(written) > 0:
		treesOnly := &scenario.File{Path: path, Roles: written, Warnings: file.Warnings, NoLint: file.NoLint}
		l.Files = append(l.Files, treesOnly)
	}
	if err == nil && len(written) < len(file.Roles) {
		which := "its tree"
		if len(file.Roles) > 1 {
			which = "one of its trees"
		}
		l.Unchecked = append(l.Unchecked, source.Errorf(source.Pos{}, "%s: %s is built in Go", path, which))
	}
}

// noteNeedsGo notes why some trees are unchecked, and their files if they all have one.
func (l *loader) noteNeedsGo(unchecked *source.Error, roles []*scenario.Role) {
	l.Unchecked = append(l.Unchecked, unchecked)
	var paths []string
	for _, role := range roles {
		if role.TreePath == "" {
			return
		}
		paths = append(paths, role.TreePath)
	}
	l.treesThatNeedGo[unchecked] = paths
}

// isCheckedElsewhere reports whether an entry of Unchecked is about trees that other files have loaded.
func (l *loader) isCheckedElsewhere(unchecked *source.Error) bool {
	paths, hasFiles := l.treesThatNeedGo[unchecked]
	isUnread := func(path string) bool {
		isTree := func(read string) bool { return source.Absolute(read) == source.Absolute(path) }
		readsTree := func(file *scenario.File) bool { return slices.ContainsFunc(file.Sources, isTree) }
		return !slices.ContainsFunc(l.Files, readsTree)
	}
	return hasFiles && !slices.ContainsFunc(paths, isUnread)
}

// assumeGoCode loads the trees that need Go code as bare trees, which have their types and subtrees assumed.
func (l *loader) assumeGoCode() {
	var paths []string
	var stillUnchecked source.Errors
	for _, unchecked := range l.Unchecked {
		files, hasFiles := l.treesThatNeedGo[unchecked]
		if !hasFiles {
			stillUnchecked = append(stillUnchecked, unchecked)
			continue
		}
		for _, path := range files {
			paths = append(paths, path)
			delete(l.read, source.Absolute(path))
		}
	}
	l.Unchecked = stillUnchecked
	l.loadTrees(paths)
}
