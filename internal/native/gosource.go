package native

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/rehearse/rehearse/internal/parallel"
	"github.com/rehearse/rehearse/internal/source"
)

// goFiles has each Go file that has built a node, by its path when it was compiled.
var goFiles parallel.Memo[string, *source.File]

// goPosition returns the place of the first word on a line of Go.
func goPosition(path string, line int) source.Pos {
	file := goFiles.Get(path, func() *source.File { return readGoFile(path) })
	text := file.Line(line)
	indent := len(text) - len(strings.TrimLeft(text, " \t"))
	return source.Pos{File: file, Line: line, Column: indent + 1}
}

// readGoFile names a file from the working folder, if it lies below that.
// The file has no text if the program runs where its source is not.
func readGoFile(path string) *source.File {
	text, _ := os.ReadFile(path)
	name, err := filepath.Rel(source.Absolute("."), path)
	if err != nil || !filepath.IsLocal(name) {
		name = path
	}
	return source.NewFile(name, string(text))
}
