package scenario

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/rehearse/rehearse/internal/source"
)

// A scenario's golden is golden/<stem>/<slug>.trace beside its file.
const (
	GoldenFolder = "golden"
	GoldenExt    = ".trace"
)

const maxSlugBytes = 200

var (
	scenarioSuffix = regexp.MustCompile(`(?i)\.scenario\.(ya?ml|json)$`)
	windowsDevice  = regexp.MustCompile(`^(con|prn|aux|nul|com\d|lpt\d)$`)
	word           = regexp.MustCompile(`[\pL\p{Nd}]+`)
	wordWithMarks  = regexp.MustCompile(`[\pL\p{Nd}][\pL\p{Nd}\pM]*`)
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

// GoldenPath is where a scenario's golden is, unless it is at its [DistinctGoldenPath].
func GoldenPath(disk source.Disk, path, name string) string {
	return disk.Join(GoldenDir(disk, path), Slug(name)+GoldenExt)
}

// DistinctGoldenPath tells apart names that have one slug but other combining marks, such as काम and कीमा.
func DistinctGoldenPath(disk source.Disk, path, name string) string {
	slug := slugWithMarks(name)
	return disk.Join(GoldenDir(disk, path), withHash(slug, slug)+GoldenExt)
}

// Slug makes a file name of any text. Where the plain rule gives none that
// every system can use, a hash of the text completes it.
// Stored goldens are found by it, so its rule must not change.
func Slug(name string) string {
	return slugOf(name, word)
}

func slugWithMarks(name string) string {
	return slugOf(name, wordWithMarks)
}

func slugOf(name string, word *regexp.Regexp) string {
	name = norm.NFC.String(name)
	slug := strings.Join(word.FindAllString(strings.ToLower(name), -1), "-")
	if slug != "" && len(slug) <= maxSlugBytes && !windowsDevice.MatchString(slug) {
		return slug
	}
	return withHash(slug, name)
}

// withHash cuts a slug to the limit, and adds a hash of the text.
func withHash(slug, text string) string {
	slug = strings.ToValidUTF8(slug[:min(len(slug), maxSlugBytes)], "")
	hash := sha256.Sum256([]byte(text))
	return strings.TrimPrefix(fmt.Sprintf("%s-%x", slug, hash[:4]), "-")
}
