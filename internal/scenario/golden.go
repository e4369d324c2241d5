package scenario

import (
	"crypto/sha256"
	"fmt"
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

const (
	maxSlugBytes = 200
	hashBytes    = 4 // of the hash that may complete a slug
)

var (
	windowsDevice = regexp.MustCompile(`^(con|prn|aux|nul|com\d|lpt\d)$`)
	plainWord     = regexp.MustCompile(`[\pL\p{Nd}]+`)
	wordWithMarks = regexp.MustCompile(`[\pL\p{Nd}][\pL\p{Nd}\pM]*`)
)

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

// SharedGolden is the error for a scenario whose golden another has too.
func SharedGolden(sc, twin *Scenario) error {
	return source.Errorf(sc.Pos, "'%s' and '%s' (%v) would share the golden %s; rename one",
		source.Printable(sc.Name), source.Printable(twin.Name), twin.Pos, sc.Golden)
}

// Slug makes a file name of any text. Where the plain rule gives none that
// every system can use, a hash of the text completes it.
// Stored goldens are found by it, so its rule must not change.
func Slug(name string) string {
	return slugOf(name, plainWord)
}

func slugWithMarks(name string) string {
	return slugOf(name, wordWithMarks)
}

func slugOf(name string, word *regexp.Regexp) string {
	name = norm.NFC.String(name)
	words := word.FindAllString(strings.ToLower(name), -1)
	slug := strings.Join(words, "-")
	if slug != "" && len(slug) <= maxSlugBytes && !windowsDevice.MatchString(slug) {
		return slug
	}
	return withHash(slug, name)
}

// withHash cuts a slug to the limit, and adds a hash of the text.
func withHash(slug, text string) string {
	slug = slug[:min(len(slug), maxSlugBytes)]
	slug = strings.ToValidUTF8(slug, "") // the cut may have split a character
	hash := sha256.Sum256([]byte(text))
	return strings.TrimPrefix(fmt.Sprintf("%s-%x", slug, hash[:hashBytes]), "-")
}
