package btcpp

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/source"
)

// maxProjectEntries is the most files and folders that are looked at to find a tree's other files.
const maxProjectEntries = 100_000

// project is the files round a tree's file, as they lie on disk before anything is built or installed.
//
// It is searched in rings: the file's folder with all below it, then the folder above, and so on up to the
// workspace. So the nearest file wins, and a large workspace is listed only if need be.
type project struct {
	disk  source.Disk
	start string // the folder of the tree's file

	folders []string // one for each ring; nil until they are needed
	rings   []*ring  // those listed so far
	entries int      // looked at so far
}

// ring is the files below a folder that no earlier ring has.
type ring struct {
	trees    []string            // shallowest first
	packages map[string]string   // folders, by the name in their package.xml
	byID     map[string][]string // the files that define each tree; nil until it is needed
}

func newProject(disk source.Disk, path string) *project {
	return &project{disk: disk, start: disk.Join(path, "..")}
}

func (p *project) isFile(path string) bool {
	info, err := p.disk.Stat(path)
	return err == nil && !info.IsDir()
}

func (p *project) has(folder, name string) bool {
	_, err := p.disk.Stat(p.disk.Join(folder, name))
	return err == nil
}

// ancestors lists the start, and each folder above it.
func (p *project) ancestors() []string {
	folders := []string{p.start}
	for {
		last := folders[len(folders)-1]
		above := p.disk.Join(last, "..")
		atTop := source.Absolute(above) == source.Absolute(last) || p.disk.FS != nil && last == "."
		if atTop {
			return folders
		}
		folders = append(folders, above)
	}
}

// ringFolders ends at the workspace. That is the src folder above the file's ROS package, or else the top of its
// Git checkout, or else the folder that holds its package. Without any of those it is the file's own folder.
func (p *project) ringFolders() []string {
	folders := p.ancestors()
	rosPackage := slices.IndexFunc(folders, func(folder string) bool { return p.has(folder, "package.xml") })
	checkout := slices.IndexFunc(folders, func(folder string) bool { return p.has(folder, ".git") })
	last := max(checkout, 0)
	if rosPackage >= 0 {
		isSrc := func(folder string) bool { return filepath.Base(source.Absolute(folder)) == "src" }
		if above := slices.IndexFunc(folders[rosPackage+1:], isSrc); above >= 0 {
			last = rosPackage + 1 + above
		} else if checkout < rosPackage {
			last = min(rosPackage+1, len(folders)-1)
		}
	}
	return folders[:last+1]
}

// eachRing yields the rings, nearest first.
func (p *project) eachRing(yield func(*ring) bool) {
	if p.folders == nil {
		p.folders = p.ringFolders()
	}
	for nth := range p.folders {
		if nth == len(p.rings) {
			p.rings = append(p.rings, p.list(nth))
		}
		if !yield(p.rings[nth]) {
			return
		}
	}
}

// notSources is the folders that hold what a build has made or fetched.
var notSources = []string{"build", "install", "log", "node_modules"}

func (p *project) list(nth int) *ring {
	r := &ring{packages: map[string]string{}}
	inner := ""
	if nth > 0 {
		inner = source.Absolute(p.folders[nth-1])
	}
	for waiting := []string{p.folders[nth]}; len(waiting) > 0 && p.entries < maxProjectEntries; waiting = waiting[1:] {
		if folder := waiting[0]; source.Absolute(folder) != inner {
			waiting = append(waiting, p.listFolder(folder, r)...)
		}
	}
	return r
}

var packageName = regexp.MustCompile(`<name>\s*([^<\s]+)\s*</name>`)

// listFolder adds a folder's files to a ring, and returns the folders in it. One that cannot be read has none.
func (p *project) listFolder(folder string, r *ring) (below []string) {
	entries, _ := p.disk.ReadDir(folder)
	p.entries += len(entries)
	for _, entry := range entries {
		path := p.disk.Join(folder, entry.Name())
		switch name := entry.Name(); {
		case strings.HasPrefix(name, ".") || slices.Contains(notSources, name):
		case entry.IsDir():
			below = append(below, path)
		case name == "package.xml":
			if match := packageName.FindStringSubmatch(p.textOf(path)); match != nil {
				r.packages[match[1]] = cmp.Or(r.packages[match[1]], folder)
			}
		case source.HasExtension(name, extensions...):
			r.trees = append(r.trees, path)
		}
	}
	return below
}

// textOf is a file's text without its comments, or "" if it cannot be read.
func (p *project) textOf(path string) string {
	file, err := p.disk.Read(path)
	if err != nil {
		return ""
	}
	return xmlAside.ReplaceAllString(file.Text, "")
}

// inPackage returns the file at a path in a ROS package, or "".
func (p *project) inPackage(name, path string) string {
	for r := range p.eachRing {
		if folder, found := r.packages[name]; found && p.isFile(p.disk.Join(folder, path)) {
			return p.disk.Join(folder, path)
		}
	}
	return ""
}

// byEnd returns the file whose path ends most like a written one, or "". It is never the file that has that path in it.
func (p *project) byEnd(written, including string) string {
	isIncluding := func(file string) bool { return source.Absolute(file) == source.Absolute(including) }
	var files []string
	// A relative path is often meant from the folder in which the program is started.
	for _, folder := range p.ancestors() {
		if file := p.disk.Join(folder, written); strings.Contains(written, "/") && p.isFile(file) {
			files = append(files, file)
		}
	}
	for r := range p.eachRing {
		files = append(files, r.trees...)
	}
	return longestEnd(written, slices.DeleteFunc(files, isIncluding))
}

// longestEnd returns the first of the files whose paths have the most last parts in common with a written one, or "".
func longestEnd(written string, files []string) string {
	wanted := strings.Split(written, "/")
	best := ""
	most := 0
	for _, file := range files {
		parts := strings.Split(filepath.ToSlash(source.Absolute(file)), "/")
		common := 0
		for common < min(len(parts), len(wanted)) && parts[len(parts)-1-common] == wanted[len(wanted)-1-common] {
			common++
		}
		if common > most {
			best = file
			most = common
		}
	}
	return best
}

var treeID = regexp.MustCompile(`<BehaviorTree\s(?:[^>"']|"[^"]*"|'[^']*')*?\bID\s*=\s*(?:"([^"]*)"|'([^']*)')`)

// defining returns the files of the nearest ring that has any which define a tree.
func (p *project) defining(id string) []string {
	for r := range p.eachRing {
		if r.byID == nil {
			r.byID = p.index(r.trees)
		}
		if files := r.byID[id]; files != nil {
			return slices.Clone(files)
		}
	}
	return nil
}

func (p *project) index(files []string) map[string][]string {
	byID := map[string][]string{}
	for _, file := range files {
		for _, match := range treeID.FindAllStringSubmatch(p.textOf(file), -1) {
			id := unescape(cmp.Or(match[1], match[2]))
			byID[id] = append(byID[id], file)
		}
	}
	return byID
}
