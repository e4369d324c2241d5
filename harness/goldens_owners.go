package harness

import (
	"path/filepath"
	"slices"

	"github.com/rehearse/rehearse/internal/scenario"
)

// goldenOwners knows which goldens belong to the scenarios of a run, and which may belong to others.
type goldenOwners struct {
	*config
	owned   map[string][]string // by foldedPath: the goldens of the run's scenarios
	loaded  map[string]bool     // by resolveFolderOf: the scenario files that the run loaded
	claimed map[string]bool     // by foldedPath: the goldens and golden folders that other files may own
	checked map[string]bool     // the resolved folders whose files have been looked at
}

// findOwners finds who may own the suspects, which are goldens whose paths no loaded scenario has.
// It looks at the files beside their golden folders, and at those that could reach them by a link.
func (c *config) findOwners(files []*File, searched, suspects []string) *goldenOwners {
	o := &goldenOwners{
		config:  c,
		owned:   map[string][]string{},
		loaded:  map[string]bool{},
		claimed: map[string]bool{},
		checked: map[string]bool{},
	}
	for _, user := range goldenUsers(files...) {
		folded := o.foldedPath(user.Golden)
		o.owned[folded] = append(o.owned[folded], user.Golden)
	}
	folders := slices.Clone(searched)
	for _, f := range files {
		// A link to a scenario file has goldens of its own, so it is not resolved.
		o.loaded[o.resolveFolderOf(f.Path)] = f.Errors == nil
		folders = append(folders, c.Disk.Join(f.Path, ".."))
	}
	if c.onDisk() {
		folders = append(folders, foldersNear(suspects)...)
	}
	for _, folder := range folders {
		o.checkFolder(folder)
	}
	return o
}

// mayOwn is false only for a golden that no scenario can own.
func (o *goldenOwners) mayOwn(path string) bool {
	folded := o.foldedPath(path)
	dir := o.Disk.Join(path, "..")
	isThisGolden := func(owned string) bool { return o.sameFile(owned, path) }
	return slices.ContainsFunc(o.owned[folded], isThisGolden) ||
		o.claimed[folded] ||
		o.claimed[o.foldedPath(dir)] ||
		o.leavesCheckedFolders(dir)
}

// leavesCheckedFolders reports whether a golden folder is linked to a place where its other users cannot be known.
func (o *goldenOwners) leavesCheckedFolders(dir string) bool {
	target := o.resolve(dir)
	scenarioFolder := o.resolve(o.Disk.Join(dir, "..", ".."))
	isLinked := target != o.Disk.Join(scenarioFolder, scenario.GoldenFolder, filepath.Base(dir))
	return isLinked && !o.checked[o.Disk.Join(target, "..")]
}

// checkFolder claims goldens for each file in a folder that may have scenarios, and that the run did not load.
func (o *goldenOwners) checkFolder(folder string) {
	resolved := o.resolve(folder)
	if o.checked[resolved] {
		return
	}
	o.checked[resolved] = true
	goldens := o.Disk.Join(folder, scenario.GoldenFolder)
	if !o.exists(goldens) {
		return
	}
	entries, err := o.Disk.ReadDir(folder)
	if err != nil {
		o.claimAllIn(goldens)
	}
	for _, entry := range entries {
		path := o.Disk.Join(folder, entry.Name())
		dir := scenario.GoldenDir(o.Disk, path)
		if o.exists(dir) && !o.loaded[o.resolveFolderOf(path)] && o.mayHaveGoldens(path) {
			o.claimed[o.foldedPath(dir)] = true
			o.claimAllIn(dir)
		}
	}
}

// claimAllIn claims a folder's entries one by one, as each may be a link to another folder's.
func (o *goldenOwners) claimAllIn(dir string) {
	entries, _ := o.Disk.ReadDir(dir) // what cannot be listed is not swept either
	for _, entry := range entries {
		o.claimed[o.foldedPath(o.Disk.Join(dir, entry.Name()))] = true
	}
}
