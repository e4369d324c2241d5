package main

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/source"
)

func explainFlag(cmd *cobra.Command, err error) error {
	hint := ""
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var known []string
		cmd.Flags().VisitAll(func(f *pflag.Flag) { known = append(known, "--"+f.Name) })
		hint = source.Suggest("--"+unknown.GetSpecifiedName(), known)
	}
	return fmt.Errorf("%w%s\nsee '%s --help'", err, hint, cmd.CommandPath())
}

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
		values := []string{flag.Value.String()}
		if list, ok := flag.Value.(interface{ GetSlice() []string }); ok {
			values = list.GetSlice()
		}
		for _, value := range values {
			name, _, _ := strings.Cut(value, "=")
			if strings.HasPrefix(name, "--") && cmd.Flags().Lookup(name[len("--"):]) != nil {
				err = fmt.Errorf("--%s needs a value, and %s is a flag", flag.Name, name)
			}
		}
	})
	return err
}

// patternFlag is regular expressions, of which any one must match. With none, everything matches.
type patternFlag struct{ patterns []*regexp.Regexp }

func (f *patternFlag) Type() string   { return "REGEXP" }
func (f *patternFlag) String() string { return "" }

func (f *patternFlag) GetSlice() (texts []string) {
	for _, pattern := range f.patterns {
		texts = append(texts, pattern.String())
	}
	return texts
}

func (f *patternFlag) Set(text string) error {
	pattern, err := regexp.Compile(text)
	if err == nil {
		f.patterns = append(f.patterns, pattern)
	}
	return err
}

func (f *patternFlag) matches(name string) bool {
	return f.patterns == nil || slices.ContainsFunc(f.patterns, func(p *regexp.Regexp) bool { return p.MatchString(name) })
}

// unmatched warns of each pattern that matches none of some scenarios' names.
func (f *patternFlag) unmatched(names []string) (warnings harness.Problems) {
	for _, pattern := range f.patterns {
		if !slices.ContainsFunc(names, pattern.MatchString) {
			warnings = append(warnings, problemf("no scenario's name matches --run '%v'", pattern))
		}
	}
	return warnings
}

// shardFlag is part I of N, counted from 1. Unset, both are 0.
type shardFlag struct{ part, of int }

func (f *shardFlag) Type() string   { return "I/N" }
func (f *shardFlag) String() string { return "" }

func (f *shardFlag) Set(text string) error {
	part, of, _ := strings.Cut(text, "/")
	var partErr, ofErr error
	f.part, partErr = strconv.Atoi(part)
	f.of, ofErr = strconv.Atoi(of)
	if partErr != nil || ofErr != nil || f.part < 1 || f.part > f.of {
		return errors.New("want I/N with I from 1 to N, such as 2/4")
	}
	return nil
}

// percentFlag is a number from 0 to 100.
type percentFlag struct {
	value float64
	set   bool
}

func (f *percentFlag) Type() string   { return "PERCENT" }
func (f *percentFlag) String() string { return "" }

func (f *percentFlag) Set(text string) (err error) {
	f.set = true
	if f.value, err = strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64); err != nil || !(f.value >= 0 && f.value <= 100) {
		return errors.New("want a number from 0 to 100")
	}
	return nil
}
