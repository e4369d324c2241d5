// Package match has Gomega matchers for a [harness.Rig]. Their failures show the tree.
//
//	rig.Tick()
//	Expect(rig).To(match.HaveRunning("flee"))
//	Expect(rig).To(match.HaveHalted("chase"))
//
// The lists are exact: to say only that chase is not among the running actions,
// use rig.Running() and ContainElement. A name that could never match is an
// error, so a misspelling cannot make NotTo pass.
package match

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/onsi/gomega/types"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/golden"
	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/handle"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// HaveStatus matches if the root answered this on the last tick.
func HaveStatus(want engine.Status) types.GomegaMatcher {
	return &matcher{what: "the status", compare: func(rig *harness.Rig) (string, error) {
		return difference(rig, scenario.Check{Kind: scenario.CheckStatus, Status: shape.Status(want)}), nil
	}}
}

// difference puts a scenario file's check to a rig.
func difference(rig *harness.Rig, check scenario.Check) string {
	message, _ := handle.Of(rig).Compare(&check)
	return message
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
		var actions []string
		for _, n := range handle.Of(rig).World.Tree.Nodes {
			if n.Kind == shape.Action {
				actions = append(actions, n.ID)
			}
		}
		if err := checkKnown("action", want, actions); err != nil {
			return "", err
		}
		return difference(rig, scenario.Check{Kind: kind, Words: want}), nil
	}}
}

func checkKnown(what string, words, known []string) error {
	for _, word := range words {
		if !slices.Contains(known, word) {
			return fmt.Errorf("the tree has no %s '%s'%s", what, word, source.Suggest(word, known))
		}
	}
	return nil
}

// HaveHaltOrder is like [HaveHalted] for every node, inner ones too. Each is a name or a path.
func HaveHaltOrder(nodes ...string) types.GomegaMatcher {
	return &matcher{what: "the halt order", compare: func(rig *harness.Rig) (string, error) {
		check := scenario.Check{Kind: scenario.CheckHaltOrder, Words: nodes}
		for _, name := range nodes {
			meant, err := handle.Of(rig).World.Tree.Named(name)
			if err != nil {
				return "", err
			}
			check.Nodes = append(check.Nodes, meant)
		}
		return difference(rig, check), nil
	}}
}

// HaveEvents matches if exactly these leaf calls and halts happened in the
// latest step, such as "hurt success" and "chase halted".
func HaveEvents(events ...string) types.GomegaMatcher {
	return &matcher{what: "the events", compare: func(rig *harness.Rig) (string, error) {
		var possible []string
		for _, leaf := range handle.Of(rig).World.Setup.ScriptNames {
			possible = append(possible, leaf+" success", leaf+" failure", leaf+" running", leaf+" halted")
		}
		if err := checkKnown("event", events, possible); err != nil {
			return "", err
		}
		return difference(rig, scenario.Check{Kind: scenario.CheckEvents, Words: events}), nil
	}}
}

// HaveTrace matches the text of the last tick's trace. Blank lines around the
// text, and a margin that all its lines share, are ignored.
func HaveTrace(text string) types.GomegaMatcher {
	text = strings.TrimRight(strings.TrimLeft(text, "\r\n"), " \t\r\n")
	margin := text[:len(text)-len(strings.TrimLeft(text, " \t"))]
	text = strings.ReplaceAll(text[len(margin):], "\n"+margin, "\n")
	return &matcher{what: "the trace", compare: func(rig *harness.Rig) (string, error) {
		_, diff := handle.Of(rig).Compare(&scenario.Check{Kind: scenario.CheckTrace, Trace: shape.TrimTrace(text)})
		return diff, nil
	}}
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

type matcher struct {
	what       string
	compare    func(*harness.Rig) (difference string, err error)
	difference string
}

func (m *matcher) Match(actual any) (matches bool, err error) {
	rig, ok := actual.(*harness.Rig)
	if !ok || rig == nil {
		return false, fmt.Errorf("this matcher needs a *harness.Rig, got %T", actual)
	}
	m.difference, err = m.compare(rig)
	return m.difference == "" && err == nil, err
}

func (m *matcher) FailureMessage(actual any) string {
	return source.Safe(fmt.Sprintf("Mismatch in %s:\n%s\n\n%v", m.what, m.difference, actual))
}

func (m *matcher) NegatedFailureMessage(actual any) string {
	return fmt.Sprintf("Expected %s not to match:\n\n%v", m.what, actual)
}
