package cli

import (
	"strings"
	"testing"

	"github.com/rehearse/rehearse/harness"
)

// Test runs one command line, such as {"mutate", "--min-score", "90"}, within a Go test.
// What the command prints goes to the test's log, and any exit status but 0 fails the test.
// Under Ginkgo, pass GinkgoTB().
func Test(t testing.TB, args []string, options ...harness.Option) {
	t.Helper()
	if len(args) == 0 {
		t.Errorf(`cli.Test needs a command, such as "test" or "lint"`)
		return
	}
	log := t.Output()
	status := newProgram(options, log, log).execute(t.Context(), args)
	if status != 0 {
		t.Errorf("rehearse %s: exit status %d", strings.Join(args, " "), status)
	}
}
