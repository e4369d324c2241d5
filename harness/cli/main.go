package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/rehearse/rehearse/harness"
)

// exitStatus is an error that only sets the exit status. Its cause has already been printed.
type exitStatus int

const (
	checkFailed exitStatus = 1
	badInput    exitStatus = 2
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// Main is the whole rehearse command. It reads the process's arguments, and exits with the command's status.
// Every subcommand loads its files with the options, of which [harness.Bind] is the usual one.
// A flag overrides an option for the same thing.
func Main(options ...harness.Option) {
	p := newProgram(options, os.Stdout, os.Stderr)
	p.ownsProcess = true
	p.limitMemory(0)
	os.Exit(p.execute(context.Background(), os.Args[1:]))
}

// execute runs a command line, and returns the exit status.
// A subcommand returns an exitStatus if it has already printed what went wrong. Any other error is bad input.
func (p *program) execute(ctx context.Context, args []string) int {
	root := p.newRoot()
	root.SetArgs(append([]string{}, args...)) // given nil, cobra would read the process's arguments
	root.SetOut(p.stdout)
	root.SetErr(p.stderr)
	err := root.ExecuteContext(ctx)
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	if err != nil {
		p.printError(err)
		return int(badInput)
	}
	return 0
}

func (p *program) newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "rehearse",
		Short: "Test behaviour trees without the game or the robot",
		Long: `rehearse ticks behaviour trees on a fake clock, in a scripted world.

Exit status: 0 all is well; 1 a check failed; 2 bad input or usage, or no scenario could be run.`,
		Example: `  rehearse init guard.json                 write a first scenario file for a tree
  rehearse test scenarios                  run every scenario file in a folder
  rehearse explore guard.scenario.yaml     search for the shortest way to break an invariant`,
		Version:       versionText(),
		SilenceUsage:  true,
		SilenceErrors: true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			if p.ownsProcess {
				finishWritesOnSignal(cmd)
			}
			return refuseSharedReport(cmd.Flags())
		},
	}
	root.SetFlagErrorFunc(explainFlagError)
	root.AddCommand(p.newInit(), p.newTest(), p.newTrace(), p.newExplore())
	root.AddCommand(p.newDiff(), p.newGenerate(), p.newReplay())
	root.AddCommand(p.newLint(), p.newMutate(), p.newGraph(), p.newSchema())
	return root
}
