package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"github.com/rehearse/rehearse/internal/atomicfile"
	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/links"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/source"
)

var (
	errOwnName   = errors.New("that looks like one of your own files; name the report to write")
	errNotReport = errors.New("that file is not a report of rehearse's, and would be lost; name another, or remove it")
	errFolder    = errors.New("that is a folder; name the report to write")
)

// reportFlag is a file to write. It refuses one that a forgotten or mistyped value would destroy.
type reportFlag struct{ path string }

func (f *reportFlag) Type() string   { return "FILE" }
func (f *reportFlag) String() string { return "" }

func (f *reportFlag) Set(path string) error {
	if strings.HasPrefix(path, "-") {
		return fmt.Errorf("that looks like a flag; name the report, or write ./%s for a file of that name", path)
	}
	if path != "" {
		if err := checkReportPath(path); err != nil {
			return err
		}
	}
	f.path = path
	return nil
}

// refuseSharedReport catches two flags that name one file, where the second report would replace the first.
func refuseSharedReport(flags *pflag.FlagSet) (err error) {
	flagOfFile := map[string]string{}
	flags.Visit(func(flag *pflag.Flag) {
		report, ok := flag.Value.(*reportFlag)
		if !ok || report.path == "" || isStream(report.path) {
			return
		}
		file := links.Resolve(report.path)
		if other, taken := flagOfFile[file]; taken {
			err = fmt.Errorf("--%s and --%s both name %s; give each report its own file", other, flag.Name, report.path)
		}
		flagOfFile[file] = flag.Name
	})
	return err
}

// checkReportPath accepts a stream, a new file, an empty file and a report.
func checkReportPath(path string) error {
	if isStream(path) {
		return nil
	}
	if hasInputExtension(path) || hasInputExtension(links.Resolve(path)) {
		return errOwnName
	}
	info, err := os.Stat(path)
	isFolder := err == nil && info.IsDir()
	endsInSeparator := os.IsPathSeparator(path[len(path)-1])
	if isFolder || endsInSeparator {
		return errFolder
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if info.Size() > 0 {
		if err := checkIsReport(path); err != nil {
			return err
		}
	}
	return atomicfile.CheckWritable(path)
}

func hasInputExtension(path string) bool {
	return source.HasExtension(path, doc.Extensions...) || source.HasExtension(path, scenario.GoldenExt)
}

// isStream reports whether a path is a device, a pipe or the command's own output. None of them may be read.
func isStream(path string) bool {
	info, err := os.Stat(path)
	isDeviceOrPipe := err == nil && !info.IsDir() && !info.Mode().IsRegular()
	return isDeviceOrPipe || ownOutput(path) != nil
}

// ownOutput returns standard output or error if a path leads to it. Either may be redirected to an ordinary file.
func ownOutput(path string) *os.File {
	info, err := os.Stat(path)
	if err != nil {
		return nil
	}
	for _, output := range []*os.File{os.Stdout, os.Stderr} {
		if open, err := output.Stat(); err == nil && os.SameFile(info, open) {
			return output
		}
	}
	return nil
}
