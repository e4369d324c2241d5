package report

import (
	"strings"
	"testing"
)

func TestOnlyOurColoursReachTheTerminal(t *testing.T) {
	var out strings.Builder
	p := Printer{Out: &out, Colour: true}
	p.printf("%s %s\n", p.paint(green, "a\x1b[0m"), "\x1b[32mb")
	if want := "\x1b[32m" + `a\x1b[0m` + "\x1b[0m " + `\x1b[32mb` + "\n"; out.String() != want {
		t.Errorf("want %q, got %q", want, out.String())
	}
}
