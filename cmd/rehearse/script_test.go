package main

import (
	"errors"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rehearse/rehearse/internal/recording"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"rehearse": main}) }

// TestScripts runs the command as a user would. Each script opens with the rule that it proves.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		RequireUniqueNames:  true,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "btlog": btlog},
	})
}

// exits N ARGS... runs rehearse with ARGS, and fails unless its exit status is N.
func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) == 0 {
		ts.Fatalf("usage: exits N ARGS...")
	}
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	got := 0
	err = ts.Exec("rehearse", args[1:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if got != want {
		ts.Fatalf("want exit status %d, got %d", want, got)
	}
}

// btlog LOG TEXT writes a log. The text's first line is a tree, and each other is a burst: see [recording.BTLog].
func btlog(ts *testscript.TestScript, _ bool, args []string) {
	lines := strings.Split(strings.TrimSpace(ts.ReadFile(args[1])), "\n")
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), recording.BTLog(lines[0], lines[1:]...), 0o600))
}
