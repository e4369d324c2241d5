package source

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const mebibyte = 1 << 20

// MaxFileSize is the largest file that is read.
const MaxFileSize = 16 * mebibyte

// Disk is where files come from: an fs.FS or, if that is nil, the operating system.
type Disk struct {
	FS       fs.FS
	Listings *Listings // nil to list a folder anew for each file that is missing
}

// Stat describes a file.
func (d Disk) Stat(name string) (fs.FileInfo, error) {
	if d.FS != nil {
		return fs.Stat(d.FS, name)
	}
	return os.Stat(name)
}

// ReadDir lists a folder in name order.
func (d Disk) ReadDir(name string) ([]fs.DirEntry, error) {
	if d.FS != nil {
		return fs.ReadDir(d.FS, name)
	}
	return os.ReadDir(name)
}

// ReadFile returns a file's bytes.
func (d Disk) ReadFile(name string) ([]byte, error) {
	if d.FS != nil {
		return fs.ReadFile(d.FS, name)
	}
	return os.ReadFile(name)
}

// ReadStart returns a file's bytes, up to a limit.
func (d Disk) ReadStart(name string, limit int64) ([]byte, error) {
	file, err := d.open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, limit))
}

func (d Disk) open(name string) (fs.File, error) {
	if d.FS != nil {
		return d.FS.Open(name)
	}
	return os.Open(name)
}

// Join joins the parts of a path.
func (d Disk) Join(parts ...string) string {
	if d.FS != nil {
		return path.Join(parts...)
	}
	return filepath.Join(parts...)
}

// Beside resolves a path that is written in a file. Either kind of slash will
// do, so that a file written on Windows works everywhere.
func (d Disk) Beside(file, written string) string {
	if d.FS == nil && filepath.IsAbs(written) {
		return written
	}
	return d.Join(file, "..", strings.ReplaceAll(written, `\`, "/"))
}

// Read reads a file as text.
func (d Disk) Read(name string) (*File, error) {
	info, err := d.Stat(name)
	switch {
	case err != nil:
		return nil, d.Explain(name, err)
	case info.IsDir():
		return nil, fmt.Errorf("cannot read %s: it is a folder, and a file is needed here", name)
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("cannot read %s: it is not an ordinary file", name)
	case info.Size() > MaxFileSize:
		return nil, fmt.Errorf("cannot read %s: it is larger than the limit of %d MiB", name, MaxFileSize/mebibyte)
	}
	data, err := d.ReadFile(name)
	if err != nil {
		return nil, d.Explain(name, err)
	}
	return Decode(name, data)
}

// Explain rewords an error in opening a path, and suggests a neighbour for one that is missing.
func (d Disk) Explain(name string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot read %s: %w", name, err)
	}
	base := filepath.Base(name)
	folder := d.Join(name, "..")
	near := nearest(base, d.neighbours(folder, base))
	if !near.found || near.looksTheSame {
		return fmt.Errorf("there is no %s", name)
	}
	return fmt.Errorf("there is no %s%s", name, near.hint(base))
}

// Decode turns bytes into text: UTF-8, or UTF-16 with a byte order mark.
func Decode(name string, data []byte) (*File, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(encoding.UTF8Validator), data)
	f := NewFile(name, string(text))
	if err != nil {
		return nil, Errorf(f.At(len(f.Text)), "this is not UTF-8 text; save the file as UTF-8")
	}
	if at := strings.IndexByte(f.Text, 0); at >= 0 {
		return nil, Errorf(f.At(at), "this is not UTF-8 text, as it has a NUL character; save the file as UTF-8")
	}
	return f, nil
}

// Absolute returns a path from the root, so that two spellings of it compare
// equal. If the working folder is not known, it returns the path as it is.
func Absolute(path string) string {
	if whole, err := filepath.Abs(path); err == nil {
		return whole
	}
	return path
}

// HasExtension reports whether a path ends in one of some extensions, in any letter case.
func HasExtension(path string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(path)))
}
