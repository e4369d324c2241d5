package goguard

import (
	"flag"
	"log"
	"os"
	"slices"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/harness/prop"
)

// TestMain has every run try the same cases, unless RAPID_SEED or -rapid.seed asks for others.
func TestMain(m *testing.M) {
	if os.Getenv("RAPID_SEED") == "" {
		if err := flag.Set("rapid.seed", "1"); err != nil {
			log.Fatal(err)
		}
	}
	m.Run()
}

var _ = It("a guard moves exactly while it is walking", func() {
	prop.Check(GinkgoT(), prop.Property[*Guard]{
		Tree: Tree,
		New:  New,
		Vary: []prop.Input[*Guard]{
			prop.Vary("hp", rapid.IntRange(0, 10), func(g *Guard) *int { return &g.HP }),
			prop.Vary("sees", rapid.Bool(), func(g *Guard) *bool { return &g.Sees }),
			prop.Vary("target", rapid.IntRange(-9, 9), func(g *Guard) *int { return &g.Target }),
		},
		Holds: func(t *rapid.T, g *Guard, rig *harness.Rig) {
			walking := slices.ContainsFunc(rig.Running(), func(action string) bool { return action != "hide" })
			NewWithT(t).Expect(g.Moving).To(Equal(walking))
		},
	})
})

func TestDareKeepsTheLaws(t *testing.T) {
	prop.CheckLaws(t, New, prop.Decorator("dare", Dare))
}
