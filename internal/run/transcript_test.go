package run_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/internal/transcript"
)

func goldenOf(head string, steps ...string) string {
	GinkgoHelper()
	var recorded transcript.Transcript
	Expect(verdict(withSteps(head, steps...), recorded.Watch)).To(BeEmpty())
	text, err := recorded.Text()
	Expect(err).NotTo(HaveOccurred())
	return text
}

// Users' goldens hold these words: a change here needs a new version.
var _ = Describe("A golden", func() {
	It("has changes, starts, ends, and halts with their cause, in order", func() {
		text := goldenOf(guarded, "ticks: 3", "at: 1s", "{}", "set: {hurt: true, hp: 10}", "reset: true")
		Expect(text).To(Equal(`rehearse golden v1
tick 1 at 0s: reactive-selector started
tick 1 at 0s: escape started
tick 1 at 0s: hurt failed
tick 1 at 0s: escape failed
tick 1 at 0s: limit started
tick 1 at 0s: a started
tick 2 at 100ms: escape started
tick 2 at 100ms: hurt failed
tick 2 at 100ms: escape failed
tick 3 at 200ms: the same again
tick 4 at 1s: escape started
tick 4 at 1s: hurt failed
tick 4 at 1s: escape failed
tick 4 at 1s: a halted: limit ran out of time
tick 4 at 1s: n = 1
tick 4 at 1s: limit failed
tick 4 at 1s: reactive-selector failed
tick 5 at 1.1s: reactive-selector started
tick 5 at 1.1s: escape started
tick 5 at 1.1s: hurt failed
tick 5 at 1.1s: escape failed
tick 5 at 1.1s: limit started
tick 5 at 1.1s: a started
tick 6 at 1.2s: hurt = true
tick 6 at 1.2s: escape started
tick 6 at 1.2s: hurt succeeded
tick 6 at 1.2s: b started
tick 6 at 1.2s: a halted: preempted by reactive-selector
tick 6 at 1.2s: n = 2
tick 6 at 1.2s: limit halted: preempted by reactive-selector
after tick 6 at 1.2s: reset
after tick 6 at 1.2s: b halted: the agent was reset
after tick 6 at 1.2s: escape halted: the agent was reset
after tick 6 at 1.2s: reactive-selector halted: the agent was reset
`))
	})

	It("folds quiet ticks, and names each agent", func() {
		const head = oneLeaf + "agents: [ada, bob]\nleaves: {a: {succeed_when: hurt}}"
		Expect(goldenOf(head, "for: 100s", "{set: {bob.hurt: true}, ticks: 9}")).
			To(Equal(`rehearse golden v1
tick 1 at 0s: ada: a started
tick 1 at 0s: bob: a started
ticks 2-1000 at 100ms-1m39.9s: nothing new
tick 1001 at 1m40s: bob: hurt = true
tick 1001 at 1m40s: bob: a succeeded
tick 1002 at 1m40.1s: bob: a succeeded
ticks 1003-1009 at 1m40.2s-1m40.8s: the same again
`))
	})

	It("keeps one fact a line, whatever the names and values", func() {
		const head = "tree: {type: action, name: \"a\\nb\"}\ndefault_leaf: failure\nvars: {s: x}"
		Expect(goldenOf(head, `set: {s: "1\n2"}`)).
			To(HaveSuffix(`: s = "1\n2"` + "\n" + `tick 1 at 0s: "a\nb" failed` + "\n"))
	})

	It("ends the run as soon as it is over the limit", func() {
		var recorded transcript.Transcript
		tree := "tree: {type: action, name: " + strings.Repeat("a", 1<<20) + "}\n"
		sc := withSteps(tree+"default_leaf: {answers: [success, failure], cycle: true}", "ticks: 1000")
		Expect(verdict(sc, recorded.Watch)).To(MatchRegexp(`^step 1, tick 1\d at .*limit of 16 MiB`))
		Expect(recorded.Text()).Error().To(HaveOccurred())
	})
})
