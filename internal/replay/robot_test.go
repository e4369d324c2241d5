package replay_test

import (
	"encoding/binary"
	"fmt"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/internal/btlog"
	"github.com/rehearse/rehearse/internal/recording"
	"github.com/rehearse/rehearse/internal/replay"
	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/sim"
)

// realRun is a log of the real library, and what truly happened.
type realRun struct {
	Name  string
	Log   []byte
	Steps []realStep
}

type realStep struct {
	Now    int64
	Reset  bool
	Status string
	Events []string
}

func realRuns(t testing.TB) []realRun {
	runs, err := recording.Read[realRun]("testdata/logs.jsonl.gz")
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return runs
}

// stepsOf plays a replay's scenario, and tells it as the truth is told.
func stepsOf(g Gomega, made *replay.Replay) (steps []realStep) {
	watch := func(w *sim.World) {
		step := realStep{Reset: w.IsReset, Status: w.Agents[0].Status.Word(), Events: []string{}}
		if !w.IsReset {
			step.Now = w.Now.Milliseconds()
		}
		for _, e := range w.Log {
			switch {
			case w.HaltsAction(e):
				step.Events = append(step.Events, "halt "+w.NodeOf(e).ID)
			case w.IsEvent(e):
				step.Events = append(step.Events, "tick "+w.NodeOf(e).ID+" "+e.Status.Word())
			}
		}
		steps = append(steps, step)
	}
	g.Expect(run.Scenario(made.Scenario, run.Options{Watchers: []func(*sim.World){watch}}).Failure).To(BeNil())
	return steps
}

func reproduce(g Gomega, log []byte, options replay.Options) *replay.Replay {
	options.Name = "log"
	made, err := replay.Read(log, options)
	g.Expect(err).NotTo(HaveOccurred())
	if made.Parting != nil {
		g.Expect(made.Parting.Message).To(BeEmpty(), made.Files[0].Text)
	}
	return made
}

// expectSame shows only the first item that differs.
func expectSame[T any](g Gomega, got, want []T, about string) {
	for i := range min(len(got), len(want)) {
		g.Expect(got[i]).To(Equal(want[i]), "item %d of %s", i, about)
	}
	g.Expect(got).To(HaveLen(len(want)), about)
}

func TestRealLogsGiveTheTrueEvents(t *testing.T) {
	for _, real := range realRuns(t) {
		t.Run(real.Name, func(t *testing.T) {
			g := NewWithT(t)
			expectSame(g, stepsOf(g, reproduce(g, real.Log, replay.Options{})), real.Steps, "")
		})
	}
}

func TestAStretchOfALogIsAsItWas(t *testing.T) {
	for _, real := range realRuns(t) {
		g := NewWithT(t)
		first, last := len(real.Steps)/2, len(real.Steps)-3
		from := time.Duration(real.Steps[first].Now) * time.Millisecond
		to := time.Duration(real.Steps[last].Now) * time.Millisecond
		steps := stepsOf(g, reproduce(g, real.Log, replay.Options{From: &from, To: &to}))
		want := real.Steps[first : last+1]
		expectSame(g, steps[max(0, len(steps)-len(want)):], want, real.Name)
	}
}

func TestALogThatIsCutIsReadAsFarAsItGoes(t *testing.T) {
	for _, real := range realRuns(t) {
		g := NewWithT(t)
		const stride, recordsOfFirstTick = 31, 16
		for size := recordsStart(real.Log) + 9*recordsOfFirstTick; size < len(real.Log); size += stride {
			steps := stepsOf(g, reproduce(g, real.Log[:size], replay.Options{Dt: periodOf(real)}))
			whole := len(steps) - 1 // the last tick may have lost records that the rules do not ask for
			expectSame(g, steps[:whole], real.Steps[:whole], fmt.Sprint(real.Name, " cut at ", size))
		}
	}
}

func periodOf(real realRun) time.Duration { return time.Duration(real.Steps[1].Now) * time.Millisecond }

func recordsStart(log []byte) int {
	return len(btlog.Magic) + 13 + int(binary.LittleEndian.Uint32(log[len(btlog.Magic)+1:]))
}

