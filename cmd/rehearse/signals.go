package main

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/rehearse/rehearse/internal/atomicfile"
)

// interruptedStatus is what shells report for a command that Ctrl-C ended.
const interruptedStatus = 130

// finishWritesOnSignal delays the end of a command that replaces files until it has no temporary file.
func finishWritesOnSignal(cmd *cobra.Command) {
	switch cmd.Name() {
	case "test":
		watching, _ := cmd.Flags().GetBool("watch")
		go endOnSignal(catchSignals(), watching)
	case "explore":
		go endOnSignal(catchSignals(), true)
	}
}

// catchSignals catches those that would end the process.
func catchSignals() chan os.Signal {
	caught := make(chan os.Signal, 2)
	for _, ending := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(ending) {
			signal.Notify(caught, ending)
		}
	}
	return caught
}

// endOnSignal dies of the signal, so that a shell sees what it would have without a handler.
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
