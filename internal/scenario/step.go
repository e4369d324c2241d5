package scenario

import (
	"math"
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

var stepKeyNames = []string{"set", "leaves", "force", "ticks", "for", "at", "until", "within", "reset", "expect"}

// stepReader follows the clock through a scenario, to find mistakes in its times before it runs.
type stepReader struct {
	*loader
	scenario *Scenario
	// The last tick is between these times. They differ after an 'until'.
	earliest, latest time.Duration
	overrun          bool
}

func (r *stepReader) step(pos source.Pos, keys map[string]*doc.Value, scripts map[string]*Script) *Step {
	s := &Step{Pos: pos, Set: r.assignments(keys["set"], "'set'"), Leaves: r.rescripts(r.scenario.Setup, scripts)}
	for _, item := range keys["force"].List() {
		s.Force = append(s.Force, r.force(item))
	}
	if s.Reset = r.resets(keys["reset"]); s.Reset == nil {
		delete(keys, "reset")
	}
	if modes := given(keys, "ticks", "for", "at", "until", "reset"); len(modes) > 1 {
		r.errs.Addf(keys[modes[1]].Pos, "a step cannot have both '%s' and '%s'; make two steps", modes[0], modes[1])
	}
	if (keys["until"] == nil) != (keys["within"] == nil) {
		r.errs.Addf(pos, "'until' and 'within' go together, as in {until: hp == 0, within: 5s}")
	}
	if s.Reset == nil {
		r.timing(s, keys)
	}
	if expect := keys["expect"]; expect != nil {
		r.expect(s, expect)
	}
	return s
}

func (r *stepReader) timing(s *Step, keys map[string]*doc.Value) {
	dt, pos := r.file.Dt, s.Pos
	cover := func(d time.Duration) int64 { return int64((max(d, 1)-1)/dt) + 1 }
	s.Ticks = 1
	switch {
	case keys["ticks"] != nil:
		s.Ticks, pos = int64(r.Whole(keys["ticks"], 1, MaxAgentTicks)), keys["ticks"].Pos
	case keys["for"] != nil:
		s.Ticks, pos = cover(r.loader.step(keys["for"])), keys["for"].Pos
	case keys["until"] != nil && keys["within"] != nil:
		s.Until, s.Within = r.condition(keys["until"], r.checkScope()), r.Duration(keys["within"])
		s.Ticks, pos = cover(s.Within), keys["within"].Pos
	case keys["at"] != nil:
		at, err := keys["at"].Duration()
		s.At, s.AtPos = &at, keys["at"].Pos
		if r.errs.Add(s.AtPos, err); err == nil && at < r.earliest {
			r.errs.Addf(s.AtPos, "time cannot go backwards: %v is before the last tick, at %v", at, r.earliest)
		}
		r.earliest, r.latest = at, at
		r.scenario.Ticks++
		return
	}
	moves, fewest := s.Ticks, s.Ticks
	if keys["until"] != nil {
		fewest = 1
	}
	if r.scenario.Ticks == 0 { // the first tick is at 0
		moves, fewest = moves-1, fewest-1
	}
	switch {
	case r.overrun:
	case s.Ticks > MaxAgentTicks/int64(len(r.file.Agents))-r.scenario.Ticks:
		r.overrun = true
		r.errs.Addf(pos, "the scenario is too long: ticks times agents is over the limit of %d", MaxAgentTicks)
	case moves > int64((math.MaxInt64-r.latest)/dt):
		r.overrun = true
		r.errs.Addf(pos, "the clock would overflow here: a scenario can last at most 292 years")
	default:
		r.earliest, r.latest = r.earliest+time.Duration(fewest)*dt, r.latest+time.Duration(moves)*dt
		r.scenario.Ticks += s.Ticks
	}
}

// resets returns nil if the step does not reset.
func (r *stepReader) resets(v *doc.Value) []int {
	if v == nil {
		return nil
	}
	_, isAgent := r.agents[v.Text]
	if on, err := v.Bool(); err == nil && !isAgent {
		if on {
			return []int{Every}
		}
		return nil
	}
	agents := []int{}
	for _, item := range v.Each() {
		agents = append(agents, r.agentOrEvery(item))
	}
	if len(agents) == 0 {
		r.errs.Addf(v.Pos, "this resets no one; write true, or list the agents")
	}
	return agents
}

func (r *stepReader) force(v *doc.Value) Force {
	keys := r.Keys(v, "a force", "node", "answers", "agent")
	force := Force{Agent: r.agentOrEvery(keys["agent"])}
	node, answers, tree := keys["node"], keys["answers"], r.file.Tree
	if node == nil || answers == nil {
		r.errs.Addf(v.Pos, "a force needs a 'node' and its 'answers'")
	}
	if node == nil || answers == nil || tree == nil || tree.NamesOnly || r.errs.Full() {
		return force
	}
	if r.Name(node, "a node's name or path") == "" {
		return force
	}
	if r.forceTargets[node.Text] == nil {
		nodes, err := ForceTargets(tree, node.Text)
		if err != nil {
			r.errs.Add(node.Pos, err)
			return force
		}
		r.forceTargets[node.Text] = nodes
	}
	force.Nodes = r.forceTargets[node.Text]
	has := func(test func(*shape.Node) bool) bool {
		return slices.ContainsFunc(force.Nodes, func(i int) bool { return test(&tree.Nodes[i]) })
	}
	switch {
	case len(force.Nodes) == 0:
		r.errs.Addf(node.Pos, "only a leaf or a chance can be forced, and %s is neither", node.Describe())
	case has((*shape.Node).Scripted):
		if has(func(n *shape.Node) bool { return !n.Scripted() }) {
			force.Nodes = slices.DeleteFunc(slices.Clone(force.Nodes), func(i int) bool { return !tree.Nodes[i].Scripted() })
		}
		force.Answers = r.statuses(answers)
		if slices.Contains(force.Answers, shape.Running) && has(func(n *shape.Node) bool { return !n.CanAnswerRunning() }) {
			r.errs.Addf(answers.Pos, "%s is forced to run, which only an action can do", node.Describe())
		}
	default:
		for _, item := range answers.Each() {
			word := source.Fold(item.Text)
			if word != "hit" && word != "miss" {
				r.errs.Addf(item.Pos, "a chance is forced with hit or miss, not %s", item.Describe())
			}
			force.Answers = append(force.Answers, shape.StatusOf(word == "hit"))
		}
		if len(force.Answers) == 0 {
			r.errs.Addf(answers.Pos, "a list of answers cannot be empty")
		}
	}
	return force
}
