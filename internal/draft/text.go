package draft

import (
	"slices"
	"strconv"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/explore"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/scenariotext"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
)

// Writer writes the recordings of one file. An action whose ports are always the same has them checked only once.
type Writer struct {
	world *World
	// texts has, by name, each way in which an action is called with its ports.
	texts map[string]map[string]bool
	// isShown has the nodes whose ports have been written, by role and node.
	isShown map[[2]int]bool
	// InFull has the ports of every call written.
	InFull bool
}

// NewWriter is given all the recordings that it will write.
func (w *World) NewWriter(all ...*Recording) *Writer {
	writer := &Writer{world: w, texts: map[string]map[string]bool{}, isShown: map[[2]int]bool{}}
	for _, r := range all {
		for _, step := range r.Steps {
			for _, act := range step.Acts {
				if writer.texts[act.Call.Name] == nil {
					writer.texts[act.Call.Name] = map[string]bool{}
				}
				writer.texts[act.Call.Name][act.Call.String()] = true
			}
		}
	}
	return writer
}

// Scenario writes a recording under a name.
func (wr *Writer) Scenario(name string, r *Recording) scenariotext.Scenario {
	sc := scenariotext.Scenario{Name: name}
	for _, step := range r.Steps {
		sc.Steps = append(sc.Steps, wr.step(step))
	}
	return sc
}

func (wr *Writer) step(s Step) scenariotext.Step {
	agents := wr.world.File.Agents
	step := scenariotext.Step{At: s.At, Ticks: s.Ticks, ResetAll: s.IsReset && len(agents) == 1}
	if s.IsReset {
		step.Reset = []string{agents[s.Agent]}
	}
	for _, change := range s.Changes {
		wr.addChange(&step, change)
	}
	step.Expect = doc.NewList()
	for agent, name := range agents {
		expect := doc.NewMap()
		if len(agents) > 1 {
			expect.Put("agent", doc.String(name))
		}
		if s.Statuses != nil {
			expect.Put("status", doc.Word(s.Statuses[agent].Word()))
		}
		expect.Put("actions", wr.acts(s.checkedActs(agent)))
		if that := comparisons(s.Writes, agent); that != nil {
			expect.Put("that", doc.Strings(that))
		}
		step.Expect.Items = append(step.Expect.Items, expect)
	}
	if len(agents) == 1 {
		step.Expect = step.Expect.Items[0]
	}
	return step
}

func (wr *Writer) addChange(step *scenariotext.Step, c Change) {
	file := wr.world.File
	agent := ""
	if len(file.Agents) > 1 {
		agent = file.Agents[c.Agent]
	}
	switch c.Kind {
	case Set:
		if v := wr.world.vars[c.Name]; v != nil {
			set := scenario.Assignment{Var: v, Agents: scenario.One(c.Agent), Value: c.Value}
			step.Set = append(step.Set, explore.WrittenSet(file, set))
		}
	case Do:
		step.Do = append(step.Do, explore.CallText(file, c.Call))
	case Script:
		script := doc.NewList()
		for _, word := range c.words() {
			script.Items = append(script.Items, doc.Word(word))
		}
		if len(script.Items) == 1 {
			script = script.Items[0]
		}
		step.Leaves = append(step.Leaves, scenariotext.Change{Target: c.Name, Value: script})
	case Force:
		step.Force = append(step.Force, scenariotext.Force{Node: c.Name, Answers: c.words(), Agent: agent})
	}
}

func (c Change) words() (words []string) {
	for _, status := range c.Answers {
		switch {
		case !c.IsRoll:
			words = append(words, status.Word())
		case status == shape.Success:
			words = append(words, "hit")
		default:
			words = append(words, "miss")
		}
	}
	for _, child := range c.Picks {
		words = append(words, strconv.Itoa(child))
	}
	return words
}

func comparisons(writes []Write, agent int) (texts []string) {
	for _, write := range writes {
		if write.Agent == agent {
			texts = append(texts, write.Variable+" == "+write.Value.String())
		}
	}
	return texts
}

func (wr *Writer) acts(acts []sim.Act, omitsSome bool) *doc.Value {
	var items []string
	if omitsSome {
		items = append(items, scenario.AnyActs)
	}
	for _, act := range acts {
		node := [2]int{wr.world.File.RoleOf(int(act.Agent)).Number, int(act.Node)}
		name := act.Call.Name
		switch {
		case len(act.Call.Ports) == 0 && len(wr.texts[name]) == 1:
		case wr.InFull || !wr.isShown[node] || len(wr.texts[name]) > 1:
			name = act.Call.String()
		}
		wr.isShown[node] = true
		items = append(items, name+" "+act.Word())
	}
	return doc.Strings(scenariotext.WithCounts(items))
}

// Called lists the actions and cleanups that a recording checks.
func (r *Recording) Called() (names []string) {
	for _, step := range r.Steps {
		for _, act := range step.Acts {
			names = append(names, act.Call.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