func TestAnAnswerThatIsTurnedOverParts(t *testing.T) {
	for _, real := range realRuns(t) {
		g := NewWithT(t)
		log, err := btlog.Read(real.Log)
		g.Expect(err).NotTo(HaveOccurred())
		for at := recordsStart(real.Log); at < len(real.Log); at += 9 {
			uid, status := real.Log[at+6], real.Log[at+8]
			if status < 2 || len(log.Tree.Nodes[uid-1].Children) == 0 {
				continue
			}
			odd := slices.Clone(real.Log)
			odd[at+8] ^= 1
			made, err := replay.Read(odd, replay.Options{Name: "log"})
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(made.Parting).NotTo(BeNil(), "%s at byte %d", real.Name, at)
			g.Expect(made.Parting.Message).To(ContainSubstring(made.Tree.Nodes[uid-1].Label), real.Name)
			g.Expect(made.Parting.Frames[made.Parting.Frame].Marks).To(ContainElement(HaveField("Node", int(uid-1))))
		}
	}
}

var logOf = recording.BTLog

func TestWhatALogLeavesOutIsInferred(t *testing.T) {
	for name, c := range map[string]struct {
		log  []byte
		want string // in the scenario file
	}{
		"a timer that ran out a tick late": {
			logOf(`<Delay delay_msec="300"><A/></Delay>`, "0s 1R", "400ms 2S 2I 1S 1I"), "at: 299ms",
		},
		"a timer that ran out a little early": {
			logOf(`<Delay delay_msec="302"><A/></Delay>`, "0s 1R", "300ms 2S 2I 1S 1I"), "at: 302ms",
		},
		"a leaf that blocks below a reactive node": {
			logOf(`<ReactiveSequence><C/><A/></ReactiveSequence>`,
				"0s 1R 2S 3R 2I", "100ms 2S", "180ms 3S 2I 3I 1S 1I"),
			"A: {takes: 100ms}",
		},
		"a thread that finishes between ticks": {
			logOf(`<ReactiveSequence><C/><A/></ReactiveSequence>`, "0s 1R 2S 3R 2I", "97ms 3S", "100ms 2S 2I 3I 1S 1I"),
			"A: {takes: 100ms}",
		},
		"a thread whose answer is found after a condition's reset": {
			logOf(`<ReactiveSequence><C/><A/></ReactiveSequence>`, "0s 1R 2S 3R 2I", "70ms 3S", "100ms 2S 2I 3I 1S 1I"),
			"threads of their own: A",
		},
		"a thread whose answer is found by a tick that begins with resets": {
			logOf(`<Parallel success_count="2"><A/><B/></Parallel>`,
				"0s 1R 2R 3R", "100ms 2S", "170ms 3S", "200ms 2I 3I 1S 1I",
				"300ms 1R 2R 3R", "370ms 3F", "400ms 2S 2I 3I 1F 1I"),
			"threads of their own",
		},
		"a thread whose answer is never found": {
			logOf(`<ReactiveSequence><C/><A/></ReactiveSequence>`, "0s 1R 2S 3R 2I", "30ms 3S", "100ms 2F 2I 3I 1F 1I"),
			"A: running",
		},
		"a leaf that blocks as it is ticked again": {
			logOf(`<NonblockingSequence><A/><B/></NonblockingSequence>`,
				"0s 2R 3S 1R", "100ms 2S", "180ms 3F 2I 3I 1F 1I"),
			"B: failure",
		},
		"a loop's count": {
			logOf(`<Repeat num_cycles="{laps}"><A/></Repeat>`, "0s 1R 2R", "100ms 2S 2I 2S 2I 2R", "200ms 2S 2I 1S 1I"),
			"set: {laps: 3}",
		},
		"the length of a sleep": {
			logOf(`<Sleep msec="{nap}"/>`, "0s 1R", "300ms 1S 1I", "400ms 1R", "2.4s 1S 1I"), "set: {nap: 2000}",
		},
		"the length of a timeout": {
			logOf(`<Timeout msec="{most}"><A/></Timeout>`,
				"0s 1R 2R", "3s 2S 2I 1S 1I", "3.1s 1R 2R", "3.35s 2I", "3.4s 1F 1I"),
			"set: {most: 250}",
		},
		"an entry that only a start shows": {
			logOf(`<Precondition if="ok" else="RUNNING"><Sleep msec="200"/></Precondition>`,
				"0s 2R 1R", "200ms 2S 2I 1S 1I", "300ms 1R", "500ms 2R", "700ms 2S 2I 1S 1I"),
			"set: {ok: false}",
		},
		"an entry that the tree also creates": {
			logOf(`<A _post="laps := laps + 1"/>`, "0s 1S 1I"), "set: {laps: 0",
		},
		"enums": {
			logOf(`<Sequence><Script code="m := IDLE"/><A _skipIf="m == BUSY || m == OK || BUSY == OK"/></Sequence>`,
				"0s 1R 2S 3R"),
			"numbers are guesses: BUSY, IDLE, OK.",
		},
		"_autoremap": {
			logOf(`<Sequence><Script code="done := false"/><SubTree ID="S" _fullpath="S"/><A _skipIf="done"/>`+
				`</Sequence></BehaviorTree><BehaviorTree ID="S" _fullpath="S"><Script code="done := true"/>`,
				"0s 1R 2S 3R 6S 6I 3S 2I 3I 1S 1I"),
			"no _autoremap",
		},
		"a haltTree after a skip": {
			logOf(`<Inverter><A _skipIf="true"/></Inverter>`, "0s 1R", "150ms 1I", "200ms 1R"), "reset: true",
		},
		"two entries that one condition reads": {
			logOf(`<ScriptCondition code="speed &gt; 3 &amp;&amp; mode == 'auto'"/>`,
				"0s 1F 1I", "100ms 1S 1I", "200ms 1F 1I"),
			"set: {",
		},
		"a decorator's rule": {
			logOf(`<Odd><A/></Odd>`, "0s 1R 2S 2I 1F 1I", "100ms 1R 2F 2I 1S 1I"), "{Odd: Inverter}",
		},
		"a rule that nothing has": {
			logOf(`<Odd><A/><B/></Odd>`, "0s 1R 3S 2S 2I 3I 1F 1I"), "Odd: failure",
		},
		"tickExactlyOnce": {
			logOf(`<Repeat num_cycles="2"><A/></Repeat>`, "0s 1R 2S 2I", "100ms 2S 2I", "200ms 1S 1I"), "exactly_once",
		},
		"a clock that is set back": {
			logOf(`<Sequence><A/><B/></Sequence>`, "5s 1R 2R", "5.2s 2S 3R", "1s 3S 2I 3I 1S 1I"), "set back 1 time",
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			made := reproduce(g, c.log, replay.Options{Dt: 100 * time.Millisecond})
			g.Expect(made.Files[1].Text).To(ContainSubstring(c.want))
		})
	}
}

