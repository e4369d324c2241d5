package scenario

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/rehearse/rehearse/internal/source"
)

// A scenario's golden is golden/<stem>/<slug>.trace beside its file.
const (
	GoldenFolder = "golden"
	GoldenExt    = ".trace"
)

var (
	scenarioSuffix = regexp.MustCompile(`(?i)\.scenario\.(ya?ml|json)$`)
	windowsDevice  = regexp.MustCompile(`^(con|prn|aux|nul|com\d|lpt\d)$`)
)

// IsScenarioFile goes by the name.
func IsScenarioFile(path string) bool { return scenarioSuffix.MatchString(path) }

// Stem is a file's name without .scenario.*, or else without its extension.
func Stem(path string) string {
	stem := scenarioSuffix.ReplaceAllString(filepath.Base(path), "")
	if !IsScenarioFile(path) {
		stem = strings.TrimSuffix(stem, filepath.Ext(stem))
	}
	if strings.Trim(stem, ". ") == "" { // ".." must not lead out of the golden folder
		return "_" + stem + "_"
	}
	return stem
}

// GoldenDir is the folder of a file's goldens.
func GoldenDir(disk source.Disk, path string) string {
	return disk.Join(path, "..", GoldenFolder, Stem(path))
}

// Slug makes a file name of any text. Where the plain rule gives none that
// every system can use, a hash of the text completes it.
func Slug(name string) string {
	const longest = 200 // bytes
	name = norm.NFC.String(name)
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	slug := strings.Join(words, "-")
	if slug != "" && len(slug) <= longest && !windowsDevice.MatchString(slug) {
		return slug
	}
	hash := sha256.Sum256([]byte(name))
	return strings.TrimPrefix(fmt.Sprintf("%s-%x", strings.ToValidUTF8(slug[:min(len(slug), longest)], ""), hash[:4]), "-")
}

// Found is the scenario files under some paths.
type Found struct {
	Files   []string
	Folders []string // every folder that was searched
	Errors  source.Errors
}

// Find lists files as they are given, and searches folders for the names that
// wanted accepts. It passes over hidden folders and node_modules, and lists no file twice.
func Find(disk source.Disk, paths []string, wanted func(name string) bool) Found {
	var found Found
	seen := map[string]bool{}
	first := func(path string) bool {
		path = source.Absolute(path)
		defer func() { seen[path] = true }()
		return !seen[path]
	}
	var search func(dir string)
	search = func(dir string) {
		entries, err := disk.ReadDir(dir)
		if err != nil {
			found.Errors.Add(source.Pos{}, disk.Explain(dir, err))
		}
		found.Folders = append(found.Folders, dir)
		for _, entry := range entries {
			switch name, path := entry.Name(), disk.Join(dir, entry.Name()); {
			case strings.HasPrefix(name, ".") || name == "node_modules":
			case entry.IsDir() && first(path):
				search(path)
			case !entry.IsDir() && wanted(name) && first(path):
				found.Files = append(found.Files, path)
			}
		}
	}
	for _, path := range paths {
		path = disk.Join(path)
		switch info, err := disk.Stat(path); {
		case err != nil:
			found.Errors.Add(source.Pos{}, disk.Explain(path, err))
		case !first(path):
		case info.IsDir():
			search(path)
		default:
			found.Files = append(found.Files, path)
		}
	}
	return found
}
