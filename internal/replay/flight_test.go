package replay_test

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/engine/flight"
	"github.com/rehearse/rehearse/harness/prop"
	"github.com/rehearse/rehearse/internal/replay"
	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/sim"
)

// game has an agent whose leaves answer at random, and keeps what they did.
type game struct {
	*rand.Rand
	agent    *engine.Agent[*game]
	recorder *flight.Recorder[*game]
	now      time.Duration
	hp       int
	// troubleOneIn is how rarely a leaf resets its agent, halts it or panics. 0 is never.
	troubleOneIn int
	// hookTroubleOneIn is the same for halt hooks, cleanups and the observer.
	hookTroubleOneIn int
	isCleanup        bool
	ticks            [][]string
}

func (g *game) did(event string) { g.ticks[len(g.ticks)-1] = append(g.ticks[len(g.ticks)-1], event) }

// answer gives one of some answers. A leaf that ends its tick is told as giving the last.
func (g *game) answer(name string, answers ...engine.Status) engine.Status {
	if g.troubleOneIn == 0 || g.IntN(g.troubleOneIn) > 0 {
		status := answers[g.IntN(len(answers))]
		g.did(name + " " + status.String())
		return status
	}
	g.did(name + " " + answers[len(answers)-1].String())
	g.makeTrouble()
	return answers[0]
}

func (g *game) hook() {
	if g.hookTroubleOneIn > 0 && g.IntN(g.hookTroubleOneIn) == 0 {
		g.makeTrouble()
	}
}

func (g *game) makeTrouble() {
	switch g.IntN(3) {
	case 0:
		g.agent.Reset(g)
	case 1:
		g.agent.Halt(g)
	default:
		panic("trouble")
	}
}

func registry() *engine.Registry[*game] {
	r := new(engine.Registry[*game])
	r.Types = map[string]func(*engine.Spec, []engine.Node[*game]) (engine.Node[*game], error){}
	r.Conditions = map[string]func(*game) bool{}
	r.Actions = map[string]func(*game, time.Duration) engine.Status{}
	r.OnHalt = map[string]func(*game){}
	for _, number := range []string{"0", "1", "2"} {
		r.Conditions["c"+number] = func(g *game) bool {
			return g.answer("c"+number, engine.Success, engine.Failure) == engine.Success
		}
		r.Actions["a"+number] = func(g *game, _ time.Duration) engine.Status {
			if g.isCleanup {
				g.hook()
				return engine.Failure
			}
			return g.answer("a"+number, engine.Success, engine.Failure, engine.Running, engine.Running)
		}
		r.OnHalt["a"+number] = func(g *game) {
			g.did("a" + number + " halted")
			g.hook()
		}
	}
	//nolint:unparam // the registry fixes the signature
	r.Types["nap"] = func(*engine.Spec, []engine.Node[*game]) (engine.Node[*game], error) {
		length := func(g *game) time.Duration { return time.Duration(g.IntN(400)) * time.Millisecond }
		return engine.WaitFor("nap", length), nil
	}
	for name, tick := range customRules {
		//nolint:unparam // the registry fixes the signature
		r.Types[name] = func(_ *engine.Spec, children []engine.Node[*game]) (engine.Node[*game], error) {
			return engine.Custom(engine.Rule[*game]{Type: name, Tick: tick}, children...), nil
		}
	}
	return r
}

var customRules = map[string]func(*game, engine.Run[*game]) engine.Status{
	"passOn": func(_ *game, run engine.Run[*game]) engine.Status { return run.Tick(0) },
	"utility": func(g *game, run engine.Run[*game]) engine.Status {
		chosen := g.IntN(run.Len())
		for child := range run.Len() {
			if child != chosen {
				run.Halt(child)
			}
		}
		return run.Tick(chosen)
	},
	// No stand-in acts as this one does.
	"fickle": func(g *game, run engine.Run[*game]) engine.Status {
		for range g.IntN(3) {
			run.Tick(g.IntN(run.Len()))
		}
		return engine.Status(1 + g.IntN(3))
	},
}

func newGame(tree *engine.Tree[*game], seed uint64, options flight.Options) *game {
	g := &game{Rand: rand.New(rand.NewPCG(seed, 0)), agent: tree.NewAgent()}
	g.agent.Seed(seed, 1)
	g.agent.Observe(func(engine.Event) { g.hook() })
	g.agent.Intercept(func(call engine.Call[*game]) engine.Status {
		g.isCleanup = call.Kind == engine.CallCleanup
		return call.Proceed()
	})
	g.recorder = flight.Attach(g.agent, options, flight.Number("hp", func(g *game) int { return g.hp }))
	return g
}

