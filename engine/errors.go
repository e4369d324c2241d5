package engine

import "strings"

// Limits on a tree, with its subtrees expanded.
const (
	MaxDepth = 1000
	MaxNodes = 1_000_000
)

// BuildError is one mistake in a tree.
type BuildError struct {
	Path   string // such as "$.children[1].child"
	Reason string
	Spec   *Spec  // the data with the mistake; nil for a node built in code
	Key    string // the key with the mistake, if there is one
	Port   string // the port with the mistake, if Key is "ports" and it is about one

	// Unknown is a name or key that means nothing here, and Known lists those that would.
	Unknown string
	Known   []string
}

// Error gives the path and the reason.
func (e *BuildError) Error() string { return e.Path + ": " + e.Reason }

// BuildErrors is every mistake in a tree. [New], [Registry.Build] and
// [Spec.UnmarshalJSON] return their errors as this type.
type BuildErrors []*BuildError

// Error gives one mistake a line.
func (errs BuildErrors) Error() string {
	lines := make([]string, len(errs))
	for i, err := range errs {
		lines[i] = err.Error()
	}
	return strings.Join(lines, "\n")
}

// Unwrap lets errors.As find the first [BuildError].
func (errs BuildErrors) Unwrap() []error {
	all := make([]error, len(errs))
	for i, err := range errs {
		all[i] = err
	}
	return all
}

func (errs *BuildErrors) add(at *nodePath, err BuildError) {
	err.Path = at.String()
	*errs = append(*errs, &err)
}
