package explore

import (
	"fmt"
	"slices"

	"github.com/rehearse/rehearse/internal/prose"
)

// Advice says why a search could not settle something, and what to change.
type Advice struct {
	Cause  string
	Change string // the one most likely to give a proof

	isOfExactPass bool
}

var (
	adviceOnFault = &Advice{
		Cause:  "a tick cannot be run, so the states beyond it are unknown",
		Change: "mend that tick first",
	}
	adviceOnCode = &Advice{
		Cause:  "the Go code may keep state that the search cannot see, so there were only random runs",
		Change: "if the binding's Vars are all of its state, set Binding.VarsAreState",
	}
	adviceOnOverflow = &Advice{
		Cause:  "an effect adds a number so large that its variable may overflow",
		Change: "keep that sum within bounds with min() and max()",
	}
	adviceOnBudget = &Advice{
		Cause:  "the search ended before it had got far",
		Change: moreBudget,
	}
)

const moreBudget = "give it more time or memory"

// withResets is for a search that the user did not ask for.
func (a *Advice) withResets() *Advice {
	if a == nil {
		return nil
	}
	return &Advice{Cause: "with resets, " + a.Cause, Change: "add 'reset: true' under 'explore' to see more"}
}

func adviceOnEscape(e *escape) *Advice {
	title := e.node.Tree.Title(e.node.Index)
	return &Advice{
		Cause:  fmt.Sprintf("%s %s, which a state cannot hold, so there were only random runs", title, e.how),
		Change: "search the tree without the Go code, with that node's type under 'types'",
	}
}

// adviceOn is for a verdict that some targets have left unproven.
func (d *division) adviceOn(targets ...*target) *Advice {
	if code := d.file.Code; code != nil && !code.VarsAreState() {
		return adviceOnCode
	}
	if d.escape != nil {
		return adviceOnEscape(d.escape)
	}
	if d.fault.found != nil {
		return adviceOnFault
	}
	for _, t := range append(targets, d.fault) {
		isOpen := slices.ContainsFunc(t.aims, func(a *aim) bool { return !a.isSettled() })
		if isOpen && t.advice != nil {
			return t.advice
		}
	}
	return adviceOnBudget
}

const (
	// mostNamed is how many factors a cause names.
	mostNamed = 3
	// manyMoves is the moves for each state above which they are the trouble, and not the states.
	manyMoves = 1000
)

// advise looks at a pass that has been given up.
func (p *pass) advise() *Advice {
	if p.states.size() == 0 {
		return nil
	}
	advice := p.adviceOnStates()
	if moves := p.moves / int64(max(1, p.expanded())); moves > manyMoves && p.moves > 4*int64(p.states.size()) {
		advice = p.adviceOnMoves(moves)
	}
	advice.isOfExactPass = p.kind.loose.isExact()
	return advice
}

func (p *pass) adviceOnStates() *Advice {
	factors := p.findFactors()
	agents := len(p.part.agentIndexes())
	if len(factors) == 0 && agents == 1 {
		cause := "the states differ mostly in which nodes are running and which have finished"
		return &Advice{Cause: cause, Change: "search one branch of the tree by itself, or " + moreBudget}
	}
	var named []string
	for _, f := range factors[:min(len(factors), mostNamed)] {
		named = append(named, f.String())
	}
	advice := new(Advice)
	if len(factors) > 0 {
		advice.Change = factors[0].change(p)
	}
	if agents > 1 {
		named = append(named, fmt.Sprintf("the product of %d agents, which affect each other", agents))
		if len(factors) == 0 || agents > 2 && !factors[0].keepsGrowing {
			advice.Change = "search fewer agents"
		}
	}
	advice.Cause = "the states are many because of " + prose.List(named)
	return advice
}

func (p *pass) adviceOnMoves(moves int64) *Advice {
	inputs := slices.Clone(p.part.inputs())
	slices.SortStableFunc(inputs, func(a, b input) int { return len(b.choices) - len(a.choices) })
	var named []string
	for _, in := range inputs[:min(len(inputs), mostNamed)] {
		named = append(named, fmt.Sprintf("%s (%s)", in.Var.Name, prose.Count(len(in.choices), "value")))
	}
	if more := len(inputs) - len(named); more > 0 {
		named = append(named, prose.Count(more, "more input"))
	}
	explore := &p.part.file.Explore
	free := len(explore.FreeNames) + len(explore.Limited)
	if free > 0 {
		named = append(named, fmt.Sprintf("the free leaves (%d)", free))
	}
	advice := &Advice{Cause: fmt.Sprintf("a tick can go %d ways or more", moves)}
	if len(named) > 0 {
		advice.Cause += ", because of " + prose.List(named)
	}
	const fewValues = 3
	switch agents := len(p.part.agentIndexes()); {
	case agents > fewValues:
		advice.Cause += fmt.Sprintf(", for each of %d agents", agents)
		advice.Change = "search fewer agents"
	case len(inputs) > 0 && len(inputs[0].choices) > fewValues:
		advice.Change = fmt.Sprintf("list fewer values of %s under 'vary'", inputs[0].Var.Name)
	case free > len(inputs):
		advice.Change = "give some free leaves a script, or list their answers under 'free'"
	case len(inputs) > 0:
		advice.Change = "take out of 'vary' the inputs that have least to do with it"
	default:
		advice.Change = "search one branch of the tree by itself"
	}
	return advice
}
