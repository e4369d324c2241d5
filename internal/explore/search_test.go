package explore_test

import (
	"context"
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/internal/explore"
)

const plenty = 1 << 30

// endless has a new state on every tick, and nothing wrong with it.
const endless = `
tree: {type: action, name: count}
vars: {sum: 0, step: 0}
leaves: {count: {answers: running, on_tick: sum += step}}
invariants: [{name: never negative, always: sum >= 0}]
explore: {vary: {step: {min: 0, max: 9}}}
`

// deep fires only if a button is held for 51 ticks, and has too many states to get that far breadth first.
const deep = `
tree:
  type: reactiveSequence
  children: [{type: condition, name: held}, {type: wait, ms: 5s}, {type: action, name: fire}]
vars: {held: false, noise: 0, sum: 0}
leaves: {held: {answers: held, on_tick: sum = sum / 2 + noise}, fire: success}
invariants:
  - {name: never fires, never: status("fire") == "success"}
  - {name: never negative, always: sum >= 0}
explore: {vary: {held: [false, true], noise: {min: 0, max: 9}}}
`

// verdicts puts each finding into a few words.
func verdicts(result *explore.Result) (all []string) {
	for _, f := range result.Findings {
		switch {
		case f.Proved && f.Example != nil:
			all = append(all, fmt.Sprint("proved in ", f.Example.Ticks()))
		case f.Proved:
			all = append(all, "proved")
		case f.Violated && f.Example == nil:
			all = append(all, "violated")
		case f.Example == nil:
			all = append(all, "unproven")
		case f.Invariant == nil:
			all = append(all, fmt.Sprint("fault in ", f.Example.Ticks()))
		default:
			all = append(all, fmt.Sprint("violated in ", f.Example.Ticks()))
		}
	}
	return all
}

