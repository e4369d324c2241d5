package format

import (
	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/parallel"
	"github.com/rehearse/rehearse/internal/source"
)

// Files reads the files of one load, and reports what goes wrong.
type Files struct {
	Disk source.Disk
	Errs *source.Errors
	// Parsed, if set, is shared among loads, so that each file is parsed once.
	Parsed *Parsed
	// Sources is every path that was read, or looked for.
	Sources []string
}

// Parsed caches JSON and YAML files by path. It does not see later changes to them.
type Parsed = parallel.Memo[string, parsedFile]

type parsedFile struct {
	root    *doc.Value
	readErr error
	errs    source.Errors
}

// Beside resolves a path that is written in a file.
func (f *Files) Beside(path *doc.Value) string { return f.Disk.Beside(path.Pos.Name(), path.Text) }

// Open reads a file as text, or returns nil. From is where another file names it.
func (f *Files) Open(path string, from source.Pos) *source.File {
	f.Sources = append(f.Sources, path)
	file, err := f.Disk.Read(path)
	f.Errs.Add(from, err)
	return file
}

// Parse reads a JSON or YAML file, or returns nil. Other loads may share the result, so it must not be changed.
func (f *Files) Parse(path string, from source.Pos) *doc.Value {
	f.Sources = append(f.Sources, path)
	parsed := f.Parsed.Get(path, func() parsedFile { return parseFile(f.Disk, path) })
	f.Errs.Add(from, parsed.readErr)
	f.Errs.Add(from, parsed.errs)
	return parsed.root
}

func parseFile(disk source.Disk, path string) parsedFile {
	file, err := disk.Read(path)
	if err != nil {
		return parsedFile{readErr: err}
	}
	var parsed parsedFile
	parsed.root = doc.Parse(file, &parsed.errs)
	return parsed
}
