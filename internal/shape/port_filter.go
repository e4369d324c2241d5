package shape

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/source"
)

// PortFilter means the nodes of one name whose ports have some values. It is written as in "Blade(on=false speed=2)".
type PortFilter struct {
	Name  string
	Ports map[string]string
}

var (
	filterPattern = regexp.MustCompile(`(?s)^(.+?)\s*\(\s*([^\s=(),]+\s*=.*)\)$`)
	// A value may be in either kind of quotes. A space or a comma follows it.
	filterPort = regexp.MustCompile(`^([^\s=(),]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s,"']+))[\s,]*`)
	plainValue = regexp.MustCompile(`^[^\s,"']+$`)
)

// ParsePortFilter is not ok if the text does not have a filter's form.
func ParsePortFilter(text string) (f PortFilter, ok bool) {
	match := filterPattern.FindStringSubmatch(text)
	if match == nil {
		return f, false
	}
	f = PortFilter{Name: match[1], Ports: map[string]string{}}
	for rest := match[2]; rest != ""; {
		port := filterPort.FindStringSubmatch(rest)
		if port == nil {
			return f, false
		}
		if _, isRepeated := f.Ports[port[1]]; isRepeated {
			return f, false
		}
		f.Ports[port[1]] = port[2] + port[3] + port[4]
		rest = rest[len(port[0]):]
	}
	return f, true
}

// String writes the filter in one form, whatever the order and the quotes of its ports were.
func (f PortFilter) String() string {
	var ports []string
	for _, name := range slices.Sorted(maps.Keys(f.Ports)) {
		ports = append(ports, name+"="+quotePort(f.Ports[name]))
	}
	return f.Name + "(" + strings.Join(ports, " ") + ")"
}

func quotePort(value string) string {
	switch {
	case plainValue.MatchString(value):
		return value
	case strings.Contains(value, `"`):
		return "'" + value + "'"
	}
	return `"` + value + `"`
}

// ByLook reads a port's literal as a number, a bool or a text, whichever it looks like.
func ByLook(literal string) expr.Value {
	if strings.EqualFold(literal, "true") || strings.EqualFold(literal, "false") {
		return expr.OfBool(strings.EqualFold(literal, "true"))
	}
	word := doc.Word(strings.TrimSpace(literal))
	if number, err := word.Number(); err == nil && word.LooksNumeric() {
		return expr.OfNumber(number)
	}
	return expr.OfString(literal)
}

// PortText writes a value as a port has it: a text has no quotes.
func PortText(value expr.Value) string {
	if value.Type == expr.String {
		return value.Str
	}
	return value.String()
}

// matches compares by look, so that 2 matches 2.0. A key matches as it is written, or by its subtree's literal.
func (f PortFilter) matches(n *Node) bool {
	for name, value := range f.Ports {
		port := n.PortOrDefault(name)
		if port == nil {
			return false
		}
		want := ByLook(value)
		if ByLook(port.Value) != want && (port.Given == "" || ByLook(port.Given) != want) {
			return false
		}
	}
	return true
}

// Filtered returns the nodes that a filter means.
func (t *Tree) Filtered(f PortFilter) ([]int, error) {
	named, err := t.plainlyNamed(f.Name)
	if err != nil {
		return nil, err
	}
	nodes := slices.DeleteFunc(slices.Clone(named), func(i int) bool { return !f.matches(&t.Nodes[i]) })
	if len(nodes) > 0 || t.NamesOnly {
		return nodes, nil
	}
	return nil, fmt.Errorf("no node '%s'; %s", source.Printable(f.String()), t.describePorts(f, named))
}

// describePorts says which values some nodes do have for a filter's ports.
func (t *Tree) describePorts(f PortFilter, nodes []int) string {
	const most = 6
	var found []string
	for _, i := range nodes {
		has := PortFilter{Name: f.Name, Ports: map[string]string{}}
		for name := range f.Ports {
			if port := t.Nodes[i].PortOrDefault(name); port != nil {
				has.Ports[name] = port.Value
			}
		}
		if len(has.Ports) > 0 && len(found) < most && !slices.Contains(found, has.String()) {
			found = append(found, has.String())
		}
	}
	if len(found) == 0 {
		return source.Printable(f.Name) + " has no such port"
	}
	return "the tree has " + source.Printable(strings.Join(found, ", "))
}

// Spelling writes a port's value so that real code cannot tell apart two that are written alike.
func (p Port) Spelling(literal string) string {
	value := ByLook(literal)
	hasExponent := value.Type == expr.Number && strings.ContainsAny(literal, "eE")
	endsEarly := hasExponent && value.Num == math.Trunc(value.Num) // C++ reads 1e3 as the integer 1
	switch {
	case p.Type == Quoted:
		return strconv.Quote(literal)
	case p.Type == Parsed && !IsInexact(value) && !endsEarly:
		return PortText(value)
	}
	return literal
}

// IsInexact reports whether a value is a number so large that it stands for more than one whole number.
func IsInexact(value expr.Value) bool {
	const firstInexact = 1 << 53
	return math.Abs(value.Num) >= firstInexact
}