func (g *game) tick(step time.Duration) {
	defer func() { _ = recover() }()
	g.now += step
	g.ticks = append(g.ticks, []string{})
	g.agent.Tick(g, g.now)
}

// play has resets and halts between ticks. What those do is told with the tick before.
func (g *game) play(ticks int, jitter time.Duration) {
	for range ticks {
		g.hp += g.IntN(5) / 4
		g.tick(100*time.Millisecond + time.Duration(g.Int64N(int64(jitter)+1)))
		g.resetAtTimes()
	}
}

func (g *game) resetAtTimes() {
	defer func() { _ = recover() }()
	switch g.IntN(30) {
	case 0:
		g.agent.Reset(g)
	case 1:
		g.agent.Halt(g)
	}
}

func (g *game) file(t Gomega) []byte {
	var file bytes.Buffer
	_, err := g.recorder.WriteTo(&file)
	t.Expect(err).NotTo(HaveOccurred())
	return file.Bytes()
}

// ticksOf plays a replay's scenario, and tells it as a game does.
func ticksOf(g Gomega, made *replay.Replay) (ticks [][]string) {
	watch := func(w *sim.World) {
		if !w.IsReset {
			ticks = append(ticks, []string{})
		}
		for _, e := range w.Log {
			if w.IsEvent(e) && ticks != nil && w.NodeOf(e).IsLeaf() && w.NodeOf(e).ID != "nap" {
				ticks[len(ticks)-1] = append(ticks[len(ticks)-1], w.Event(e))
			}
		}
	}
	g.Expect(run.Scenario(made.Scenario, run.Options{Watchers: []func(*sim.World){watch}}).Failure).To(BeNil())
	return ticks
}

// build makes a WaitFor of every other wait.
func build(g Gomega, spec *engine.Spec) *engine.Tree[*game] {
	waits := 0
	var change func(*engine.Spec)
	change = func(s *engine.Spec) {
		if s.Type == "wait" {
			waits++
		}
		if s.Type == "wait" && waits%2 == 1 {
			*s = engine.Spec{Type: "nap"}
		}
		for _, child := range s.Children {
			change(child)
		}
		if s.Child != nil {
			change(s.Child)
		}
	}
	change(spec)
	tree, err := registry().Build(spec)
	g.Expect(err).NotTo(HaveOccurred())
	return tree
}

func TestARecordedRunReplaysTheSame(t *testing.T) {
	trees := prop.Trees(prop.Grammar{Decorators: []string{"passOn"}, Composites: []string{"utility"}})
	prop.Run(t, func(t *rapid.T) {
		g := NewGomega(func(message string, _ ...int) { t.Fatal(message) })
		kept := rapid.IntRange(1, 40).Draw(t, "kept")
		played := newGame(build(g, trees.Draw(t, "tree")), rapid.Uint64().Draw(t, "seed"), flight.Options{Ticks: kept})
		played.troubleOneIn = rapid.SampledFrom([]int{0, 25}).Draw(t, "trouble")
		jitter := rapid.SampledFrom([]time.Duration{0, time.Millisecond, time.Second}).Draw(t, "jitter")
		played.play(rapid.IntRange(1, 60).Draw(t, "ticks"), jitter)

		made := reproduce(g, played.file(g), replay.Options{})
		ticks := ticksOf(g, made)
		g.Expect(len(ticks)).To(BeNumerically(">=", min(kept, len(played.ticks))))
		if strings.Contains(made.Files[0].Text, "whole ") { // a WaitFor is below haltFirst
			return
		}
		expectSame(g, ticks, played.ticks[len(played.ticks)-len(ticks):], made.Files[0].Text+made.Files[1].Text)

		last := ticksOf(g, reproduce(g, played.file(g), replay.Options{From: &played.now}))
		g.Expect(last).To(Equal(played.ticks[len(played.ticks)-1:]))
	})
}

func TestANodeThatNoStandInFitsStillReplays(t *testing.T) {
	trees := prop.Trees(prop.Grammar{Decorators: []string{"passOn"}, Composites: []string{"utility", "fickle"}})
	prop.Run(t, func(t *rapid.T) {
		g := NewGomega(func(message string, _ ...int) { t.Fatal(message) })
		played := newGame(build(g, trees.Draw(t, "tree")), rapid.Uint64().Draw(t, "seed"), flight.Options{Ticks: 20})
		played.troubleOneIn = rapid.SampledFrom([]int{0, 25}).Draw(t, "trouble")
		played.play(40, 0)
		g.Expect(ticksOf(g, reproduce(g, played.file(g), replay.Options{}))).To(HaveLen(20 + 5))
	})
}

