package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/source"
)

// explainFlagError adds a suggestion, if there is one, and where to find help.
func explainFlagError(cmd *cobra.Command, err error) error {
	hint := ""
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var known []string
		cmd.Flags().VisitAll(func(f *pflag.Flag) { known = append(known, "--"+f.Name) })
		hint = source.Suggest("--"+unknown.GetSpecifiedName(), known)
	}
	return fmt.Errorf("%w%s\nsee '%s --help'", err, hint, cmd.CommandPath())
}

// completeInputs has the shell offer the files that could be trees or scenario files.
func completeInputs(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var extensions []cobra.Completion
	for _, extension := range scenario.TreeExtensions() {
		extensions = append(extensions, strings.TrimPrefix(extension, "."))
	}
	return extensions, cobra.ShellCompDirectiveFilterFileExt
}

// oneArgument names what is missing, which cobra.ExactArgs does not.
func oneArgument(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("want one file, got %d\nusage: %s", len(args), cmd.UseLine())
	}
	return nil
}

func pathsOrHere(args []string) []string {
	if len(args) == 0 {
		return []string{"."}
	}
	return args
}

// refuseFlagsAsValues catches a forgotten value, as in --tag --strict, which would drop the next flag in silence.
func refuseFlagsAsValues(cmd *cobra.Command, _ []string) (err error) {
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		for _, value := range valuesOf(flag) {
			word, _, _ := strings.Cut(value, "=")
			name, hasDashes := strings.CutPrefix(word, "--")
			if hasDashes && cmd.Flags().Lookup(name) != nil {
				err = fmt.Errorf("--%s needs a value, and %s is a flag", flag.Name, word)
			}
		}
	})
	return err
}

// valuesOf lists every value of a flag that can be given several times.
func valuesOf(flag *pflag.Flag) []string {
	if list, ok := flag.Value.(interface{ GetSlice() []string }); ok {
		return list.GetSlice()
	}
	return []string{flag.Value.String()}
}
