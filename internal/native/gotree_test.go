package native_test

import (
	"fmt"
	"slices"
	"testing/fstest"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/mutate"
	"github.com/rehearse/rehearse/internal/native"
	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/source"
	"github.com/rehearse/rehearse/internal/transcript"
)

type nothing = struct{}

func answering(name string, status engine.Status) engine.Node[nothing] {
	return engine.Action(name, func(nothing, time.Duration) engine.Status { return status })
}

func loadWithGoTree(root engine.Node[nothing], text string) (*scenario.File, error) {
	code := &native.Code[nothing]{Tree: engine.Must(engine.New(root))}
	return scenario.Loader{Code: code}.LoadText("go.scenario.yaml", text)
}

// survivors lists the mutants that a file's scenarios do not notice.
func survivors(file *scenario.File) []string {
	var all []string
	for _, mutant := range mutate.Files([]*scenario.File{file}, func(int, int) {}).Mutants {
		if mutant.Outcome == mutate.Survived {
			all = append(all, fmt.Sprintf("%s: %s", mutant.Label, mutant.Change))
		}
	}
	return all
}

var _ = Describe("a tree built in Go", func() {
	It("gives each node the line that built it", func() {
		file, err := loadWithGoTree(engine.Sequence(
			answering("a", engine.Success),
		), "{}")
		Expect(err).NotTo(HaveOccurred())
		pos := file.Roles[0].Tree.Nodes[0].Pos
		Expect(pos.Name()).To(Equal("gotree_test.go"))
		Expect(pos.File.Line(pos.Line)).To(HaveSuffix("loadWithGoTree(engine.Sequence("))
	})

	It("keeps each leaf's own code in its mutants, though two have one name", func() {
		root := engine.Selector(answering("try", engine.Failure), answering("try", engine.Success))
		file, err := loadWithGoTree(root, "scenarios: {name: s, steps: {expect: {status: success}}}")
		Expect(err).NotTo(HaveOccurred())
		Expect(survivors(file)).To(ContainElement("selector: drop child 1 (try)"))
		Expect(survivors(file)).NotTo(ContainElement(ContainSubstring("make it a sequence")))
	})

	It("does not expect an instant action to run, and refuses a script that makes it", func() {
		root := engine.Instant(answering("ping", engine.Success))
		file, err := loadWithGoTree(root, "{}")
		Expect(err).NotTo(HaveOccurred())
		Expect(file.Roles[0].Tree.Nodes[0].Can).To(Equal(shape.CanSucceed | shape.CanFail))
		_, err = loadWithGoTree(root, "leaves: {ping: running}")
		Expect(err).To(MatchError(ContainSubstring("which its Go code says that it never does")))
	})

	It("treats a custom leaf that is a condition as one", func() {
		succeed := func(nothing, engine.Run[nothing]) engine.Status { return engine.Success }
		root := engine.Custom(engine.Rule[nothing]{Type: "near", Tick: succeed, Condition: true})
		file, err := loadWithGoTree(root, "scenarios: {name: s, steps: {ticks: 1}}")
		Expect(err).NotTo(HaveOccurred())
		Expect(file.Roles[0].Tree.Nodes[0].Kind).To(Equal(shape.Condition))
		Expect(survivors(file)).To(ConsistOf("near: invert it"))
	})

	It("ignores 'types', and the scripts of its choices", func() {
		_, err := loadWithGoTree(answering("a", engine.Success), "{types: {utility: choice}, leaves: {utility: 1}}")
		Expect(err).NotTo(HaveOccurred())
	})
})

var _ = Describe("LoadTree", func() {
	disk := source.Disk{FS: fstest.MapFS{
		"ai/main.yaml": {Data: []byte("type: sequence\nchildren: [{type: tree, name: rest}, {type: tree, name: own}]")},
		"ai/rest.yaml": {Data: []byte("\n{type: action, name: sleep}")},
	}}
	trees := map[string]*engine.Spec{"own": {Type: "wait"}}

	It("takes subtrees from files beside the tree, and from the registry", func() {
		sleep := func(nothing, time.Duration) engine.Status { return engine.Success }
		actions := map[string]func(nothing, time.Duration) engine.Status{"sleep": sleep}
		tree, err := native.LoadTree(disk, "ai/main.yaml", engine.Registry[nothing]{Trees: trees, Actions: actions})
		Expect(err).NotTo(HaveOccurred())
		Expect(tree.NewAgent().Tick(nothing{}, 0)).To(Equal(engine.Success))
	})

	It("reports a missing subtree once", func() {
		_, err := native.LoadTree(disk, "ai/main.yaml", engine.Registry[nothing]{})
		Expect(err).To(ConsistOf(MatchError(ContainSubstring("no subtree 'own'"))))
	})

	It("reports a missing leaf in its file", func() {
		_, err := native.LoadTree(disk, "ai/main.yaml", engine.Registry[nothing]{Trees: trees})
		Expect(err).To(MatchError(MatchRegexp(`ai/rest.yaml:2:22: .*no action 'sleep'`)))
	})
})

var _ = It("a wait from the context can run, never fails, and is mutated", func() {
	root := engine.WaitFor("pause", func(nothing) time.Duration { return time.Second })
	file, err := loadWithGoTree(root, "scenarios: {name: s, steps: {ticks: 1}}")
	Expect(err).NotTo(HaveOccurred())
	Expect(file.Roles[0].Tree.Nodes[0].Can.Words()).To(Equal([]string{"success", "running", "halted"}))
	Expect(survivors(file)).To(ConsistOf("pause: make it a wait of 0s"))
})

