package mutate

import (
	"slices"

	"github.com/rehearse/rehearse/internal/explore"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
)

// version makes the site's mistake. It has no File if the mutant does not build, or if there is an error,
// which says that the file does not load with it: a name in the file goes by a port's old value.
func (s site) version() (explore.Version, error) {
	if s.edits[0].mistake.EditTree != nil {
		return s.versionOfTrees()
	}
	roles := len(s.file.Roles)
	v := explore.Version{File: s.file, Programs: make([]shape.Program, roles), Edited: make([][]int, roles)}
	for _, edit := range s.edits {
		v.Programs[edit.role.Number] = edit.mistake.Edit(edit.nodes)
		v.Edited[edit.role.Number] = edit.nodes
		if v.Programs[edit.role.Number] == nil {
			return explore.Version{}, nil
		}
	}
	return v, nil
}

// versionOfTrees loads the file again for trees with another port, as its scripts and checks may depend on that.
func (s site) versionOfTrees() (explore.Version, error) {
	var trees []*shape.Tree
	for _, role := range s.file.Roles {
		trees = append(trees, role.Tree)
	}
	for _, edit := range s.edits {
		trees[edit.role.Number] = edit.mistake.EditTree(edit.nodes)
	}
	if slices.Contains(trees, nil) {
		return explore.Version{}, nil
	}
	file, err := s.file.WithTrees(trees)
	if err != nil {
		return explore.Version{}, err
	}
	return explore.Version{File: file}, nil
}

// List returns the mutants of one file, whether or not it has scenarios.
func List(file *scenario.File) []*Mutant { return listMutants([]*scenario.File{file}) }

// canShow reports whether the mistake could change a run that ticks some nodes.
func (s site) canShow(isTicked func(role, node int) bool) bool {
	for _, edit := range s.edits {
		for _, node := range edit.nodes {
			children := edit.role.Tree.Nodes[node].Children
			ticksChild := func(nth int) bool { return isTicked(edit.role.Number, children[nth]) }
			showsAt := edit.mistake.ShowsAt
			if isTicked(edit.role.Number, node) && (showsAt == nil || slices.ContainsFunc(showsAt, ticksChild)) {
				return true
			}
		}
	}
	return false
}
