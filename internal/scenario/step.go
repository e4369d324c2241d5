package scenario

import (
	"slices"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/source"
)

// stepReader reads the steps of one scenario, in order.
type stepReader struct {
	*loader
	scenario *Scenario
	clock    clock
}

var stepHints = doc.Hints{ForKey: func(field doc.Field) string {
	if slices.Contains(checkKeys(), field.Key.Text) {
		return "; it goes inside 'expect'"
	}
	return ""
}}

// step reads a step, whose keys and scripts have been read already. Its scripts are the last of those so far.
func (r *stepReader) step(pos source.Pos, keys keyValues, soFar ownScripts) *Step {
	scripts := soFar.steps[len(soFar.steps)-1]
	step := &Step{
		Pos: pos,
		Set: r.assignments(keys["set"], "'set'"),
		Do:  r.calls(keys["do"]),
	}
	for _, role := range r.roles {
		step.Leaves = append(step.Leaves, role.rescripts(r.scenario.Setup.Roles[role.Number], scripts, soFar)...)
	}
	for _, item := range keys["force"].List() {
		step.Force = append(step.Force, r.forces(item)...)
	}
	step.Reset = r.agentsToReset(keys["reset"])

	modes := keys.given("ticks", "for", "at", "until")
	if step.Reset != nil { // 'reset: false' may go with any of the others
		modes = append(modes, "reset")
	}
	if halted := r.agentsToReset(keys["halt"]); halted != nil {
		modes = append(modes, "halt")
		step.Reset = halted
		step.OnlyHalts = true
	}
	if len(modes) > 1 {
		r.errs.Addf(keys[modes[1]].Pos, "a step cannot have both '%s' and '%s'; make two steps", modes[0], modes[1])
	}
	if len(keys.given("until", "within")) == 1 {
		r.errs.Addf(pos, "'until' and 'within' go together, as in {until: hp == 0, within: 5s}")
	}

	if step.Reset == nil {
		r.readTicks(step, keys)
	}
	if expect := keys["expect"]; expect != nil {
		r.expect(step, expect)
	}
	return step
}

// agentsToReset reads a bool or a list of agents. It returns nil if the step does not reset.
func (r *stepReader) agentsToReset(v *doc.Value) []Agents {
	if v == nil {
		return nil
	}
	isAgent := v.Text != "" && r.groups[v.Text] != nil // an agent may be named "yes" or "no"
	resetsAll, err := v.Bool()
	if err == nil && !isAgent {
		if resetsAll {
			return []Agents{Every}
		}
		return nil
	}
	agents := []Agents{}
	for _, item := range v.Each() {
		agents = append(agents, r.agentsOrEvery(item))
	}
	if len(agents) == 0 {
		r.errs.Addf(v.Pos, "this resets no one; write true, or list the agents")
	}
	return agents
}