var _ = DescribeTable("a verdict", func(tree, rest string, want ...string) {
	dir := GinkgoT().TempDir()
	result := explore.File(context.Background(), loadWithTreeFile(Default, dir, tree, rest), bounded(4, 200_000))
	Expect(verdicts(result)).To(Equal(want))
	for _, f := range result.Findings {
		if f.Example != nil {
			Expect(f.Example.Shortest).To(BeTrue())
			expectReplay(Default, dir, f)
		}
	}
},
	Entry("tells apart values that only an invariant reads", `{type: condition, name: low}`, `
vars: {hp: 0}
leaves: {low: hp < 3}
invariants: [{name: a, never: hp == 777}, {name: b, never: hp == 778 and now > 0}]
explore: {vary: {hp: {min: 0, max: 1000}}}`, "violated in 1", "violated in 2"),
	Entry("remembers an input that a reset reads", `{type: action, name: aim}`, `
vars: {loaded: false, fired: false}
leaves: {aim: {answers: running, on_halt: fired = loaded}}
invariants: [{name: a, never: fired}]
explore: {vary: {loaded: [false, true]}, reset: true}`, "violated in 2"),
	Entry("remembers an input that a cleanup reads in a reset",
		`{type: finally, cleanup: fire, child: {type: action, name: aim}}`, `
vars: {loaded: false, fired: false}
leaves: {aim: running, fire: {answers: success, on_success: fired = loaded}}
invariants: [{name: a, never: fired}]
explore: {vary: {loaded: [false, true]}, reset: true}`, "violated in 2"),
	Entry("changes an input just before a reset", `{type: action, name: carry}`, `
vars: {alive: true, lost: false}
leaves: {carry: {fail_when: not alive, on_halt: lost = not alive}}
invariants: [{name: a, never: lost}, {name: b, never: lost and alive}]
explore: {vary: {alive: [true, false]}, reset: true}`, "violated in 2", "violated in 2"),
	Entry("resets agents in any order", `{type: action, name: hold}`, `
agents: [ada, bo]
shared: {first: "", bad: false}
leaves: {hold: {answers: running, on_tick: first = "", on_halt: ['bad = bad or first == "bo"', first = agent]}}
invariants: [{name: a, never: bad}]
explore: {reset: true}`, "violated in 2"),
	Entry("changes an input between two resets", `{type: action, name: hold}`, `
agents: 2
shared: {digit: 1, code: 0, sent: 0}
leaves: {hold: {answers: running, on_tick: ['sent = max(sent, code)', code = 0], on_halt: code = code * 10 + digit}}
invariants: [{name: a, never: sent == 12}, {name: b, never: sent > 22}]
explore: {vary: {digit: [1, 2]}, reset: true}`, "violated in 2", "proved"),
	Entry("keeps together agents that write a shared variable", `{type: action, name: take}`, `
agents: 2
shared: {taken: 0}
leaves: {take: {answers: running, on_start: taken += 1}}
invariants: [{name: a, always: taken < 2}]`, "violated in 1"),
	Entry("lets a value outside those declared stay", `{type: action, name: heal}`, `
vars: {hp: 7}
leaves: {heal: {answers: running, on_tick: hp += 1}}
invariants: [{name: a, never: hp == 10}]
explore: {vary: {hp: [0]}}`, "violated in 3"),
	Entry("is not spoilt by another invariant that counts for ever", `{type: action, name: step}`, `
leaves: {step: success}
invariants: [{name: a, always: starts("step") % 2 < 2}, {name: b, never: running("step")}]`, "unproven", "proved"),
	Entry("covers the agent that differs", `{type: action, name: idle}`, `
agents: [ada, bo, cy]
vars: {hp: 5}
leaves: {idle: running}
invariants: [{name: a, always: hp > 0}]
explore: {vary: {cy.hp: [0, 5]}}`, "violated in 1"),
	Entry("replays steps of any length", `{type: action, name: idle}`, `
leaves: {idle: running}
invariants: [{name: a, never: now > 3600000 and now < 3600001}]
explore: {dt: [1h, 1500ns]}`, "violated in 3"),
	Entry("is not a proof if a leaf can divide by zero", `{type: condition, name: rich}`, `
vars: {heads: 1}
leaves: {rich: 10 / heads > 1}
invariants: [{name: a, always: heads >= 0}]
explore: {vary: {heads: [0, 1]}}`, "unproven", "fault in 1"),
	Entry("counts a fault in a reset with the tick that follows", `{type: action, name: walk}`, `
vars: {pace: 0}
leaves: {walk: {answers: running, on_halt: pace = 1 / pace}}
invariants: [{name: a, always: pace >= 0}]
explore: {reset: true}`, "unproven", "fault in 2"),
	Entry("is violated if the invariant itself divides by zero", `{type: action, name: idle}`, `
vars: {heads: 1}
leaves: {idle: running}
invariants: [{name: a, always: 10 / heads > 0}, {name: b, always: heads < 2}]
explore: {vary: {heads: [0, 1]}}`, "violated in 1", "proved"),
	Entry("steers every agent clear of a fault on the way to a violation", `{type: condition, name: rich}`, `
agents: 2
vars: {heads: 0}
leaves: {rich: 10 / heads > 1}
invariants: [{name: a, never: now == 100}]
explore: {vary: {heads: [1]}}`, "violated in 2", "fault in 1"),
	Entry("is not violated in states that another agent's fault cuts off", `{type: condition, name: rich}`, `
agents: [ada, bo]
leaves: {rich: '10 / (agent == "bo" ? 0 : 1) > 1'}
invariants: [{name: a, never: now == 100}]`, "unproven", "fault in 1"),
)

