package harness

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/links"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/source"
)

var (
	goldenKey = regexp.MustCompile(`(?i)g[-_]*o[-_]*l[-_]*d[-_]*e[-_]*n[-_]*["']?\s*:`)
)

// goldenOwners knows which goldens belong to the scenarios of a run, and which may belong to others.
type goldenOwners struct {
	*config
	owned   map[string][]string // by pathKey: the goldens of the run's scenarios
	loaded  map[string]bool     // by entryPath: the scenario files that the run loaded
	claimed map[string]bool     // by pathKey: the goldens and golden folders that other files may own
	checked map[string]bool     // the resolved folders whose files have been looked at
}

// findOwners looks at the files beside the suspects' golden folders, and at those that could reach them by a link.
func (c *config) findOwners(files []*File, searched, suspects []string) *goldenOwners {
	o := &goldenOwners{
		config:  c,
		owned:   map[string][]string{},
		loaded:  map[string]bool{},
		claimed: map[string]bool{},
		checked: map[string]bool{},
	}
	for _, user := range goldenUsers(files...) {
		key := o.pathKey(user.Golden)
		o.owned[key] = append(o.owned[key], user.Golden)
	}
	folders := slices.Clone(searched)
	for _, f := range files {
		o.loaded[o.entryPath(f.Path)] = f.Errors == nil
		folders = append(folders, c.Disk.Join(f.Path, ".."))
	}
	if c.Disk.FS == nil {
		folders = append(folders, foldersNear(suspects)...)
	}
	for _, folder := range folders {
		o.checkFolder(folder)
	}
	return o
}

// mayOwn is false only for a golden that no scenario can own.
func (o *goldenOwners) mayOwn(path string) bool {
	key := o.pathKey(path)
	dir := o.Disk.Join(path, "..")
	isThisGolden := func(owned string) bool { return o.sameFile(owned, path) }
	return slices.ContainsFunc(o.owned[key], isThisGolden) ||
		o.claimed[key] ||
		o.claimed[o.pathKey(dir)] ||
		o.leavesCheckedFolders(dir)
}

// leavesCheckedFolders reports whether a golden folder is linked to a place where its other users cannot be known.
func (o *goldenOwners) leavesCheckedFolders(dir string) bool {
	target := o.resolve(dir)
	home := o.resolve(o.Disk.Join(dir, "..", ".."))
	isLinked := target != o.Disk.Join(home, scenario.GoldenFolder, filepath.Base(dir))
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
		if o.exists(dir) && !o.loaded[o.entryPath(path)] && o.mayHaveGoldens(path) {
			o.claimed[o.pathKey(dir)] = true
			o.claimAllIn(dir)
		}
	}
}

// claimAllIn claims a folder's entries one by one, as each may be a link to another folder's.
func (o *goldenOwners) claimAllIn(dir string) {
	entries, _ := o.Disk.ReadDir(dir) // what cannot be listed is not swept either
	for _, entry := range entries {
		o.claimed[o.pathKey(o.Disk.Join(dir, entry.Name()))] = true
	}
}

// mayHaveGoldens looks into a file that is not named as a scenario file, since any file can be run by its name.
// Most often it is the tree, such as guard.json beside guard.scenario.yaml.
func (c *config) mayHaveGoldens(path string) bool {
	if scenario.IsScenarioFile(path) {
		return true
	}
	info, err := c.Disk.Stat(path)
	if err != nil {
		return true
	}
	if !info.Mode().IsRegular() || info.Size() > source.MaxFileSize {
		return false
	}
	data, err := c.Disk.ReadFile(path)
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist)
	}
	file, err := source.Decode(path, data)
	if err != nil {
		return goldenKey.Match(data)
	}
	return goldenKey.MatchString(file.Text) || source.HasExtension(path, doc.Extensions...) && hasSyntaxError(file)
}

func hasSyntaxError(file *source.File) bool {
	var errs source.Errors
	doc.Parse(file, &errs)
	return len(errs) > 0
}

// resolve follows the links in a path on the disk.
func (c *config) resolve(path string) string {
	if c.Disk.FS != nil {
		return path
	}
	return links.Resolve(path)
}

// entryPath resolves only a file's folder: a link to a scenario file has goldens of its own.
func (c *config) entryPath(path string) string {
	return c.Disk.Join(c.resolve(c.Disk.Join(path, "..")), filepath.Base(path))
}

// pathKey is the same for paths that lead to one file, or that some file system takes to be one.
func (c *config) pathKey(path string) string {
	return strings.ToLower(norm.NFC.String(c.resolve(path)))
}

// sameFile asks the file system, as it may not mind letter case or how accents are encoded.
func (c *config) sameFile(a, b string) bool {
	infoA, errA := c.Disk.Stat(a)
	infoB, errB := c.Disk.Stat(b)
	return c.resolve(a) == c.resolve(b) || errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
