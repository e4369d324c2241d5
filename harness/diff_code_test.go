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

// kiln has Go code that an outline of two trees does not run as a real world does.
type kiln struct {
	heat int
	fuel *int // nil until it has been fired
}

type kilnNode = engine.Node[*kiln]

// unless fails without ticking its child once the test of its name holds.
//
//nolint:unparam // the registry fixes the signature
func unless(spec *engine.Spec, children []kilnNode) (kilnNode, error) {
	limit := map[string]int{"warm": 1, "hot": 3}[spec.Name]
	tick := func(k *kiln, run engine.Run[*kiln]) engine.Status {
		if k.heat >= limit {
			return engine.Failure
		}
		return run.Tick(0)
	}
	return engine.Custom(engine.Rule[*kiln]{Type: "unless", Tick: tick}, children...), nil
}

// matchstick succeeds once, and then fails.
//
//nolint:unparam // the registry fixes the signature
func matchstick(*engine.Spec, []kilnNode) (kilnNode, error) {
	tick := func(_ *kiln, run engine.Run[*kiln]) engine.Status {
		isBurnt := engine.Lasting[bool](run)
		if *isBurnt {
			return engine.Failure
		}
		*isBurnt = true
		return engine.Success
	}
	return engine.Custom(engine.Rule[*kiln]{Type: "match", Tick: tick}), nil
}

func bindKiln(vouched bool) harness.Option { return harness.Bind(kilnBinding(vouched)) }

func kilnBinding(vouched bool) harness.Binding[*kiln] {
	stoke := func(k *kiln, _ time.Duration) engine.Status {
		k.heat = min(k.heat+1, 3)
		return engine.Success
	}
	fire := func(k *kiln, _ time.Duration) engine.Status {
		k.fuel = new(1)
		return engine.Running
	}
	bake := func(_ *kiln, now time.Duration) engine.Status {
		if now >= 500*time.Hour {
			return engine.Failure
		}
		return engine.Success
	}
	//nolint:unparam // the registry fixes the signature
	cool := func(*engine.Spec, []kilnNode) (kilnNode, error) {
		return engine.WaitFor("cool", func(k *kiln) time.Duration { return time.Duration(k.heat) * time.Second }), nil
	}
	registry := engine.Registry[*kiln]{
		Conditions: map[string]func(*kiln) bool{"hot": func(k *kiln) bool { return k.heat >= 3 }},
		Actions:    map[string]func(*kiln, time.Duration) engine.Status{"stoke": stoke, "fire": fire, "bake": bake},
		OnHalt:     map[string]func(*kiln){"fire": func(k *kiln) { *k.fuel = 0 }},
		Types: map[string]func(*engine.Spec, []kilnNode) (kilnNode, error){
			"unless": unless,
			"match":  matchstick,
			"cool":   cool,
		},
	}
	return harness.Binding[*kiln]{
		New:          func() *kiln { return new(kiln) },
		Registry:     registry,
		Vars:         []harness.Var[*kiln]{harness.Field("heat", func(k *kiln) *int { return &k.heat })},
		VarsAreState: vouched,
	}
}

var _ = Describe("a comparison with Go code", func() {
	const stoke, fire = "{type: action, name: stoke}", "{type: action, name: fire}"
	const hot, stick = "{type: condition, name: hot}", "{type: match}"
	const never = "{type: invert, child: {type: wait, ms: 0}}"

	DescribeTable("finds what only the code shows",
		func(old, changed string) {
			disk := fstest.MapFS{"old.scenario.yaml": stoveFile(old), "new.scenario.yaml": stoveFile(changed)}
			c, err := harness.Diff(context.Background(), "old.scenario.yaml", "new.scenario.yaml",
				harness.Search{Runs: 1}, bindKiln(false), harness.WithFS(disk))
			Expect(err).NotTo(HaveOccurred())
			Expect(c.Verdict).To(Equal(harness.Different))
		},
		Entry("a decorator that reads the context", "{type: unless, name: hot, child: "+stoke+"}", stoke),
		Entry("a decorator that reads its name",
			"{type: unless, name: hot, child: "+stoke+"}", "{type: unless, name: warm, child: "+stoke+"}"),
		Entry("a wait whose length is in the context", "{type: sequence, children: ["+stoke+", {type: cool}]}", stoke),
		Entry("a leaf that has a memory of its own",
			"{type: sequence, children: ["+stoke+", {type: selector, children: ["+
				"{type: sequence, children: ["+hot+", {type: succeed, child: "+stick+"}]}, "+
				"{type: invert, child: {type: sequence, children: ["+stick+", "+never+"]}}]}]}",
			"{type: sequence, children: ["+stoke+", {type: succeed, child: "+hot+"}, "+
				"{type: selector, children: ["+stick+", {type: wait, ms: 0}]}]}"),
		Entry("a run that goes on after a halt hook",
			"{type: timeout, ms: 100, child: {type: succeed, child: "+fire+"}}",
			"{type: succeed, child: {type: timeout, ms: 100, child: "+fire+"}}"),
	)

	It("takes no proof from an outline in which the code panics", func() {
		// An outline never calls fire, so there the kiln has no fuel to burn.
		burn := func(scene harness.Scene[*kiln]) { *scene.Contexts[0].fuel++ }
		binding := kilnBinding(false)
		binding.AfterTick = burn
		disk := fstest.MapFS{
			"old.scenario.yaml": stoveFile(fire),
			"new.scenario.yaml": stoveFile("{type: timeout, ms: 300, child: " + fire + "}"),
		}
		c, err := harness.Diff(context.Background(), "old.scenario.yaml", "new.scenario.yaml",
			harness.Search{Runs: 1}, harness.Bind(binding), harness.WithFS(disk))
		Expect(err).NotTo(HaveOccurred())
		Expect(c.Verdict).To(Equal(harness.Different))
	})

	It("calls no mutant impossible if the code reads the clock", func() {
		disk := fstest.MapFS{"a.scenario.yaml": stoveFile("{type: succeed, child: {type: action, name: bake}}")}
		generated, err := harness.Generate(context.Background(), "a.scenario.yaml", harness.Generation{},
			bindKiln(true), harness.WithFS(disk))
		Expect(err).NotTo(HaveOccurred())
		Expect(generated.Mutants.Impossible).To(BeEmpty())
	})
})
