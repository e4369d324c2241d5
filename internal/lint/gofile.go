package lint

import (
	"slices"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/source"
)

// loadTreeOfGoFile takes the tree of a file that says "go: true", if it loads without the Go code.
func (l *loader) loadTreeOfGoFile(path string) {
	file, needsCode, err := l.LoadTreeOf(path)
	l.markRead(file)
	switch {
	case !file.Has("tree"):
		l.Unchecked = append(l.Unchecked, source.Errorf(source.Pos{}, "%s: its tree is built in Go", path))
	case err != nil:
		l.report(path, err)
	case len(needsCode) > 0:
		first := slices.MinFunc(needsCode, func(a, b *source.Error) int { return source.Compare(a.Pos, b.Pos) })
		const text = "the tree of %s needs Go code: there is %s"
		unchecked := source.Errorf(first.Pos, text, path, first.Message)
		l.Unchecked = append(l.Unchecked, unchecked)
		tree := file.Doc.Lookup("tree").Value
		if tree.Kind == doc.Scalar && !scenario.IsScenarioFile(tree.Text) {
			l.treesThatNeedGo[unchecked] = l.Disk.Beside(path, tree.Text)
		}
	default:
		l.Files = append(l.Files, &scenario.File{Path: path, Loaded: file.Loaded, Warnings: file.Warnings})
	}
}

// isCheckedElsewhere reports whether an entry of Unchecked is about a tree that another file has loaded.
func (l *loader) isCheckedElsewhere(unchecked *source.Error) bool {
	path, hasFile := l.treesThatNeedGo[unchecked]
	isTree := func(read string) bool { return source.Absolute(read) == source.Absolute(path) }
	readsTree := func(file *scenario.File) bool { return slices.ContainsFunc(file.Sources, isTree) }
	return hasFile && slices.ContainsFunc(l.Files, readsTree)
}

// assumeGoCode loads the trees that need Go code as bare trees, which have their types and subtrees assumed.
func (l *loader) assumeGoCode() {
	var paths []string
	var stillUnchecked source.Errors
	for _, unchecked := range l.Unchecked {
		path, hasFile := l.treesThatNeedGo[unchecked]
		if !hasFile {
			stillUnchecked = append(stillUnchecked, unchecked)
			continue
		}
		paths = append(paths, path)
		delete(l.read, source.Absolute(path))
	}
	l.Unchecked = stillUnchecked
	l.loadTrees(paths)
}
