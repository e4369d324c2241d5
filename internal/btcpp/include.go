package btcpp

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/lintrule"
	"github.com/rehearse/rehearse/internal/source"
)

// maxIncludes bounds the includes, which links can make endless without repeating a path.
const maxIncludes = 1000

const addAVersion = "add 'version: 4' or 'version: 3' under 'btcpp' in the scenario file"

// include reads the file that an <include> names. It returns nil after an error.
func (l *library) include(e *element) *document {
	l.includes++
	path := e.attribute("path")
	switch rosPackage := e.attribute("ros_pkg"); {
	case len(*l.Errs) > 0 && l.includes > maxIncludes:
	case l.includes > maxIncludes:
		l.Errs.Addf(e.pos, "the tree's files have more than the limit of %d includes", maxIncludes)
	case path == nil:
		l.Errs.Addf(e.pos, "<include> needs a path")
	case rosPackage != nil && !l.findsFiles():
		l.Errs.Addf(rosPackage.pos, "ros_pkg needs a version, to look for the package: %s", addAVersion)
	case rosPackage != nil:
		return l.includeFromPackage(*rosPackage, *path)
	default:
		return l.includeByPath(*path)
	}
	return nil
}

func (l *library) includeFromPackage(name, path attribute) *document {
	if file := l.project.inPackage(name.value, path.value); file != "" {
		l.noteSought(file)
		return l.document(file, path.pos)
	}
	if file := l.findByEnd(path); file != "" {
		return l.document(file, path.pos)
	}
	l.guesses.includes.Missing = append(l.guesses.includes.Missing, name.value+"/"+path.value)
	l.forMissingFile().Addf(name.pos, "no package.xml near this file names a package '%s' that has %s\n"+
		"if the tree needs that file, list it under 'include' in the scenario file's 'btcpp'",
		source.Brief(name.value), source.Brief(path.value))
	return nil
}

// installed matches a path into a package's installed files.
var installed = regexp.MustCompile(`(?:^|/)share/([^/]+)/(.+)$`)

func (l *library) includeByPath(path attribute) *document {
	written := l.Disk.Beside(path.pos.Name(), path.value)
	if l.project.isFile(written) || !l.findsFiles() {
		if filepath.IsAbs(path.value) {
			l.noteSought(written)
		}
		return l.document(written, path.pos)
	}
	if file := l.findByEnd(path); file != "" {
		return l.document(file, path.pos)
	}
	_, err := l.Disk.Read(written)
	l.guesses.includes.Missing = append(l.guesses.includes.Missing, path.value)
	l.forMissingFile().Add(path.pos, err)
	return nil
}

// forMissingFile is where a missing include goes. It may lie outside the checkout, and a
// scenario file can have actions stand in for its subtrees. Without those, they are errors of their own.
func (l *library) forMissingFile() *source.Errors {
	if l.Guess && !l.StandIns {
		return l.Errs
	}
	return l.Warnings
}

// findByEnd looks for a file that is not where a path says: first among those that the
// scenario file lists, and then in the project. It returns "" if there is none.
func (l *library) findByEnd(path attribute) string {
	written := strings.ReplaceAll(path.value, `\`, "/")
	var listed []string
	for _, other := range l.Include {
		listed = append(listed, other.Text)
	}
	if file := longestEnd(written, listed); file != "" {
		return file
	}
	file := ""
	if match := installed.FindStringSubmatch(written); match != nil {
		file = l.project.inPackage(match[1], match[2])
	}
	if file == "" {
		file = l.project.byEnd(written, path.pos.Name())
	}
	if file != "" {
		assumption := fmt.Sprintf("there is no %s, so %s is included in its place", source.Printable(path.value), file)
		l.assumeFile(lintrule.Assumption, path.pos, file, assumption)
	}
	return file
}

// findTree looks in the project's other files for a tree that those read so far lack. It may return nil.
func (l *library) findTree(id string, from source.Pos) *definition {
	if !l.findsFiles() {
		return nil
	}
	files := l.project.defining(id)
	files = slices.DeleteFunc(files, func(file string) bool {
		known := l.read[source.Absolute(file)]
		return known != nil && known.entered
	})
	if len(files) == 0 {
		return nil
	}
	l.enter(l.document(files[0], from))
	if l.trees[id] == nil {
		return nil
	}
	assumption := fmt.Sprintf("no included file has the tree '%s', so it is taken from %s",
		source.Printable(id), files[0])
	rule := lintrule.FoundNearby
	if len(files) > 1 {
		rule = lintrule.Assumption
		assumption += ", though " + files[1] + " has one too"
	}
	if !l.inUnusedTree {
		l.assumeFile(rule, from, files[0], assumption)
		l.guesses.includes.Rivals = append(l.guesses.includes.Rivals, files[1:]...)
	}
	return l.trees[id]
}

func (l *library) noteSought(file string) {
	l.guesses.includes.Sought = append(l.guesses.includes.Sought, file)
}

// assumeFile says that a file was found and not named.
func (l *library) assumeFile(rule string, pos source.Pos, file, assumption string) {
	l.noteSought(file)
	if !slices.Contains(l.guesses.files, file) {
		l.guesses.files = append(l.guesses.files, file)
	}
	if !l.Guess {
		rule = lintrule.Assumption
		assumption += "\nto confirm that, list the file under 'include' in the scenario file's 'btcpp'"
	}
	l.Warnings.Warnf(rule, pos, "%s", assumption)
}
