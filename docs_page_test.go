package rehearse_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
)

// checkPage follows a page from top to bottom as a reader would, and returns all that is untrue in it.
// CONTRIBUTING.md gives the rules.
func checkPage(path string) error {
	text := read(path)
	page, err := parseMarkdown(text)
	if err != nil {
		return err
	}
	r := &reader{dir: newWorkspace(text)}
	var errs []error
	for _, b := range page.blocks {
		errs = append(errs, atLine(b.line, r.checkBlock(b)))
	}
	errs = append(errs, r.checkSaved(""), checkLinks(path, page.prose))
	return errors.Join(errs...)
}

// reader saves a page's files and types its commands, in one folder.
type reader struct {
	dir string
	// unchecked is the saved blocks that wait for the next console block, which may show what they do.
	unchecked []block
}

func (r *reader) checkBlock(b block) error {
	if strings.TrimSpace(b.code) == "" {
		return errors.New("the block is empty")
	}
	switch b.marker {
	case "":
		return r.checkUnmarked(b)
	case "file", "append":
		return r.save(b)
	case "from":
		return checkFileExcerpt(b)
	case "output":
		return checkExampleOutput(b)
	default:
		return fmt.Errorf("unknown marker %q; there are file, append, from and output", b.marker)
	}
}

func (r *reader) checkUnmarked(b block) error {
	switch b.language {
	case "console":
		if err := checkConsole(r.dir, b.code); err != nil {
			r.unchecked = nil // Their errors would only repeat this one.
			return err
		}
		return r.checkSaved(b.code)
	case "sh":
		return checkRunByCI(b.code)
	case "yaml", "json":
		return checkStandalone(b)
	default:
		return fmt.Errorf("nothing checks a block in the language %q with no marker", b.language)
	}
}

// checkStandalone checks an example that the page does not save. No command can show what it does, so it must pass.
func checkStandalone(b block) error {
	name := "example.scenario." + b.language
	if hasKey(b.code, "type") {
		name = "example." + b.language
	}
	path := filepath.Join(GinkgoT().TempDir(), name)
	write(path, b.code)
	return checkExample(path, "")
}

// save writes a block marked file=NAME, or adds one marked append=NAME to its file.
func (r *reader) save(b block) error {
	name := b.argument
	if !slices.Contains([]string{"yaml", "json", "xml"}, b.language) {
		return errors.New("only a tree or a scenario file can be saved")
	}
	if err := checkFileName(name, b.language); err != nil {
		return err
	}
	if slices.ContainsFunc(r.unchecked, func(saved block) bool { return saved.argument == name }) {
		// This is the last chance to check what the file has now.
		if err := r.checkSaved(""); err != nil {
			return err
		}
	}

	path := filepath.Join(r.dir, name)
	text := b.code
	if b.marker == "append" {
		before, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		text = string(before) + text
	}
	write(path, text)
	r.unchecked = append(r.unchecked, b)
	return nil
}

// checkSaved checks the files that wait for it. shown is the console block that follows them, if there is one.
func (r *reader) checkSaved(shown string) error {
	var errs []error
	for _, b := range r.unchecked {
		if err := checkExample(filepath.Join(r.dir, b.argument), shown); err != nil {
			errs = append(errs, fmt.Errorf("%s, saved at line %d: %w", b.argument, b.line, err))
		}
	}
	r.unchecked = nil
	return errors.Join(errs...)
}

// extensions has, for each language of a block, the kinds of file that it can be saved as or quoted from.
var extensions = map[string][]string{
	"go":   {".go"},
	"json": {".json"},
	"text": {".trace"},
	"xml":  {".xml"},
	"yaml": {".yaml", ".yml"},
}

func checkFileName(name, language string) error {
	if !filepath.IsLocal(name) {
		return fmt.Errorf("%q is not a path within the folder", name)
	}
	if !slices.Contains(extensions[language], filepath.Ext(name)) {
		return fmt.Errorf("%s is not a file in the language %q", name, language)
	}
	return nil
}
