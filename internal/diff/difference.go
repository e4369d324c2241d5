package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/draft"
	"github.com/rehearse/rehearse/internal/explain"
	"github.com/rehearse/rehearse/internal/explore"
	"github.com/rehearse/rehearse/internal/prose"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/source"
)

// Difference is a run in which two worlds part.
type Difference struct {
	pair     *Pair
	Ticks    int
	Shortest bool
	Old, New Played
	// separating passes in the old world and not in the new. It is nil if no scenario was found that does.
	separating *draft.Recording
}

// Played is the run in one world.
type Played struct {
	*draft.Recording
	Scenario *scenario.Scenario
	world    *draft.World
	end      *sim.World
}

func play(world *draft.World, d draft.Draft) Played {
	p := Played{world: world, Scenario: world.Scenario(d)}
	p.Recording = world.Record(d, func(w *sim.World) { p.end = w })
	return p
}

func (p *Pair) newDifference(parting *explore.Parting) *Difference {
	old, changed := draft.NewWorld(p.Old.File), draft.NewWorld(p.New.File)
	d := &Difference{pair: p, Ticks: parting.Ticks, Shortest: parting.Shortest}
	ofOld, ofNew := old.FromMoves(parting.Old, draft.Paths), changed.FromMoves(parting.New, draft.Paths)
	doesNotPass := func(v draft.Verdict) bool { return v != draft.Passes }
	// With other scripts, a leaf that a step leaves alone would be a difference of its own.
	if p.hasSameScripts() {
		d.separating = draft.Separate(old, changed, parting, doesNotPass)
	}
	if d.separating != nil {
		d.separating = old.Shrink(d.separating, func(r *draft.Recording) bool {
			return doesNotPass(changed.Check(r)) && (!parting.Shortest || r.Draft.Ticks() >= parting.Ticks)
		})
		if ticks := d.separating.Draft.Ticks(); ticks <= parting.Ticks { // it may have had to wait for a roll
			ofOld, ofNew = d.separating.Draft, d.separating.Draft
			d.Ticks = ticks
		}
	}
	d.Old = play(old, ofOld)
	d.New = play(changed, ofNew)
	return d
}

// Text tells the run once, and then the beat at which the worlds part for each of them.
func (d *Difference) Text() string {
	agent := d.Agent()
	alike := d.actsAlike(agent)
	blocks := []string{d.story(tellActs(d.Old.lastActs(agent)[:alike], false))}
	tell := func(title string, side, other Played) string {
		state := side.lastBeat(agent).StateBeside(other.lastBeat(agent))
		return title + ": " + side.tellFrom(agent, alike) + "\n" + prose.Indent(state, "  ")
	}
	blocks = append(blocks, tell("old, "+d.pair.Old.Path, d.Old, d.New), tell("new, "+d.pair.New.Path, d.New, d.Old))
	return source.Safe(strings.Join(blocks, "\n\n"))
}

// Agent is the first that acts differently.
func (d *Difference) Agent() int {
	for agent := range d.pair.Old.Agents {
		alike := d.actsAlike(agent)
		if d.Old.tellFrom(agent, alike) != d.New.tellFrom(agent, alike) {
			return agent
		}
	}
	return 0
}

func (p Played) lastBeat(agent int) *explain.Beat { return explain.NewBeat(p.end, p.end.Agents[agent]) }

func (p Played) lastActs(agent int) []sim.Act {
	return slices.DeleteFunc(p.end.Acts(), func(act sim.Act) bool { return int(act.Agent) != agent })
}

// actsAlike is how many acts of the last beat an agent has in common, before the worlds part.
func (d *Difference) actsAlike(agent int) (count int) {
	old, changed := d.Old.lastActs(agent), d.New.lastActs(agent)
	for count < min(len(old), len(changed)) && old[count].Equals(changed[count]) {
		count++
	}
	return count
}