func TestWhatTheRulesCannotGiveParts(t *testing.T) {
	for name, log := range map[string][]byte{
		"a timer that is far too early": logOf(`<Delay delay_msec="900"><A/></Delay>`, "0s 1R", "300ms 2S 2I 1S 1I"),
		"a timeout that is far too late": logOf(`<Timeout msec="300"><A/></Timeout>`,
			"0s 1R 2R", "2s 2S 2I 1S 1I"),
		"an entry that only the tree writes": logOf(
			`<Sequence><Script code="n := 1"/><A/><ScriptCondition code="n == 1"/></Sequence>`,
			"0s 1R 2S 3R", "100ms 3S 4F 2I 3I 4I 1F 1I"),
		"an answer that is missing": logOf(`<Sequence><Inverter><A/></Inverter><B/></Sequence>`, "0s 1R 2R 3F 3I 4R"),
		"a start that is missing": logOf(`<Sequence><A/><Sleep msec="100"/></Sequence>`,
			"0s 1R 2S", "100ms 3S 2I 3I 1S 1I"),
		"a start too many": logOf(`<Sequence><A/><Sleep msec="100"/></Sequence>`,
			"0s 1R 2R 3R", "100ms 2F 2I 3I 1F 1I"),
		"a halt that is missing": logOf(`<ReactiveSequence><C/><A/></ReactiveSequence>`,
			"0s 1R 2S 3R 2I", "100ms 2F 2I 1F 1I"),
	} {
		made, err := replay.Read(log, replay.Options{Name: "log", Dt: 100 * time.Millisecond})
		NewWithT(t).Expect(err).NotTo(HaveOccurred(), name)
		NewWithT(t).Expect(made.Parting).NotTo(BeNil(), name)
	}
}

func TestAGuessThatMendsNoTickIsDropped(t *testing.T) {
	g := NewWithT(t)
	log := logOf(`<ReactiveSequence><C/><A/></ReactiveSequence>`, "0s 1R 2S 3R 2I", "100ms 2S 3S 2I 3I 1F 1I")
	made, err := replay.Read(log, replay.Options{Name: "log", Dt: 100 * time.Millisecond})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(made.Parting.Message).To(HaveSuffix("ReactiveSequence (line 3) succeeds"))
	g.Expect(made.Notes).NotTo(ContainElement(ContainSubstring("threads")))
}

