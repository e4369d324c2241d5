package harness

import (
	"fmt"
	"slices"

	"github.com/rehearse/rehearse/internal/cannotfail"
	"github.com/rehearse/rehearse/internal/explain"
	"github.com/rehearse/rehearse/internal/explore"
	"github.com/rehearse/rehearse/internal/prose"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/source"
)

// Exploration is what a search found.
type Exploration struct {
	Path string `json:"path"`
	// Inputs says what the search was allowed to choose. A proof covers no more.
	Inputs     string     `json:"inputs"`
	Invariants []*Finding `json:"invariants"`
	Effort
	// Complete says that the search left nothing open, and showed that every tick can be run.
	Complete bool `json:"complete"`
	// Faults is what is wrong with a tree that has no invariants to check: nodes
	// that can never run, and a way to run for ever with no action or timer under way.
	Faults   Problems `json:"faults"`
	Warnings Problems `json:"warnings"`
	// Advice is set if there are no invariants, and the search is not Complete.
	Advice *Advice `json:"advice,omitempty"`
}

func explorationOf(file *scenario.File, result *explore.Result) *Exploration {
	x := &Exploration{
		Path:       file.Path,
		Inputs:     explore.Inputs(file),
		Invariants: []*Finding{},
		Effort:     Effort(result.Stats),
		Complete:   result.Complete && len(result.Unsettled) == 0,
		Faults:     Problems{},
		Warnings:   Problems{},
		Advice:     adviceOf(result.Advice),
	}
	x.Warnings = append(x.Warnings, asWarnings(file.Warnings, cannotfail.InSearch(file))...)
	for _, found := range result.Findings {
		x.Invariants = append(x.Invariants, findingOf(file, found))
		x.warnOfUntestedDeadline(found)
	}
	for _, node := range result.NeedResets {
		const text = "runs only if the agent is reset; add 'reset: true' under 'explore' to search that"
		x.Warnings = append(x.Warnings, nodeProblem(node, text))
	}
	for _, node := range result.Unsettled {
		const text = "never runs without a reset; whether it runs after one is not settled, " +
			"as the search with resets did not finish"
		x.Warnings = append(x.Warnings, nodeProblem(node, text))
	}
	x.addUnreachable(file, result.Unreachable)
	x.warnOfNotYetReached(result.Unreached)
	if result.Stuck != nil {
		x.Faults = append(x.Faults, stuckProblem(result.Stuck))
	}
	return x
}

// warnOfUntestedDeadline warns of an invariant that is unbroken only because no run put its deadline to the test.
func (x *Exploration) warnOfUntestedDeadline(found *explore.Finding) {
	if found.Violated {
		return
	}
	where := ""
	if !found.DeadlineIsFinal {
		where = " as far as the search got"
	}
	if warning := cannotfail.Deadline(found.Invariant, found.Deadline, where); warning != nil {
		x.Warnings = append(x.Warnings, problemOf(warning))
	}
}

// addUnreachable reports the nodes that can never run.
func (x *Exploration) addUnreachable(file *scenario.File, nodes []explore.Node) {
	isBareTree := file.Doc == nil
	hasTimer := slices.ContainsFunc(file.Roles[0].Tree.Nodes, func(n shape.Node) bool { return n.Duration > 0 })
	for _, node := range nodes {
		hasOutcomes := node.Tree.Nodes[node.Index].Can != 0
		if isBareTree && hasTimer && hasOutcomes {
			// The user did not choose a bare tree's time step, and another one might reach the node.
			text := fmt.Sprintf("never runs when ticks are %v apart", file.Explore.Dts[0])
			x.Warnings = append(x.Warnings, nodeProblem(node, text))
		} else {
			x.Faults = append(x.Faults, nodeProblem(node, "can never run"))
		}
	}
}

// warnOfNotYetReached names the first few nodes that never ran in a search that ended early.
// In a big tree, that can be most of them.
func (x *Exploration) warnOfNotYetReached(nodes []explore.Node) {
	const mostNamed = 10
	named := nodes[:min(len(nodes), mostNamed)]
	unnamed := len(nodes) - len(named)
	for i, node := range named {
		text := "never ran, as far as the search got"
		if i == len(named)-1 && unnamed > 0 {
			text = fmt.Sprintf("and %d more %s", unnamed, text)
		}
		x.Warnings = append(x.Warnings, nodeProblem(node, text))
	}
}

// nodeProblem makes a problem whose message is the node's title and then the text.
func nodeProblem(node explore.Node, text string) Problem {
	return problemAt(node.Tree.Nodes[node.Index].Pos, "%s %s", node.Tree.Title(node.Index), text)
}

// stuckProblem replays the way to a state in which an agent is stuck, and describes both.
func stuckProblem(example *explore.Example) Problem {
	story := explain.Story{Steps: example.Scenario().Steps}
	world := example.Replay(story.Watch).World
	agent := world.Agents[example.Agent()]
	who := "the tree"
	if len(world.Agents) > 1 {
		who = "agent " + source.Printable(agent.Name)
	}
	node := lastRunningNode(agent)
	problem := problemAt(agent.Tree.Nodes[node].Pos,
		"%s can get stuck: after %s, %s runs for ever with no action or timer under way",
		who, prose.Count(example.Ticks(), "tick"), agent.Tree.Title(node))
	account := source.Safe(story.Text()) + "\n\n" + explain.State(world, agent)
	problem.Text += "\n" + prose.Indent(account, "  ")
	return problem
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
