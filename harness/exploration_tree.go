package harness

import (
	"fmt"
	"slices"

	"github.com/rehearse/rehearse/internal/explain"
	"github.com/rehearse/rehearse/internal/explore"
	"github.com/rehearse/rehearse/internal/handle"
	"github.com/rehearse/rehearse/internal/lintrule"
	"github.com/rehearse/rehearse/internal/prose"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/source"
)

// treeReport words what a search with no invariants has found out about a file's trees.
type treeReport struct {
	*Exploration
	file     *scenario.File
	silencer scenario.Silencer
}

func (r treeReport) add(result *explore.Result) {
	for _, node := range result.NeedResets {
		const text = "runs only if the agent is reset; add 'reset: true' under 'explore' to search that"
		r.warn(lintrule.NeverRuns, node, text, "")
	}
	for _, node := range result.Unsettled {
		const text = "never runs without a reset; whether it runs after one is not settled, " +
			"as the search with resets did not finish"
		r.warn(lintrule.NeverRuns, node, text, "")
	}
	r.addUnreachable(result.Unreachable)
	r.warnOfNotYetReached(result.Unreached)
	if result.Stuck != nil {
		r.addStuck(result.Stuck)
	}
	for _, endless := range result.Finishing.Endless {
		r.warnOfEndless(endless)
	}
	if result.Finishing.Doomed != nil {
		r.warnOfDoom(result.Finishing.Doomed)
	}
	if r.Complete {
		r.Unsettled = unsettledText(result.Finishing)
	}
}

func (r treeReport) isSilenced(rule string, node explore.Node) bool {
	return r.silencer.OnNode(rule, &node.Tree.Nodes[node.Index])
}

// warn adds a warning whose message is the node's title and then the text. An account may follow it.
func (r treeReport) warn(rule string, node explore.Node, text, account string) {
	if r.isSilenced(rule, node) {
		return
	}
	pos := node.Tree.Nodes[node.Index].Pos
	problem := problemOf(&source.Error{Pos: pos, Message: node.Tree.Title(node.Index) + " " + text, Rule: rule})
	if account != "" {
		problem.Text += "\n" + prose.Indent(account, "  ")
	}
	r.Warnings = append(r.Warnings, problem)
}

// addUnreachable reports the nodes that can never run.
func (r treeReport) addUnreachable(nodes []explore.Node) {
	isBareTree := r.file.Doc == nil
	hasTimer := slices.ContainsFunc(r.file.Roles[0].Tree.Nodes, func(n shape.Node) bool { return n.Duration > 0 })
	for _, node := range nodes {
		n := &node.Tree.Nodes[node.Index]
		if isBareTree && hasTimer && n.Can != 0 {
			// The user did not choose a bare tree's time step, and another one might reach the node.
			text := fmt.Sprintf("never runs when ticks are %v apart", r.file.Explore.Dts[0])
			r.warn(lintrule.NeverRuns, node, text, "")
		} else {
			r.addFault(problemAt(n.Pos, "%s can never run", node.Tree.Title(node.Index)), explore.Fault{Node: node})
		}
	}
}

// warnOfNotYetReached names the first few nodes that never ran in a search that ended early.
// In a big tree, that can be most of them.
func (r treeReport) warnOfNotYetReached(nodes []explore.Node) {
	const mostNamed = 10
	nodes = slices.DeleteFunc(nodes, func(node explore.Node) bool { return r.isSilenced(lintrule.NeverRuns, node) })
	named := nodes[:min(len(nodes), mostNamed)]
	unnamed := len(nodes) - len(named)
	for i, node := range named {
		text := "never ran, as far as the search got"
		if i == len(named)-1 && unnamed > 0 {
			text = fmt.Sprintf("and %d more %s", unnamed, text)
		}
		r.warn(lintrule.NeverRuns, node, text, "")
	}
}

func (r treeReport) warnOfEndless(endless explore.Endless) {
	const text = "starts, and can never finish"
	if endless.Halt == nil {
		r.warn(lintrule.NeverFinishes, endless.Node, text, "")
		return
	}
	world, story := replayWithStory(endless.Halt)
	isTheHalt := func(e sim.Entry) bool {
		return e.Kind == sim.Halted && int(e.Node) == endless.Index && world.Agents[e.Agent].Tree == endless.Tree
	}
	if at := slices.IndexFunc(world.Log, isTheHalt); at >= 0 {
		beat := explain.NewBeat(world, world.Agents[world.Log[at].Agent])
		story += "\n" + source.Safe(beat.Why(endless.Index))
	}
	r.warn(lintrule.NeverFinishes, endless.Node, text+"; this is the shortest run that halts it", story)
}

func (r treeReport) warnOfDoom(example *explore.Example) {
	world, story := replayWithStory(example)
	agent := world.Agents[example.Agent()]
	text := fmt.Sprintf("is built to finish, but after this run of %s, no input lets %s finish",
		prose.Count(example.Ticks(), "tick"), whoIs(world, agent))
	if example.Ticks() == 0 {
		text = fmt.Sprintf("is built to finish, but no input lets %s finish", whoIs(world, agent))
	}
	account := ""
	if example.Ticks() > 0 {
		account = story + "\n\n" + explain.State(world, agent)
	}
	r.warn(lintrule.NeverFinishes, explore.Node{Tree: agent.Tree}, text, account)
}

func unsettledText(f explore.Finishing) string {
	switch {
	case len(f.Unsettled) > 1:
		first := f.Unsettled[0]
		return fmt.Sprintf("whether %s and %d more can finish", first.Tree.Title(first.Index), len(f.Unsettled)-1)
	case len(f.Unsettled) == 1:
		return fmt.Sprintf("whether %s can finish", f.Unsettled[0].Tree.Title(f.Unsettled[0].Index))
	case f.MayBeDoomed:
		return "whether the tree can still finish from every state"
	default:
		return ""
	}
}

// replayWithStory runs an example, and returns the world at its end and its story.
func replayWithStory(example *explore.Example) (*sim.World, string) {
	story := explain.Story{Steps: example.Scenario().Steps}
	world := example.Replay(story.Watch).World
	return world, source.Safe(story.Text())
}

func whoIs(world *sim.World, agent *sim.Agent) string {
	if len(world.Agents) > 1 {
		return "agent " + source.Printable(agent.Name)
	}
	return "the tree"
}

// addStuck replays the way to a state in which an agent is stuck, and describes both.
func (r treeReport) addStuck(example *explore.Example) {
	world, story := replayWithStory(example)
	agent := world.Agents[example.Agent()]
	node := lastRunningNode(agent)
	problem := problemAt(agent.Tree.Nodes[node].Pos,
		"%s can get stuck: after %s, %s runs for ever with no action or timer under way",
		whoIs(world, agent), prose.Count(example.Ticks(), "tick"), agent.Tree.Title(node))
	problem.Text += "\n" + prose.Indent(story+"\n\n"+explain.State(world, agent), "  ")
	r.addFault(problem, explore.Fault{Node: explore.Node{Tree: agent.Tree, Index: node}, Run: example})
}

func (r treeReport) addFault(problem Problem, fault explore.Fault) {
	r.Faults = append(r.Faults, problem)
	shown := handle.Of(r.Exploration)
	shown.Faults = append(shown.Faults, fault)
}

// lastRunningNode goes by tree order, so nothing below the node that it returns is running.
func lastRunningNode(agent *sim.Agent) int {
	last := 0
	for node := range agent.Nodes {
		if agent.Nodes[node].Running {
			last = node
		}
	}
	return last
}
