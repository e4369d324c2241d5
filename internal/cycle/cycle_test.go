package cycle_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rehearse/rehearse/internal/cycle"
)

func TestFind(t *testing.T) {
	for text, want := range map[string]string{
		"":                      "",
		"abab":                  "abab",
		"aaaa":                  "aaaa",
		"ababab":                "ab(2×2)",
		"xababababay":           "xab(2×3)ay",
		"abababcdecdecde":       "ab(2×2)cde(3×2)",
		"abababcabababcabababc": "ab(2×2)c(7×2)",
	} {
		var folded strings.Builder
		shown := 0
		for _, r := range cycle.Find([]byte(text)) {
			fmt.Fprintf(&folded, "%s(%d×%d)", text[shown:r.Start], r.Period, r.Times())
			shown = r.End
		}
		got := folded.String() + text[shown:]
		if got != want {
			t.Errorf("%q folds to %q, want %q", text, got, want)
		}
	}
}
