// Package match has Gomega matchers for a [harness.Rig]. Their failures show the tree.
//
//	rig.Tick()
//	Expect(rig).To(match.HaveRunning("flee"))
//	Expect(rig).To(match.HaveHalted("chase"))
//
// Each Have matcher means what the same expectation means in a scenario file, and is checked by the same code.
// The lists are exact: to say only that chase is not among the running actions, use rig.Running() and ContainElement.
// A name that could never match is an error, so a misspelling cannot make NotTo pass.
package match

import (
	"errors"
	"slices"
	"strings"

	"github.com/onsi/gomega/types"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/golden"
	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/handle"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
)

// HaveStatus matches if the root answered this on the last tick.
func HaveStatus(want engine.Status) types.GomegaMatcher {
	return &matcher{what: "the status", compare: func(rig *harness.Rig) (string, error) {
		return difference(rig, scenario.Check{Kind: scenario.CheckStatus, Status: shape.Status(want)}), nil
	}}
}

// HaveRunning matches if exactly these actions are running, in tree order.
func HaveRunning(actions ...string) types.GomegaMatcher {
	return haveActions("the running actions", scenario.CheckRunning, actions)
}

// HaveHalted matches if exactly these actions were halted in the latest step, in this order.
func HaveHalted(actions ...string) types.GomegaMatcher {
	return haveActions("the halted actions", scenario.CheckHalted, actions)
}

func haveActions(what string, kind scenario.CheckKind, want []string) types.GomegaMatcher {
	return &matcher{what: what, compare: func(rig *harness.Rig) (string, error) {
		if err := checkKnown("action", want, actionsOf(rig)); err != nil {
			return "", err
		}
		return difference(rig, scenario.Check{Kind: kind, Words: want}), nil
	}}
}

// HaveHaltOrder is like [HaveHalted] for every node, inner ones too. Each is a name or a path.
func HaveHaltOrder(nodes ...string) types.GomegaMatcher {
	return &matcher{what: "the halt order", compare: func(rig *harness.Rig) (string, error) {
		check := scenario.Check{Kind: scenario.CheckHaltOrder, Words: nodes}
		for _, name := range nodes {
			meant, err := handle.Of(rig).Agent.Tree.Named(name)
			if err != nil {
				return "", err
			}
			check.Nodes = append(check.Nodes, slices.Repeat(expr.Nodes{meant}, len(handle.Of(rig).World.Roles)))
		}
		return difference(rig, check), nil
	}}
}

// HaveEvents matches if exactly these leaf calls and halts happened in the
// latest step, such as "hurt success" and "chase halted".
func HaveEvents(events ...string) types.GomegaMatcher {
	return &matcher{what: "the events", compare: func(rig *harness.Rig) (string, error) {
		if err := checkKnown("event", events, possibleEvents(rig)); err != nil {
			return "", err
		}
		return difference(rig, scenario.Check{Kind: scenario.CheckEvents, Words: events}), nil
	}}
}

// HaveTrace matches the text of the last tick's trace. Blank lines around the
// text, and a margin that all its lines share, are ignored.
func HaveTrace(text string) types.GomegaMatcher {
	want := shape.TrimTrace(dedent(text))
	return &matcher{what: "the trace", compare: func(rig *harness.Rig) (string, error) {
		_, diff := handle.Of(rig).Compare(&scenario.Check{Kind: scenario.CheckTrace, Trace: want})
		return diff, nil
	}}
}

// dedent removes the blank lines around a text, and takes the first line's margin off every line.
func dedent(text string) string {
	text = strings.TrimLeft(text, "\r\n")
	text = strings.TrimRight(text, " \t\r\n")
	body := strings.TrimLeft(text, " \t")
	margin := strings.TrimSuffix(text, body)
	return strings.ReplaceAll(body, "\n"+margin, "\n")
}

// Golden matches if the whole run so far is what the file holds. With
// REHEARSE_UPDATE=1 it writes the file instead. A missing file is an error.
func Golden(path string) types.GomegaMatcher {
	return &matcher{what: "the run", compare: func(rig *harness.Rig) (string, error) {
		err := golden.Check(path, rig.Transcript())
		if mismatch, ok := errors.AsType[*golden.MismatchError](err); ok {
			return mismatch.Error(), nil
		}
		return "", err
	}}
}

// difference checks a rig as a scenario's step is checked. It returns "" if the check passes.
func difference(rig *harness.Rig, check scenario.Check) string {
	message, _ := handle.Of(rig).Compare(&check)
	return message
}
