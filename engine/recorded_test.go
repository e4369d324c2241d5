package engine_test

import (
	"encoding/json"
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/recording"
)

type recordedRun struct {
	Name   string
	Tree   *engine.Spec
	Trees  map[string]*engine.Spec
	Leaves map[string]struct{ Answers []string }
	Steps  []struct {
		Now             json.Number
		Reset           bool
		Status, Trace   string
		Events          []string
		Halted, Running []int
	}
	Formatted string
}

// registry answers as the recording's leaves did, and logs in its words.
func (r recordedRun) registry() engine.Registry[*stage] {
	registry := engine.Registry[*stage]{
		Conditions: map[string]func(*stage) bool{},
		Actions:    map[string]func(*stage, time.Duration) engine.Status{},
		OnHalt:     map[string]func(*stage){},
		Trees:      r.Trees,
	}
	statuses := map[string]engine.Status{"success": success, "failure": failure, "running": running}
	for name, leaf := range r.Leaves {
		answer := func(s *stage, _ time.Duration) engine.Status {
			word := leaf.Answers[s.calls[name]%len(leaf.Answers)]
			s.calls[name]++
			s.log = append(s.log, "tick "+name+" "+word)
			return statuses[word]
		}
		registry.Actions[name] = answer
		registry.Conditions[name] = func(s *stage) bool { return answer(s, 0) == success }
		registry.OnHalt[name] = func(s *stage) { s.log = append(s.log, "halt "+name) }
	}
	return registry
}

func (r recordedRun) replay(observe bool) {
	tree, err := r.registry().Build(r.Tree)
	Expect(err).NotTo(HaveOccurred(), r.Name)
	s := &stage{tree: tree, agent: tree.NewAgent(), calls: map[string]int{}}
	var halted []int
	if observe {
		s.agent.Observe(func(e engine.Event) {
			if e.Kind == engine.EventHalt {
				halted = append(halted, e.Node)
			}
		})
	}
	for i, step := range r.Steps {
		where := fmt.Sprintf("%s, step %d", r.Name, i+1)
		halted = nil
		if step.Reset {
			s.reset()
		} else {
			now, err := time.ParseDuration(step.Now.String() + "ms")
			Expect(err).NotTo(HaveOccurred())
			Expect(s.tick(now).String()).To(Equal(step.Status), where)
		}
		Expect(s.log).To(HaveExactElements(step.Events), where)
		if observe {
			Expect(halted).To(HaveExactElements(step.Halted), where)
		}
		trace, runs := asRecorded(s.agent.Trace())
		Expect(runs).To(HaveExactElements(step.Running), where)
		if !step.Reset {
			Expect(trace).To(Equal(step.Trace), where)
		}
	}
	Expect(s.agent.Trace().String()).To(Equal(r.Formatted), r.Name)
}

// asRecorded returns a letter for each node's answer, and the indexes of the running nodes.
func asRecorded(trace engine.Trace) (answers string, runs []int) {
	var letters []byte
	for index, line := range trace {
		letters = append(letters, ".sfr"[line.Status])
		if line.Running {
			runs = append(runs, index)
		}
	}
	return string(letters), runs
}

var _ = DescribeTable("the runs recorded from 1681-engine",
	func(observe bool) {
		runs, err := recording.Read[recordedRun]("testdata/recorded.jsonl.gz")
		Expect(err).NotTo(HaveOccurred())
		Expect(runs).To(HaveLen(500))
		for _, recorded := range runs {
			recorded.replay(observe)
		}
	},
	Entry("replay with an observer", true),
	Entry("replay without one", false),
)
