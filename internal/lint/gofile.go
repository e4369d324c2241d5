package lint

import (
	"regexp"
	"slices"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/native"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/source"
)

// These match the errors that Go code can mend: by its types and subtrees, and by its leaves.
var (
	unknownNode    = regexp.MustCompile(`no (node type|subtree) '[^']*'`)
	unscriptedLeaf = regexp.MustCompile(`' has no script; `)
)

// treeOfGoFile takes the tree of a file that says "go: true". It loads the file as
// if its Go code were empty, and keeps only the errors that no Go code could mend.
func (l *loader) treeOfGoFile(path string) {
	file, err := scenario.Loader{Disk: l.disk, Code: native.NoCode()}.Load(path)
	l.markRead(file)
	if file.Doc == nil || file.Doc.Lookup("tree").Key == nil {
		l.Unchecked = append(l.Unchecked, source.Errorf(source.Pos{}, "%s: its tree is built in Go", path))
		return
	}
	var all, faults, unknown source.Errors
	all.Add(source.Pos{}, err)
	for _, e := range aboutTree(file.Doc, all) {
		switch {
		case unscriptedLeaf.MatchString(e.Message):
		case unknownNode.MatchString(e.Message) && !hasExtension(e.Pos.Name(), xmlExtensions):
			unknown = append(unknown, e)
		default:
			faults = append(faults, e)
		}
	}
	switch {
	case len(faults) > 0:
		l.report(path, faults)
	case len(unknown) > 0:
		l.Unchecked = append(l.Unchecked, source.Errorf(unknown[0].Pos,
			"the tree of %s needs Go code: there is %s", path, unknownNode.FindString(unknown[0].Message)))
	case file.Tree == nil || file.Tree.NamesOnly:
		l.report(path, err)
	default:
		warnings := aboutTree(file.Doc, file.Warnings)
		l.Files = append(l.Files, &scenario.File{Path: path, Tree: file.Tree, Warnings: warnings})
	}
}

// aboutTree leaves out the messages about a scenario file's variables, scripts and checks.
func aboutTree(root *doc.Value, messages source.Errors) source.Errors {
	return slices.DeleteFunc(slices.Clone(messages), func(e *source.Error) bool {
		return e.Pos.File == root.Pos.File && !slices.Contains([]string{"tree", "trees", "btcpp"}, keyAt(root, e.Pos))
	})
}

// keyAt returns the key of a map under which a position lies.
func keyAt(root *doc.Value, pos source.Pos) string {
	key := ""
	for _, field := range root.Fields {
		if source.Compare(field.Key.Pos, pos) <= 0 {
			key = field.Key.Text
		}
	}
	return source.Fold(key)
}
