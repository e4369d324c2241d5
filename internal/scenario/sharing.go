package scenario

import (
	"path/filepath"
	"slices"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/format"
	"github.com/rehearse/rehearse/internal/parallel"
	"github.com/rehearse/rehearse/internal/source"
)

// Sharing returns a loader whose loads share what they read, so that a tree is parsed and
// built once however many files use it. It does not see later changes, so it serves one run.
func (ld Loader) Sharing() Loader {
	ld.Disk.Listings = new(source.Listings)
	ld.parsed = new(format.Parsed)
	ld.trees = new(parallel.Memo[treeIdentity, *builtTree])
	return ld
}

// treeIdentity is all that decides which tree a request gives.
type treeIdentity struct {
	path    string
	inline  *doc.Value
	goTree  string
	options string
	types   string
	folder  string // of the file with the options, as their paths are relative to it
}

// builtTree is a format's answer to a request.
type builtTree struct {
	format.Loaded
	sources        []string
	errs, warnings source.Errors
	// onlyFor is the scenario file that asked, if some position points into it. No other file can then use the tree.
	onlyFor *source.File
}

// buildOnce returns the tree that another role of the file has already, or else one that is new to the file.
func (l *loader) buildOnce(f *format.Format, request format.Request) (built *builtTree, isNew bool) {
	identity := treeIdentity{path: request.Path, inline: request.Inline, goTree: request.GoTree}
	if request.Options != nil {
		identity.options = request.Options.Flow()
		identity.folder = filepath.Dir(request.From.Name())
	}
	if request.Types != nil {
		identity.types = request.Types.Flow()
	}
	if known := l.built[identity]; known != nil {
		return known, false
	}
	l.built[identity] = l.buildShared(f, request, identity)
	return l.built[identity], true
}

// buildShared returns the tree that another file has built already, if that one will do.
func (l *loader) buildShared(f *format.Format, request format.Request, identity treeIdentity) *builtTree {
	build := func() *builtTree { return l.build(f, request) }
	isFromGo := request.Path == "" && request.Inline == nil
	if isFromGo || request.Bare || request.NeedsCode != nil || request.HasGoVars || l.code().HasTypes() {
		return build()
	}
	built := l.trees.Get(identity, build)
	if built.onlyFor != nil && built.onlyFor != request.From.File {
		return build()
	}
	return built
}

func (l *loader) build(f *format.Format, request format.Request) *builtTree {
	built := new(builtTree)
	request.Files = &format.Files{Disk: l.Disk, Errs: &built.errs, Parsed: l.parsed}
	request.Warnings = &built.warnings
	built.Loaded = f.Load(request)
	built.sources = request.Sources
	if built.pointsInto(request.From.File) {
		built.onlyFor = request.From.File
	}
	return built
}

func (b *builtTree) pointsInto(file *source.File) bool {
	isInFile := func(e *source.Error) bool { return e.Pos.File == file }
	if slices.ContainsFunc(b.errs, isInFile) || slices.ContainsFunc(b.warnings, isInFile) {
		return true
	}
	return b.Tree != nil && b.Tree.PointsInto(file)
}
