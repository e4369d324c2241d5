package cli_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/harness/cli"
)

// recorder takes the place of a test that may fail.
type recorder struct {
	testing.TB
	log      strings.Builder
	failures []string
}

func (r *recorder) Output() io.Writer { return &r.log }

func (r *recorder) Errorf(format string, args ...any) {
	r.failures = append(r.failures, fmt.Sprintf(format, args...))
}

// weakFiles has a scenario in which the mob is never hurt, and a variable that nothing reads.
var weakFiles = harness.WithFS(fstest.MapFS{"a.scenario.yaml": {Data: []byte(`
go: true
tree: {type: reactiveSelector, children: [{type: condition, name: hurt}, {type: idle}]}
vars: {spare: 1}
scenarios: [{name: it idles, steps: [{expect: {running: [yawn]}}]}]`)}})

func TestAnyStatusButZeroFailsTheTest(t *testing.T) {
	for _, c := range []struct {
		line   string
		status int
		log    string
	}{
		{"test --cover-min 10", 0, "hurt is missing: success"},
		{"test --cover-min 100", 1, "below the minimum of 100%"},
		{"mutate --min-score 100", 1, "survived  a.scenario.yaml:3"},
		{"lint", 0, "nothing reads the variable 'spare'"},
		{"lint --strict", 1, "nothing reads the variable 'spare'"},
		{"trace a.scenario.yaml --why yawn", 0, "yawn"},
		{"test missing", 2, "there is no missing"},
		{"test --watch", 2, "a Go test cannot use it"},
		{"init tree.yaml", 2, "init needs files on the disk"},
		{"tset", 2, "unknown command"},
	} {
		t.Run(c.line, func(t *testing.T) {
			g := NewWithT(t)
			r := &recorder{TB: t}
			cli.Test(r, strings.Fields(c.line), bound, weakFiles)
			g.Expect(r.log.String()).To(ContainSubstring(c.log))
			if c.status == 0 {
				g.Expect(r.failures).To(BeEmpty())
			} else {
				g.Expect(r.failures).To(ConsistOf(fmt.Sprintf("rehearse %s: exit status %d", c.line, c.status)))
			}
		})
	}
}

func TestNoCommandFailsTheTest(t *testing.T) {
	r := &recorder{TB: t}
	cli.Test(r, nil)
	NewWithT(t).Expect(r.failures).To(ConsistOf(ContainSubstring("needs a command")))
}

func TestThePageHasTheRunOfGoCode(t *testing.T) {
	page := filepath.Join(t.TempDir(), "report.html")
	cli.Test(t, []string{"test", "--html", page}, bound, weakFiles)
	NewWithT(t).Expect(os.ReadFile(page)).To(And(ContainSubstring("it idles"), ContainSubstring("yawn")))
}
