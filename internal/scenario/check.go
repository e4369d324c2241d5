package scenario

import (
	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// Check is one expectation.
type Check struct {
	Kind   CheckKind
	Pos    source.Pos
	Agents Agents

	Status   shape.Status
	Words    []string     // names, or events
	Nodes    []expr.Nodes // by word: the nodes that it can mean, or none if it is a script name
	Acts     []WantedAct
	AfterAny bool // any acts may come before those
	Trace    string
	That     *expr.Expr
}

// CheckKind is a key of 'expect'.
type CheckKind int

// The kinds of check. Each has a row in checkKinds.
// Those from CheckHalted to CheckEventsInclude cover all the ticks of a step, and the others see only its end.
const (
	CheckStatus CheckKind = iota
	CheckRunning
	CheckHalted
	CheckHaltOrder
	CheckEvents
	CheckEventsInclude
	CheckTrace
	CheckThat
	CheckActions // it holds for each tick of a step
	checkKindCount
)

func (k CheckKind) String() string { return checkKinds[k].key }

// checkSyntax is how one kind of check is written.
type checkSyntax struct {
	key string
	// namesNodes says that the value can only be read against the tree. It is passed over if the tree did not load.
	namesNodes bool
	// read makes the checks that the key's value asks for. It is given one that has its kind, position and agents.
	read func(r *stepReader, check Check, v *doc.Value) []Check
}

var checkKinds = [checkKindCount]checkSyntax{
	CheckStatus:        {key: "status", read: (*stepReader).statusCheck},
	CheckRunning:       {key: "running", read: (*stepReader).actionsCheck, namesNodes: true},
	CheckHalted:        {key: "halted", read: (*stepReader).actionsCheck, namesNodes: true},
	CheckHaltOrder:     {key: "halt_order", read: (*stepReader).nodesCheck, namesNodes: true},
	CheckEvents:        {key: "events", read: (*stepReader).eventsCheck, namesNodes: true},
	CheckEventsInclude: {key: "events_include", read: (*stepReader).inclusionCheck, namesNodes: true},
	CheckTrace:         {key: "trace", read: (*stepReader).traceCheck},
	CheckThat:          {key: "that", read: (*stepReader).expressionChecks},
	CheckActions:       {key: "actions", read: (*stepReader).actsCheck, namesNodes: true},
}

func checkKeys() []string {
	var keys []string
	for _, syntax := range checkKinds {
		keys = append(keys, syntax.key)
	}
	return keys
}

func (r *stepReader) statusCheck(check Check, v *doc.Value) []Check {
	check.Status = r.status(v.Text, v)
	return []Check{check}
}

func (r *stepReader) actionsCheck(check Check, v *doc.Value) []Check {
	check.Words = r.words(v, "a name", func(item *doc.Value) string {
		check.Nodes = append(check.Nodes, r.requireLeaf(item.Text, item.Pos, isAction))
		return item.Text
	})
	return []Check{check}
}

func (r *stepReader) nodesCheck(check Check, v *doc.Value) []Check {
	check.Words = r.words(v, "a name", func(item *doc.Value) string {
		nodes, err := r.file.inAnyTree(item.Text, (*shape.Tree).Named)
		r.errs.Add(item.Pos, err)
		check.Nodes = append(check.Nodes, nodes)
		return item.Text
	})
	return []Check{check}
}

func (r *stepReader) eventsCheck(check Check, v *doc.Value) []Check {
	check.Words = r.words(v, "an event such as 'hurt success', with no colon", func(item *doc.Value) string {
		event, nodes := r.event(item)
		check.Nodes = append(check.Nodes, nodes)
		return event
	})
	return []Check{check}
}

// inclusionCheck makes none of an empty list, which any step includes.
func (r *stepReader) inclusionCheck(check Check, v *doc.Value) []Check {
	if len(v.Each()) == 0 {
		return nil
	}
	return r.eventsCheck(check, v)
}

func (r *stepReader) traceCheck(check Check, v *doc.Value) []Check {
	if v.Kind != doc.Scalar {
		r.errs.Addf(v.Pos, "a trace is text: write 'trace: |' and the lines below it")
	}
	check.Trace = shape.TrimTrace(v.Text)
	return []Check{check}
}

// expressionChecks makes a check of each expression, so that a failure points at the one that is false.
func (r *stepReader) expressionChecks(check Check, v *doc.Value) []Check {
	var checks []Check
	for _, item := range v.Each() {
		check.Pos = item.Pos
		check.That = r.condition(item, r.checkScope())
		checks = append(checks, check)
	}
	return checks
}
