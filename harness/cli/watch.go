package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/rehearse/rehearse/golden"
	"github.com/rehearse/rehearse/internal/watch"
)

// testOnEachChange is "test --watch". It runs until Ctrl-C, whatever the tests do.
func (f *testFlags) testOnEachChange(ctx context.Context, paths []string) error {
	if !f.ownsProcess {
		return errors.New("--watch never ends, so a Go test cannot use it")
	}
	if err := f.checkOnDisk("--watch"); err != nil {
		return err
	}
	ctx, stop := f.untilInterrupt(ctx)
	defer stop()
	options := watch.Options{Loader: f.loader, WritesGoldens: f.writesGoldens()}
	return watch.Run(ctx, paths, options, func(affected []string) {
		err := f.test(affected)
		alreadyPrinted := errors.As(err, new(exitStatus))
		if err != nil && !alreadyPrinted {
			f.printError(err)
		}
		_, _ = fmt.Fprint(f.stderr, "watching for changes; Ctrl-C stops\n\n")
	})
}

func (f *testFlags) writesGoldens() bool {
	if f.updateGiven {
		return f.update
	}
	return golden.Updating()
}
