package lint

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/internal/scenario"
)

var _ = It("The types that mark a tree are all of the engine's", func() {
	_, err := scenario.Loader{}.LoadText("a.scenario.yaml", "tree: {type: zzz}")
	Expect(err).To(HaveOccurred())
	_, choices, _ := strings.Cut(strings.ToLower(err.Error()), "the choices are ")
	Expect(builtInTypes).To(ConsistOf(strings.Split(choices, ", ")))
})
