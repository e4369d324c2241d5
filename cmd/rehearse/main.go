// Command rehearse tests behaviour trees without the game or the robot.
//
// This package is flags and wiring. Each subcommand has a file of its name, which reads the flags, has package harness
// or an internal package do the work, and has package report print the result.
//
// A subcommand returns an exitStatus if it has already printed what went wrong. Any other error is printed here as
// bad input. A demand is a flag, such as --strict, that can fail a run in which every scenario passed.
package main

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// exitStatus is an error that only sets the exit status. Its cause has already been printed.
type exitStatus int

const (
	checkFailed exitStatus = 1
	badInput    exitStatus = 2
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func main() { os.Exit(execute()) }

// execute runs the command line, and returns the exit status.
func execute() int {
	limitMemory(0)
	err := newRoot().Execute()
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	if err != nil {
		printError(err)
		return int(badInput)
	}
	return 0
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "rehearse",
		Short: "Test behaviour trees without the game or the robot",
		Long: `rehearse ticks behaviour trees on a fake clock, in a scripted world.

Exit status: 0 all is well; 1 a check failed; 2 bad input or usage, or no scenario could be run.`,
		Example: `  rehearse init guard.json                 write a first scenario file for a tree
  rehearse test scenarios                  run every scenario file in a folder
  rehearse explore guard.scenario.yaml     search for the shortest way to break an invariant`,
		Version:       version(),
		SilenceUsage:  true,
		SilenceErrors: true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			finishWritesOnSignal(cmd)
			return refuseSharedReport(cmd.Flags())
		},
	}
	root.SetFlagErrorFunc(explainFlagError)
	root.AddCommand(newInit(), newTest(), newTrace(), newExplore(), newLint(), newMutate(), newGraph(), newSchema())
	return root
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
