package scenario

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// A script that mentions port.NAME is compiled again for each leaf that it answers for, with that leaf's
// literals and variables in place of its ports. So the rest of the harness never has to know of ports.

// For returns the script as it is for one leaf of a role's tree.
func (s *Script) For(role *Role, node int) *Script {
	if s == nil || s.byNode == nil {
		return s
	}
	return cmp.Or(s.byNode[&role.Tree.Nodes[node]], s)
}

// Versions lists the script as it is for each of its leaves, each version once.
func (s *Script) Versions() []*Script {
	switch {
	case s == nil:
		return nil
	case s.byNode == nil:
		return []*Script{s}
	}
	return s.versions
}

// bindPorts makes sure that a script has a version for a leaf.
func (r *roleLoader) bindPorts(s *Script, n *shape.Node) {
	if s == nil || s.byNode == nil || s.byNode[n] != nil || r.Tree.NamesOnly {
		return
	}
	signature := portSignature(n, s.portNames)
	if s.byPorts[signature] == nil {
		s.byPorts[signature] = r.compileFor(s, n)
		s.versions = append(s.versions, s.byPorts[signature])
	}
	s.byNode[n] = s.byPorts[signature]
}

// portSignature is equal for two leaves that can share a version of a script.
func portSignature(n *shape.Node, names map[string]bool) string {
	var signature strings.Builder
	for _, name := range slices.Sorted(maps.Keys(names)) {
		fmt.Fprintf(&signature, "%#v\n", n.PortOrDefault(name))
	}
	return signature.String()
}

// compileFor adds, to each new error, which leaf it is for.
func (l *loader) compileFor(s *Script, n *shape.Node) *Script {
	if s.hasErrors {
		return s
	}
	before := len(l.errs)
	portOf := func(name string) (expr.Port, error) { return l.portOf(n, name) }
	version := l.compileScript(s.written, s.forChoice, portOf)
	for _, err := range l.errs[before:] {
		err.Message += fmt.Sprintf("\nfor the %s at %v", source.Printable(n.Label), n.Pos)
	}
	return version
}

func (l *loader) portOf(n *shape.Node, name string) (expr.Port, error) {
	port := n.PortOrDefault(name)
	switch {
	case port == nil:
		var names []string
		for _, other := range slices.Concat(n.Ports, n.Defaults) {
			names = append(names, other.Name)
		}
		return expr.Port{}, fmt.Errorf("the leaf has no port '%s'%s", source.Brief(name), source.Suggest(name, names))
	case port.Variable == "":
		return expr.Port{Literal: shape.ByLook(cmp.Or(port.Given, port.Value))}, nil
	case l.vars[port.Variable] == nil:
		return expr.Port{}, fmt.Errorf(`%s="%s" names the variable '%s'; declare it under 'vars'`,
			name, source.Brief(port.Value), port.Variable)
	}
	return expr.Port{Var: l.vars[port.Variable], Parse: shape.ByLook}, nil
}