func TestAHookOrAnObserverMayResetTheAgent(t *testing.T) {
	trees := prop.Trees(prop.Grammar{Decorators: []string{"passOn"}, Composites: []string{"utility"}})
	prop.Run(t, func(t *rapid.T) {
		g := NewGomega(func(message string, _ ...int) { t.Fatal(message) })
		played := newGame(build(g, trees.Draw(t, "tree")), rapid.Uint64().Draw(t, "seed"), flight.Options{Ticks: 20})
		played.hookTroubleOneIn = 40
		played.play(40, 0)
		made, err := replay.Read(played.file(g), replay.Options{Name: "log"})
		g.Expect(err).NotTo(HaveOccurred())
		if made.Parting == nil {
			g.Expect(ticksOf(g, made)).To(HaveLen(20 + 5))
		} else {
			g.Expect(made.Notes).To(ContainElement(HavePrefix("The recording may be sound")), made.Parting.Message)
		}
	})
}

func TestAReplaySaysThatAHookEndedATick(t *testing.T) {
	g := NewWithT(t)
	tidy := engine.Action("tidy", func(*game, time.Duration) engine.Status { panic("trouble") })
	done := engine.Action("done", func(*game, time.Duration) engine.Status { return engine.Success })
	tree := engine.Must(engine.New(engine.Sequence(engine.Finally(done, tidy), runs("next"))))
	played := newGame(tree, 1, flight.Options{})
	played.tick(time.Second)
	g.Expect(reproduce(g, played.file(g), replay.Options{}).Notes).To(ContainElement(ContainSubstring("ended 1 tick")))
}

func TestALeafThatEndsItsTickMayShareItsName(t *testing.T) {
	g := NewWithT(t)
	answers := []engine.Status{engine.Success, engine.Failure, 0, engine.Success, engine.Success}
	try := func() engine.Node[*game] {
		return engine.Action("try", func(played *game, _ time.Duration) engine.Status {
			status := answers[0]
			answers = answers[1:]
			if status == 0 {
				played.agent.Reset(played)
			}
			return cmp.Or(status, engine.Running)
		})
	}
	played := newGame(engine.Must(engine.New(engine.ReactiveSelector(try(), try()))), 1, flight.Options{})
	for range 4 {
		played.tick(time.Second)
	}
	g.Expect(ticksOf(g, reproduce(g, played.file(g), replay.Options{}))).To(HaveLen(4))
}

func runs(name string) engine.Node[*game] {
	return engine.Action(name, func(*game, time.Duration) engine.Status { return engine.Running })
}

func TestWhatOnlyGoCanBuildReplays(t *testing.T) {
	g := NewWithT(t)
	sleep := engine.WaitFor("doze", func(*game) time.Duration { return 250 * time.Millisecond })
	namesake := engine.Condition("work", func(*game) bool { return true })
	own := engine.Custom(engine.Rule[*game]{Type: "mine", Tick: customRules["passOn"]}, runs("work"))
	tree := engine.Must(engine.New(engine.Sequence(engine.Sequence[*game](), sleep, namesake, own)))
	played := newGame(tree, 1, flight.Options{})
	played.now = -time.Second
	for range 5 {
		played.tick(100 * time.Millisecond)
	}
	made := reproduce(g, played.file(g), replay.Options{})
	g.Expect(made.Files[1].Text).To(And(ContainSubstring("doze: {takes: 300ms}"), ContainSubstring("negative")))
	g.Expect(ticksOf(g, made)[3]).To(HaveExactElements("doze success", "work? success", "work running"))
}

func TestAStartHasThePassesOfALoop(t *testing.T) {
	g := NewWithT(t)
	jab := engine.Action("jab", func(*game, time.Duration) engine.Status { return engine.Success })
	played := newGame(engine.Must(engine.New(engine.Repeat(50, jab))), 1, flight.Options{Ticks: 8})
	for range 52 {
		played.tick(time.Second)
	}
	g.Expect(reproduce(g, played.file(g), replay.Options{}).Files[1].Text).To(ContainSubstring("passes: {repeat: 42}"))
}

func TestAStandInMustHaltAsItsNodeDid(t *testing.T) {
	g := NewWithT(t)
	restart := engine.Rule[*game]{Type: "restart", Tick: func(_ *game, run engine.Run[*game]) engine.Status {
		run.Halt(0)
		return run.Tick(0)
	}}
	played := newGame(engine.Must(engine.New(engine.Custom(restart, runs("work")))), 1, flight.Options{})
	played.tick(time.Second)
	played.tick(time.Second)
	g.Expect(reproduce(g, played.file(g), replay.Options{}).Notes).To(ContainElement(HavePrefix("No stand-in")))
}

