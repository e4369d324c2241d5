package explore_test

import (
	"context"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/internal/explore"
	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/scenario"
)

// bridge is lost for good if it is crossed while it burns.
const bridge = `{type: sequence, children: [{type: condition, name: stands}, {type: action, name: cross}]}`

const bridgeWorld = `
vars: {stands: true, burns: false}
leaves: {stands: stands, cross: {takes: 200ms, on_success: stands = not burns}}
`

var _ = DescribeTable("a question about what is possible", func(tree, rest string, want ...string) {
	dir := GinkgoT().TempDir()
	file := loadWithTreeFile(Default, dir, tree, rest)
	for _, looseFirst := range []bool{false, true} {
		options := bounded(2, 200_000)
		options.LooseFirst = looseFirst
		result := explore.File(context.Background(), file, options)
		Expect(verdicts(result)).To(Equal(want))
		for _, f := range result.Findings {
			if f.Example == nil || f.Invariant == nil {
				continue
			}
			Expect(f.Example.Shortest).To(BeTrue())
			saved, err := scenario.Loader{}.LoadText(dir+"/saved.scenario.yaml", f.Example.Text(dir))
			Expect(err).NotTo(HaveOccurred())
			Expect(run.Scenario(saved.Scenarios[0], run.Options{}).Failure).To(BeNil())
		}
	}
},
	Entry("gives the shortest run, or says that there is none", bridge, bridgeWorld+`
invariants: [{name: a, possibly: not stands}, {name: b, possibly: not stands and running("cross")}]
explore: {vary: {burns: [false, true]}}`, "proved in 3", "violated"),
	Entry("gives the shortest run after which none can", bridge, bridgeWorld+`
invariants:
  - {name: a, always_possibly: running("cross")}
  - {name: b, always_possibly: not stands}
  - {name: c, always_possibly: not stands and running("cross")}
explore: {vary: {burns: [false, true]}}`, "violated in 3", "proved", "violated"),
	Entry("is judged for each agent", bridge, bridgeWorld+`
agents: [ada, bo]
invariants: [{name: a, possibly: not stands}, {name: b, possibly: any(not stands)}]
explore: {vary: {ada.burns: [false, true]}}`, "violated", "proved in 3"),
	Entry("shows the agent that takes longest", bridge, `
agents: [ada, bo]
leaves: {stands: success, cross: {takes: 'agent == "bo" ? 400 : 100'}}
invariants: [{name: a, possibly: status("cross") == "success"}]`, "proved in 5"),
	Entry("counts a reset as a way", bridge, `
leaves: {stands: success, cross: running}
invariants: [{name: a, always_possibly: called("stands")}]
explore: {reset: true}`, "proved"),
	Entry("sees an input lose a first value that it cannot get back, though nothing has read it", `{type: sequence,
  children: [{type: wait, ms: 300}, {type: condition, name: whole}]}`, `
vars: {hp: 10}
leaves: {whole: hp == 10}
invariants: [{name: a, always_possibly: status("whole") == "success"}]
explore: {vary: {hp: [0]}}`, "violated in 1"),
	Entry("fails if it cannot be evaluated", bridge, bridgeWorld+`
invariants: [{name: a, possibly: "1 / (stands ? 1 : 0) > 0"}]
explore: {vary: {burns: [false, true]}}`, "violated in 3"),
	Entry("says nothing of what lies beyond a fault", bridge, `
vars: {n: 0}
leaves: {stands: 1 / n > 0, cross: success}
invariants: [{name: a, possibly: called("cross")}, {name: b, always_possibly: called("cross")}]`,
		"unproven", "unproven", "fault in 1"),
)

var _ = It("keeps to the listed answers of a free leaf, in a shrunk example too", func() {
	dir := GinkgoT().TempDir()
	file := loadWithTreeFile(Default, dir, bridge, `
invariants: [{name: a, never: called("cross")}, {name: b, never: status("cross") == "success"}]
explore: {free: {stands: all, cross: [failure, running]}}`)
	result := explore.File(context.Background(), file, bounded(1, plenty))
	Expect(verdicts(result)).To(Equal([]string{"violated in 1", "proved"}))
	Expect(result.Findings[0].Example.Text(dir)).To(ContainSubstring("{node: cross, answers: [failure]}"))
	Expect(explore.Inputs(file)).To(HavePrefix("failure or running from cross; any answer from stands;"))
})