var _ = Describe("a registry with factories", func() {
	type pace struct{ Speed int }
	walk := engine.WithPorts(func(p pace) engine.Node[nothing] {
		return answering("walk", []engine.Status{engine.Failure, engine.Success}[p.Speed])
	})
	code := &native.Code[nothing]{Registry: engine.Registry[nothing]{
		Leaves:  map[string]engine.Factory[nothing]{"walk": walk},
		GoTrees: map[string]engine.Factory[nothing]{"stroll": walk},
	}}
	load := func(tree string) (*scenario.File, error) {
		return scenario.Loader{Code: code}.LoadText("f.scenario.yaml", "tree: "+tree)
	}

	It("runs their code, and shows a subtree at its line of Go", func() {
		file, err := load("{type: sequence, children: [{type: action, name: walk}, {type: tree, name: stroll}]}")
		Expect(err).NotTo(HaveOccurred())
		Expect(file.Roles[0].Tree.Nodes[1:]).To(HaveEach(HaveField("HasCode", true)))
		Expect(file.Roles[0].Tree.Nodes[1].Pos.Name()).To(Equal("f.scenario.yaml"))
		Expect(file.Roles[0].Tree.Nodes[2].Pos.Name()).To(Equal("gotree_test.go"))
	})

	DescribeTable("has a bad port reported in its place",
		func(ports, want string) {
			_, err := load("{type: action, name: walk, ports: " + ports + "}")
			Expect(err).To(MatchError(HavePrefix(want)))
		},
		Entry(nil, "{sped: 1}", "f.scenario.yaml:1:42: $: 'walk' has no port 'sped'"),
		Entry(nil, "{speed: x}", "f.scenario.yaml:1:49: $: 'walk' has a bad port"),
		Entry(nil, "{speed: 7}", "f.scenario.yaml:1:7: building the tree panicked"),
	)
})

var _ = It("a leaf of the user's own type has one brief golden, with its Go code and without", func() {
	const text = "{tree: {type: moveTo, name: flee, to: home, pace: 2}, types: {moveTo: action}, " +
		"leaves: {flee: success}, scenarios: {name: s, steps: {ticks: 1}}}"
	succeed := func(nothing, engine.Run[nothing]) engine.Status { return engine.Success }
	//nolint:unparam // the registry fixes the signature
	moveTo := func(*engine.Spec, []engine.Node[nothing]) (engine.Node[nothing], error) {
		return engine.Custom(engine.Rule[nothing]{Type: "moveTo", Tick: succeed}), nil
	}
	code := &native.Code[nothing]{}
	code.Registry.Types = map[string]func(*engine.Spec, []engine.Node[nothing]) (engine.Node[nothing], error){
		"moveTo": moveTo,
	}
	for _, loader := range []scenario.Loader{{}, {Code: code}} {
		file, err := loader.LoadText("f.scenario.yaml", text)
		Expect(err).NotTo(HaveOccurred())
		recorded := transcript.Transcript{Brief: true}
		run.Scenario(file.Scenarios[0], run.Options{Watchers: []func(*sim.World){recorded.Watch}})
		Expect(recorded.Text()).To(ContainSubstring(`flee(pace=2 to="home")`))
	}
})

var _ = Describe("nodes that one line of Go builds", func() {
	pause := func() engine.Node[nothing] { return engine.Sequence[nothing](engine.Wait(time.Second)) }

	It("have their paths in the names of their mutants", func() {
		file, err := loadWithGoTree(engine.Selector(engine.Invert(pause()), pause()), "scenarios: {name: s, steps: {}}")
		Expect(err).NotTo(HaveOccurred())
		Expect(survivors(file)).To(ContainElements(
			"wait ($.children[0].child.children[0]): change 1s to 2s",
			"wait ($.children[1].children[0]): change 1s to 2s",
			"selector: make it a sequence",
		))
	})
})

var _ = It("lets a wait end within a shorter timeout, if a custom node between them may pass another time", func() {
	twiceAsFast := func(_ nothing, run engine.Run[nothing]) engine.Status { return run.TickAt(0, 2*run.Now()) }
	haste := engine.Custom(engine.Rule[nothing]{Type: "haste", Tick: twiceAsFast}, engine.Wait(time.Second))
	file, err := loadWithGoTree(engine.Timeout(800*time.Millisecond, haste),
		"scenarios: {name: s, steps: {ticks: 6, expect: {status: success}}}")
	Expect(err).NotTo(HaveOccurred())
	Expect(run.Scenario(file.Scenarios[0], run.Options{}).Failure).To(BeNil())
	Expect(file.Roles[0].Tree.Nodes[2].Can.Has(shape.CanSucceed)).To(BeTrue())
})

var _ = It("mutates each form of a subtree in Go by itself, when ports give one use of it several", func() {
	combo := func(ports struct{ Hits int }) engine.Node[nothing] {
		return engine.Sequence(slices.Repeat([]engine.Node[nothing]{answering("hit", engine.Success)}, ports.Hits)...)
	}
	goTrees := map[string]engine.Factory[nothing]{"combo": engine.WithPorts(combo)}
	code := &native.Code[nothing]{Registry: engine.Registry[nothing]{GoTrees: goTrees}}
	file, err := scenario.Loader{Code: code}.LoadText("go.scenario.yaml", `
tree:
  type: sequence
  children: [{type: tree, name: attack, ports: {n: 3}}, {type: tree, name: attack, ports: {n: 1}}]
trees: {attack: {type: tree, name: combo, ports: {hits: "{n}"}}}
scenarios: {name: s, steps: {}}`)
	Expect(err).NotTo(HaveOccurred())
	Expect(survivors(file)).To(ContainElement(HaveSuffix("drop child 1 (hit)")))
})