func TestAPartingSaysIfAnEntryMayBeToBlame(t *testing.T) {
	const doubt = "The log may be sound: this may only be due to an entry that could not be inferred"
	for want, log := range map[string][]byte{
		doubt + " (n).": logOf(`<Sequence><ScriptCondition code="n == 1"/><A out="{n}"/>`+
			`<ScriptCondition code="n == 2"/></Sequence>`, "0s 1R 2S 3S 4S 2I 3I 4I 1S 1I"),
		doubt + ".": logOf(`<WaitValueUpdate entry="goal"><A/></WaitValueUpdate>`,
			"0s 1R", "100ms 2S 2I 1S 1I", "200ms 1R", "300ms 2S 2I 1S 1I"),
		"": logOf(`<Sequence><Inverter><A/></Inverter><B _skipIf="n"/></Sequence>`, "0s 1R 2R 3S 3I 2S"),
	} {
		g := NewWithT(t)
		made, err := replay.Read(log, replay.Options{Name: "log", Dt: 100 * time.Millisecond})
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(made.Parting).NotTo(BeNil(), want)
		if want == "" {
			g.Expect(made.Notes).NotTo(ContainElement(HavePrefix(doubt)))
		} else {
			g.Expect(made.Notes).To(ContainElement(want))
		}
	}
}

func TestALeadInLeavesOutWhatRepeats(t *testing.T) {
	bursts := []string{"0s 1R 2S 3R 4R"}
	for second := 1; second < 1000; second++ {
		bursts = append(bursts, fmt.Sprintf("%ds 4S 4I", second), fmt.Sprintf("%d.1s 4R", second))
	}
	log := logOf(`<Sequence><Undock/><KeepRunningUntilFailure><Mow/></KeepRunningUntilFailure></Sequence>`, bursts...)
	g := NewWithT(t)
	made := reproduce(g, log, replay.Options{From: new(-2 * time.Second)})
	g.Expect(made.Scenario.Ticks).To(BeNumerically("<", 25))
	g.Expect(made.Last).To(Equal(999_100 * time.Millisecond))
	g.Expect(stepsOf(g, made)[0].Events).To(HaveExactElements("tick Undock success", "tick Mow running"))
}

func TestADamagedLogIsAnError(t *testing.T) {
	good := logOf(`<Sequence><A/></Sequence>`, "0s 1R 2R")
	for want, log := range map[string][]byte{
		"it is empty":                       nil,
		"neither a flight recorder's file":  []byte("<root/>"),
		"cut short before its first record": good[:60],
		"has version 2":                     slices.Concat(good[:18], []byte{2}, good[19:]),
		"no node with the UID 7":            logOf(`<A/>`, "0s 1R 7S"),
		"is not a status":                   logOf(`<A/>`, "0s 1R 1X"),
		"tree is damaged":                   logOf(`<Sequence><A/>`, "0s 1R"),
		"no tree for the path":              logOf(`<SubTree ID="Main" _fullpath=""/>`, "0s 1R"),
		"it has no record":                  logOf(`<A/>`),
	} {
		_, err := replay.Read(log, replay.Options{Name: "log"})
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(want)))
	}
}

func FuzzRobotLog(f *testing.F) {
	f.Add(logOf(`<Timeout msec="150"><A/></Timeout>`, "0s 1R 2R", "150ms 2I", "200ms 1F 1I"))
	f.Add(logOf(`<Odd><Script code="n := m"/><B _skipIf="n"/></Odd>`, "0s 1R 2S 3S 2I 3I 1S 1I"))
	for _, real := range realRuns(f) {
		f.Add(real.Log)
	}
	f.Fuzz(func(t *testing.T, log []byte) {
		made, err := replay.Read(log, replay.Options{Name: "log", To: new(time.Minute)})
		if err == nil && made.Scenario != nil {
			stepsOf(NewWithT(t), made)
		}
	})
}

// BenchmarkHour reads an hour of a robot that ticks at 100 Hz, and asks a condition in every tick.
func BenchmarkHour(b *testing.B) {
	real := realRuns(b)[3]
	start := recordsStart(real.Log)
	length := uint64(len(real.Steps)) * uint64(periodOf(real).Microseconds())
	log := slices.Clone(real.Log[:start])
	for offset := uint64(0); offset < uint64(time.Hour.Microseconds()); offset += length {
		for record := range slices.Chunk(real.Log[start:], 9) {
			log = append(binary.LittleEndian.AppendUint64(log, binary.LittleEndian.Uint64(record)+offset), record[8])
		}
	}
	for b.Loop() {
		reproduce(NewWithT(b), log, replay.Options{})
	}
}
