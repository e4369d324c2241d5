package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"

	"github.com/rehearse/rehearse/golden"
	"github.com/rehearse/rehearse/internal/watch"
)

func (f *testFlags) keepTesting(ctx context.Context, paths []string) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends a long run at once
	options := watch.Options{WritesGoldens: f.update || !f.updateGiven && golden.Updating()}
	return watch.Run(ctx, paths, options, func(affected []string) {
		if err := f.test(affected); err != nil && !errors.As(err, new(exitStatus)) {
			printError(err)
		}
		fmt.Fprint(os.Stderr, "watching for changes; Ctrl-C stops\n\n")
	})
}
