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
