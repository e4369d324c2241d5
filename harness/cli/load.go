package cli

import (
	"fmt"

	"github.com/rehearse/rehearse/internal/scenario"
)

// loadWithTree loads a file and prints its warnings. It refuses a file whose tree only Go code can build.
func (p *program) loadWithTree(load func(string) (*scenario.File, error), path string) (*scenario.File, error) {
	file, err := load(path)
	if err == nil && file.NeedsGo {
		err = fmt.Errorf("%s needs Go code, so only a Go test can run it", path)
	}
	p.printWarnings(file.Warnings)
	return file, err
}