// tellFrom says what an agent did in the last beat, from one of its acts on. That one has its ports.
func (p Played) tellFrom(agent, first int) string {
	acts := p.lastActs(agent)[first:]
	next := min(1, len(acts))
	told := slices.Concat(tellActs(acts[:next], true), tellActs(acts[next:], false))
	switch {
	case p.end.Fault != nil:
		told = append(told, "the tick cannot be run: "+p.end.Fault.Reason)
	case !p.end.IsReset:
		told = append(told, "the tree "+draft.Verb(p.end.Agents[agent].Status))
	case told == nil:
		told = append(told, "nothing more is halted")
	}
	return strings.Join(told, ", ")
}

// tellActs leaves out the middle of a long list.
func tellActs(acts []sim.Act, hasPorts bool) (told []string) {
	const eachEnd = 4
	for i, act := range acts {
		name := act.Call.Name
		if hasPorts && len(act.Call.Ports) > 0 {
			name = act.Call.String()
		}
		if hasPorts && act.Type != "" {
			name += ", of type " + act.Type + ","
		}
		if i < eachEnd || i >= len(acts)-eachEnd {
			told = append(told, source.Printable(name)+" "+draft.Verb(act.Status))
		} else if i == eachEnd {
			told = append(told, fmt.Sprintf("… %d more", len(acts)-2*eachEnd))
		}
	}
	return told
}

// story has a line for each step in which the worlds act alike, and then one for the last beat, up to where they part.
func (d *Difference) story(lastAlike []string) string {
	const mostLines = 40
	world := d.Old.world
	last := len(d.Old.Draft) - 1
	var lines []string
	tick := int64(1)
	if last > 0 {
		for _, step := range world.Record(d.Old.Draft[:last]).Steps {
			lines = append(lines, momentOf(step, tick)+": "+tellStep(world, step))
			tick += step.Ticks
		}
	}
	if len(lines) > mostLines {
		left := fmt.Sprintf("… %d more steps", len(lines)-mostLines)
		lines = slices.Replace(lines, mostLines/2, len(lines)-mostLines/2, left)
	}
	moment := explain.Moment(d.Old.end, d.Old.end.Agents[d.Agent()])
	parting := append(tellChanges(world, d.Old.Draft[last]), strings.Join(append(lastAlike, "they part"), ", "))
	return strings.Join(append(lines, moment+": "+strings.Join(parting, " → ")), "\n")
}

func momentOf(step draft.Step, tick int64) string {
	switch {
	case step.IsReset:
		return "reset"
	case step.Ticks > 1:
		return fmt.Sprintf("ticks %d-%d from %v", tick, tick+step.Ticks-1, step.Time)
	default:
		return fmt.Sprintf("tick %d at %v", tick, step.Time)
	}
}

// tellChanges returns one text, or none if there is no change.
func tellChanges(world *draft.World, beat draft.Beat) []string {
	var told []string
	for _, change := range beat.Changes {
		told = append(told, world.Tell(change))
	}
	if told == nil {
		return nil
	}
	return []string{strings.Join(told, ", ")}
}

func tellStep(world *draft.World, step draft.Step) string {
	told := tellActs(step.Acts, false)
	if len(step.Statuses) == 1 && (step.Statuses[0] != shape.Running || told == nil) {
		told = append(told, "the tree "+draft.Verb(step.Statuses[0]))
	}
	if told == nil {
		told = append(told, "no action")
	}
	// What an action was made to answer shows in what it did.
	step.Changes = slices.DeleteFunc(slices.Clone(step.Changes), func(c draft.Change) bool {
		isOfLeaf := func(act sim.Act) bool { return act.Call.Name == c.Name }
		return c.Kind != draft.Set && slices.ContainsFunc(step.Acts, isOfLeaf)
	})
	return strings.Join(append(tellChanges(world, step.Beat), strings.Join(told, ", ")), " → ")
}
