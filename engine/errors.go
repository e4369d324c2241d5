package engine

import (
	"strconv"
	"strings"
)

// Limits on a tree, with its subtrees expanded.
const (
	MaxDepth = 1000
	MaxNodes = 1_000_000
)

// BuildError is one mistake in a tree.
type BuildError struct {
	Path   string // such as "$.children[1].child"
	Reason string
	Spec   *Spec  // the data at fault; nil for a node built in code
	Key    string // the key at fault, if one is

	// Unknown is a name or key that means nothing here, and Known lists those that would.
	Unknown string
	Known   []string
}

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

func (errs *BuildErrors) add(at *route, err BuildError) {
	err.Path = at.String()
	*errs = append(*errs, &err)
}

// route is a path that is only spelt out when an error needs it. The root's is nil.
type route struct {
	parent *route
	index  int // onlyChild for ".child"
	depth  int
}

const onlyChild = -1

func (r *route) down(index int) *route { return &route{r, index, r.levels()} }

func (r *route) levels() int {
	if r == nil {
		return 1
	}
	return r.depth + 1
}

func (r *route) String() string {
	switch {
	case r == nil:
		return "$"
	case r.index == onlyChild:
		return r.parent.String() + ".child"
	default:
		return r.parent.String() + ".children[" + strconv.Itoa(r.index) + "]"
	}
}

func (d *def) routeTo(from *route, child int) *route {
	if d.decorates() {
		child = onlyChild
	}
	return from.down(child)
}
