package match

import (
	"fmt"

	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/source"
)

// matcher makes a Gomega matcher of a comparison.
type matcher struct {
	what       string                                            // what is compared, such as "the status"
	compare    func(*harness.Rig) (difference string, err error) // the difference is "" for a match
	difference string                                            // from the latest Match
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
