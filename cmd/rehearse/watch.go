package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/rehearse/rehearse/golden"
	"github.com/rehearse/rehearse/internal/watch"
)

// testOnEachChange is "test --watch". It runs until Ctrl-C, whatever the tests do.
func (f *testFlags) testOnEachChange(ctx context.Context, paths []string) error {
	ctx, stop := untilInterrupt(ctx)
	defer stop()
	options := watch.Options{WritesGoldens: f.writesGoldens()}
	return watch.Run(ctx, paths, options, func(affected []string) {
		err := f.test(affected)
		alreadyPrinted := errors.As(err, new(exitStatus))
		if err != nil && !alreadyPrinted {
			printError(err)
		}
		fmt.Fprint(os.Stderr, "watching for changes; Ctrl-C stops\n\n")
	})
}

func (f *testFlags) writesGoldens() bool {
	if f.updateGiven {
		return f.update
	}
	return golden.Updating()
}