func TestALongQuietRunIsAFewSteps(t *testing.T) {
	g := NewWithT(t)
	tree := engine.Must(engine.New(engine.ReactiveSelector(engine.Chance(0, runs("bark")), runs("sit"))))
	played := newGame(tree, 1, flight.Options{Time: time.Minute})
	for range 10_000 {
		played.hp++
		played.tick(16*time.Millisecond + time.Duration(played.Int64N(int64(100*time.Microsecond))))
	}
	made := reproduce(g, played.file(g), replay.Options{})
	g.Expect(made.Last - made.First).To(BeNumerically("~", 68*time.Second, 8*time.Second))
	g.Expect(strings.Count(made.Files[1].Text, "\n")).To(BeNumerically("<", 30))
	g.Expect(made.Notes).To(ContainElement(ContainSubstring("step begins anyway: hp")))
}

func TestOddNamesStayText(t *testing.T) {
	for _, name := range []string{
		"a: b #c", "true", "null", "$.children[1]", "$", "x\ny: z", "*", "{a}", "a x3", "\"q'", " a ", "1", "a(b=1)",
		"\u2028\u0085\x00", "\xff", "", "<<", "sequence", "other",
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			odd := engine.Action(name, func(played *game, _ time.Duration) engine.Status {
				return played.answer("odd", engine.Success, engine.Failure, engine.Running, engine.Running)
			})
			own := engine.Custom(engine.Rule[*game]{Type: name + "!", Tick: customRules["passOn"]}, runs("other"))
			tree := engine.Must(engine.New(engine.Finally(engine.ReactiveSequence(odd, own), runs(name))))
			played := newGame(tree, 1, flight.Options{})
			played.recorder = flight.Attach(played.agent, flight.Options{Ticks: 40},
				flight.Text(name, func(*game) string { return name }))
			played.troubleOneIn = 10
			played.play(80, 0)
			g.Expect(ticksOf(g, reproduce(g, played.file(g), replay.Options{}))).To(HaveLen(50))
		})
	}
}

func TestAStretchBetweenTwoTicksIsAnError(t *testing.T) {
	options := replay.Options{Name: "log", From: new(-150 * time.Millisecond), To: new(-140 * time.Millisecond)}
	_, err := replay.Read(smallFile(t), options)
	NewWithT(t).Expect(err).To(MatchError("it has no whole tick from --from to --to"))
}

func smallFile(t testing.TB) []byte {
	g := NewWithT(t)
	var spec engine.Spec
	g.Expect(spec.UnmarshalJSON([]byte(`{"type": "utility", "children": [
		{"type": "timeout", "ms": 200, "child": {"type": "action", "name": "a0"}},
		{"type": "randomSelector", "children": [{"type": "condition", "name": "c0"}, {"type": "wait", "ms": 300}]}
	]}`))).To(Succeed())
	played := newGame(build(g, &spec), 1, flight.Options{Ticks: 8})
	played.play(20, 0)
	return played.file(g)
}

func TestAFlightFileThatIsCutOrDamaged(t *testing.T) {
	g := NewWithT(t)
	file := smallFile(t)
	whole := ticksOf(g, reproduce(g, file, replay.Options{}))
	for at := range file {
		if made, err := replay.Read(file[:at], replay.Options{Name: "log"}); err == nil {
			g.Expect(made.Notes).To(ContainElement(ContainSubstring("cut short")))
			ticks := ticksOf(g, made)
			g.Expect(ticks[:len(ticks)-1]).To(Equal(whole[:len(ticks)-1]))
		} else {
			g.Expect(at).To(BeNumerically("<", len(file)-80), "%v", err)
		}
		damaged := slices.Clone(file)
		damaged[at] ^= 4
		_, err := replay.Read(damaged, replay.Options{Name: "log"})
		g.Expect(err).To(HaveOccurred(), "at byte %d", at)
	}
}

// FuzzFlightFile changes the header and the beats, and gives each a good checksum.
func FuzzFlightFile(f *testing.F) {
	const headSize, lengthSize = 5, 8
	file := smallFile(f)
	headerEnd := headSize + lengthSize + int(binary.LittleEndian.Uint32(file[headSize:]))
	beats := file[headerEnd+crc32.Size:]
	f.Add(file[headSize+lengthSize:headerEnd], beats[lengthSize:][:binary.LittleEndian.Uint32(beats)])
	f.Fuzz(func(t *testing.T, header, beats []byte) {
		fuzzed := slices.Clone(file[:headSize])
		for _, body := range [][]byte{header, beats} {
			for _, part := range [][]byte{binary.LittleEndian.AppendUint32(nil, uint32(len(body))), body} {
				fuzzed = binary.LittleEndian.AppendUint32(append(fuzzed, part...), crc32.ChecksumIEEE(part))
			}
		}
		if made, err := replay.Read(fuzzed, replay.Options{Name: "log"}); err == nil && made.Scenario != nil {
			ticksOf(NewWithT(t), made)
		}
	})
}
