package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shell"
)

// program is what all subcommands share: the caller's options, and where to print.
type program struct {
	options []harness.Option
	loader  scenario.Loader // as the options have set it
	stdout  io.Writer
	stderr  io.Writer
	// ownsProcess is false within a Go test, whose signals, memory limit and annotations are left alone.
	ownsProcess bool
}

func newProgram(options []harness.Option, stdout, stderr io.Writer) *program {
	return &program{options: options, loader: applied(options).Loader, stdout: stdout, stderr: stderr}
}

// applied returns what some options set. It is generic because package harness does not export that type.
func applied[Option ~func(*Config), Config any](options []Option) *Config {
	config := new(Config)
	for _, option := range options {
		option(config)
	}
	return config
}

// name is the command to suggest. The plain one cannot run bound code.
func (p *program) name() string {
	if p.loader.Code == nil {
		return "rehearse"
	}
	return shell.Word(filepath.Base(os.Args[0]))
}

// checkOnDisk refuses a feature that cannot work on an fs.FS.
func (p *program) checkOnDisk(feature string) error {
	if p.loader.Disk.FS != nil {
		return fmt.Errorf("%s needs files on the disk, so it cannot go with harness.WithFS", feature)
	}
	return nil
}
