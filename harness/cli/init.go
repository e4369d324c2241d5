package cli

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rehearse/rehearse/internal/format"
	"github.com/rehearse/rehearse/internal/shell"
	"github.com/rehearse/rehearse/internal/source"
	"github.com/rehearse/rehearse/internal/starter"
)

func (p *program) newInit() *cobra.Command {
	var robot format.Robot
	command := &cobra.Command{
		Use:   "init TREE",
		Short: "Write a first scenario file for a tree",
		Long: "Write <stem>.scenario.yaml beside a JSON, YAML or XML tree: a variable for each condition, " +
			"a script for each leaf,\nthe inputs for a search, and one scenario that passes. It never overwrites.",
		Example: `  rehearse init guard.json
  rehearse init navigate.xml --nav2 jazzy`,
		Args:              oneArgument,
		ValidArgsFunction: completeInputs,
		RunE: func(_ *cobra.Command, args []string) error {
			robot.RosDistro = os.Getenv("ROS_DISTRO")
			return p.writeStarter(args[0], robot)
		},
	}
	command.Flags().StringVar(&robot.Nav2, "nav2", "",
		"the `release` of Nav2: humble, jazzy, kilted or lyrical (default: from ROS_DISTRO, or from the tree)")
	return command
}

func (p *program) writeStarter(treePath string, robot format.Robot) error {
	if err := p.checkOnDisk("init"); err != nil {
		return err
	}
	written, err := starter.WriteWith(p.loader, treePath, robot)
	if err != nil {
		return err
	}
	p.printWarnings(written.Warnings)
	lines := append([]string{"wrote " + source.Printable(written.Path)}, written.Choices...)
	said := source.Safe(strings.Join(lines, "\n"))
	_, err = fmt.Fprintf(p.stdout, "%s\nnext: %s test %s\n", said, p.name(), shell.Path(written.Path))
	return err
}
