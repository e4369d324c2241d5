package harness_test

import (
	"context"
	"testing/fstest"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/harness"
)

// stove heats until it is hot, which it never stops being.
type stove struct{ heat int }

func bindStove(vouched bool) harness.Option {
	heat := func(s *stove, _ time.Duration) engine.Status {
		s.heat = min(s.heat+1, 3)
		return engine.Running
	}
	registry := engine.Registry[*stove]{
		Conditions: map[string]func(*stove) bool{"hot": func(s *stove) bool { return s.heat >= 3 }},
		Actions:    map[string]func(*stove, time.Duration) engine.Status{"heat": heat},
	}
	return harness.Bind(harness.Binding[*stove]{
		New:          func() *stove { return new(stove) },
		Registry:     registry,
		Vars:         []harness.Var[*stove]{harness.Field("heat", func(s *stove) *int { return &s.heat })},
		VarsAreState: vouched,
	})
}

func stoveFile(tree string) *fstest.MapFile {
	return &fstest.MapFile{Data: []byte("go: true\nexplore: {reset: true}\ntree: " + tree)}
}

var _ = Describe("bound Go code", func() {
	const hot, heat = "{type: condition, name: hot}", "{type: action, name: heat}"
	var disk fstest.MapFS
	BeforeEach(func() {
		disk = fstest.MapFS{
			"old.scenario.yaml":   stoveFile("{type: reactiveSelector, children: [" + hot + "," + heat + "]}"),
			"plain.scenario.yaml": stoveFile("{type: selector, children: [" + hot + "," + heat + "]}"),
			// Only the code of heat makes this the same: it never runs for as long as the timeout.
			"timed.scenario.yaml": stoveFile("{type: reactiveSelector, children: [" + hot +
				", {type: timeout, ms: 900, child: " + heat + "}]}"),
		}
	})
	compare := func(path string, vouched bool) *harness.Comparison {
		options := []harness.Option{bindStove(vouched), harness.WithFS(disk)}
		c, err := harness.Diff(context.Background(), "old.scenario.yaml", path, harness.Search{Runs: 1}, options...)
		Expect(err).NotTo(HaveOccurred())
		return c
	}

	It("is what a comparison runs", func() {
		Expect(compare("plain.scenario.yaml", true)).To(And(
			HaveField("Verdict", harness.Different), HaveField("Ticks", 4), HaveField("Shortest", true)))
	})

	It("is proved the same only on its binding's word", func() {
		Expect(compare("timed.scenario.yaml", true)).To(And(
			HaveField("Verdict", harness.Same), HaveField("Assumes", ContainSubstring("no state but its Vars"))))
		Expect(compare("timed.scenario.yaml", false)).To(And(
			HaveField("Verdict", harness.Unproven), HaveField("Advice.Change", ContainSubstring("VarsAreState"))))
	})

	It("gets a generated suite that kills its mutants", func() {
		options := []harness.Option{bindStove(true), harness.WithFS(disk)}
		generated, err := harness.Generate(context.Background(), "old.scenario.yaml", harness.Generation{}, options...)
		Expect(err).NotTo(HaveOccurred())
		Expect(generated.Outcomes.Impossible).To(ContainElement(And(
			HaveField("Label", "heat"), HaveField("What", "failure"))))

		disk[generated.Path] = &fstest.MapFile{Data: []byte(generated.Text)}
		report := harness.Run([]string{generated.Path}, options...)
		Expect(report.Errors).To(BeEmpty())
		grade, err := harness.Mutate(context.Background(), report.Results, harness.Grading{Search: true})
		Expect(err).NotTo(HaveOccurred())
		Expect(grade.Mutants).To(HaveEach(HaveField("Fate", harness.Killed)))
	})
})

var _ = Describe("a mutant", func() {
	generate := func(tree string) *harness.Generated {
		disk := fstest.MapFS{"a.yaml": {Data: []byte(tree)}}
		generated, err := harness.Generate(context.Background(), "a.yaml", harness.Generation{}, harness.WithFS(disk))
		Expect(err).NotTo(HaveOccurred())
		return generated
	}

	It("is left open if it differs only in a roll that no scenario was found for", func() {
		mutants := generate("{type: chance, p: 0.0001, child: {type: wait, ms: 0}}").Mutants
		Expect(mutants.Impossible).To(BeEmpty())
		Expect(mutants.Open).To(ConsistOf(HaveField("What", ContainSubstring("change p"))))
	})

	It("of a port above 2^53 can be killed", func() {
		mutants := generate("{type: action, name: a, ports: {id: 9007199254740993}}").Mutants
		Expect(mutants.Met).To(Equal(mutants.Total))
	})
})

// shortLived is a context that ends once it has been asked some number of times.
type shortLived struct {
	context.Context //nolint:containedctx // it is one
	left            *int
}

func (c shortLived) Err() error {
	*c.left--
	if *c.left < 0 {
		return context.Canceled
	}
	return nil
}

var _ = It("gives no proof and no panic, whenever a comparison is ended", func() {
	const children = "children: [{type: condition, name: c}, {type: action, name: a}]}"
	disk := fstest.MapFS{
		"old.yaml": {Data: []byte("{type: sequence, " + children)},
		"new.yaml": {Data: []byte("{type: reactiveSequence, " + children)},
	}
	for left := range 40 {
		ctx := shortLived{context.Background(), &left}
		c, err := harness.Diff(ctx, "old.yaml", "new.yaml", harness.Search{Runs: 1}, harness.WithFS(disk))
		Expect(err).NotTo(HaveOccurred())
		Expect(c.Verdict).NotTo(Equal(harness.Same))
	}
})