var _ = Describe("a search that cannot finish", func() {
	It("stops once no agent could break an invariant sooner than one has", func() {
		result := searchText(`
tree: {type: action, name: step}
agents: [ada, bo, cy]
leaves: {step: success}
invariants: [{name: a, never: agent == "bo" and starts("step") == 3}]`, bounded(100, plenty))
		Expect(verdicts(result)).To(Equal([]string{"violated in 3"}))
		Expect(result.Findings[0].Example.Shortest).To(BeTrue())
		Expect(result.Runs).To(BeZero())
		Expect(result.States).To(BeNumerically("<", 30_000))
	})

	It("keeps no more states than its memory allows, and goes on at random", func() {
		small, large := searchText(endless, bounded(5, 100_000)), searchText(endless, bounded(5, 400_000))
		Expect(verdicts(large)).To(Equal([]string{"unproven"}))
		Expect(large.Complete).To(BeFalse())
		Expect(large.Runs).To(BeEquivalentTo(5))
		Expect(small.States).To(BeNumerically("<", 100_000/24))
		Expect(large.States).To(BeNumerically("~", 4*small.States, small.States/2))
	})

	It("gives the depth of the agent that it knows least about", func() {
		result := searchText(`
tree: {type: action, name: count}
agents: [wide, narrow]
vars: {sum: 0, step: 1}
leaves: {count: {answers: running, on_tick: sum += step}}
invariants: [{name: a, always: sum >= 0}]
explore: {vary: {wide.step: {min: 0, max: 99}}}`, bounded(1, 100_000))
		Expect(result.Findings[0].Depth).To(BeNumerically("<", 50))
	})

	DescribeTable("ends with its budget", func(ctx SpecContext, text string) {
		options := explore.Options{Budget: 30 * time.Millisecond, Memory: plenty, Workers: 2}
		result := explore.File(ctx, load(Default, text), options)
		Expect(ctx.Err()).NotTo(HaveOccurred())
		Expect(verdicts(result)).To(Equal([]string{"unproven"}))
	},
		Entry("when the states are endless", endless, SpecTimeout(time.Minute)),
		Entry("when one tick has more choices than could ever be tried", `
tree: {type: action, name: add}
agents: 40
shared: {sum: 0}
vars: {step: 0}
leaves: {add: {answers: running, on_tick: sum = (sum + step) % 7}}
invariants: [{name: a, always: sum >= 0}]
explore: {vary: {step: {min: 0, max: 1000}}, free: [add], reset: true}`, SpecTimeout(time.Minute)),
		Entry("when there are many agents to search one by one", `
tree: {type: action, name: count}
agents: 100000
vars: {sum: 0}
leaves: {count: {answers: running, on_tick: sum += 1}}
invariants: [{name: a, always: agent == "3" or sum >= 0}]`, SpecTimeout(time.Minute)),
	)

	It("returns what it has when it is cancelled", func() {
		ctx, cancel := context.WithCancel(context.Background())
		defer cancel()
		file := load(Default, `
tree: {type: action, name: count}
vars: {sum: 0, step: 0}
leaves: {count: {answers: running, on_tick: sum += step}}
invariants: [{name: a, always: sum < 20}, {name: b, always: sum >= 0}]
explore: {vary: {step: {min: 0, max: 9}}}`)
		options := explore.Options{Memory: plenty, Workers: 1, Progress: func(explore.Stats) { cancel() }}
		result := explore.File(ctx, file, options)
		Expect(verdicts(result)).To(Equal([]string{"violated in 3", "unproven"}))
		Expect(result.Depth).To(BeNumerically(">", 3))
		Expect(result.Runs).To(BeZero())
	})

	It("proves nothing if it is cancelled before it starts", func() {
		ctx, cancel := context.WithCancel(context.Background())
		cancel()
		file := load(Default, "{tree: {type: wait, ms: 0}, invariants: [{name: a, always: true}]}")
		Expect(verdicts(explore.File(ctx, file, bounded(1, plenty)))).To(Equal([]string{"unproven"}))
	})
})

var _ = Describe("random runs", func() {
	It("find a deep bug, and shrink it to the one change that matters", func() {
		result := searchText(deep, bounded(128, 10_000))
		Expect(verdicts(result)).To(Equal([]string{"violated in 51", "unproven"}))
		example := result.Findings[0].Example
		Expect(example.Shortest).To(BeFalse())
		Expect(example.Text(".")).To(ContainSubstring("steps: [{set: {held: true}, ticks: 51}]"))
	})

	// Any run breaks this, each in its own way, and no tick of it can be dropped.
	const lottery = `
tree: {type: action, name: mix}
vars: {code: 0, digit: 0}
leaves: {mix: {answers: running, on_tick: code = (code * 31 + digit) % 1009}}
invariants: [{name: a, never: code == 500 and now > 1000}, {name: b, always: code >= 0 or now < 0}]
explore: {vary: {digit: {min: 0, max: 9}}}`
	account := func(options explore.Options) string {
		options.Runs, options.Memory = 150, 1000
		result := searchText(lottery, options)
		return fmt.Sprint(result.Stats, result.Findings[0].Example.Text("."))
	}

	It("give one result for a seed on any number of workers", func() {
		alone := account(explore.Options{Seed: 7, Workers: 1})
		Expect(account(explore.Options{Seed: 7, Workers: 2})).To(Equal(alone))
		Expect(account(explore.Options{Seed: 7, Workers: 8})).To(Equal(alone))
		Expect(account(explore.Options{Seed: 8, Workers: 1})).NotTo(Equal(alone))
	})

	It("are split among shards", func() {
		var runs []int64
		examples := map[string]bool{}
		for shard := 1; shard <= 3; shard++ {
			options := explore.Options{Runs: 50, Memory: 1000, Workers: 1, Shard: shard, Shards: 3}
			result := searchText(lottery, options)
			runs, examples[result.Findings[0].Example.Text(".")] = append(runs, result.Findings[1].Runs), true
		}
		Expect(runs).To(Equal([]int64{17, 17, 16}))
		Expect(examples).To(HaveLen(3))
	})
})
