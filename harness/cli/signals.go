package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/rehearse/rehearse/internal/atomicfile"
)

// interruptedStatus is what shells report for a command that Ctrl-C ended.
const interruptedStatus = 130

// untilInterrupt returns a context that the first Ctrl-C ends. A second Ctrl-C ends the process at once.
func (p *program) untilInterrupt(parent context.Context) (context.Context, context.CancelFunc) {
	if !p.ownsProcess {
		return context.WithCancel(parent)
	}
	ctx, stop := signal.NotifyContext(parent, os.Interrupt)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}

// finishWritesOnSignal keeps a signal from ending a command in the middle of replacing a file.
func finishWritesOnSignal(cmd *cobra.Command) {
	switch cmd.Name() {
	case "test":
		watching, _ := cmd.Flags().GetBool("watch")
		go endOnSignal(catchSignals(), watching)
	case "explore":
		go endOnSignal(catchSignals(), true)
	}
}

// catchSignals catches the signals that would end the process.
func catchSignals() chan os.Signal {
	caught := make(chan os.Signal, 2) // room for both that endOnSignal may read
	for _, ending := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(ending) {
			signal.Notify(caught, ending)
		}
	}
	return caught
}

// endOnSignal waits for a signal, lets the writes finish, and sends the signal again with no handler.
// The shell thus sees that the signal ended the process.
func endOnSignal(caught chan os.Signal, commandHandlesFirstInterrupt bool) {
	received := <-caught
	if commandHandlesFirstInterrupt && received == os.Interrupt {
		received = <-caught
	}
	// A signal often comes twice, to the process and to its group, so it stays caught until the writes are done.
	atomicfile.StopWriting()
	signal.Reset(received)
	self, err := os.FindProcess(os.Getpid())
	if err == nil {
		err = self.Signal(received)
	}
	if err != nil { // Windows cannot send one
		os.Exit(interruptedStatus)
	}
}
