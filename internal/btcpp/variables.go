package btcpp

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/rehearse/rehearse/internal/btcpp/blackboard"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// variableBinder is for a file without a version, which has no blackboard.
// Each key is followed out through its subtrees at load, to a literal or to a variable of the scenario.
type variableBinder struct {
	*expander
	reads   []shape.Read
	entries map[string]scopedKey      // by the variable that stands for it
	given   map[scopedKey]bool        // those that a SubTree gives a value: whether some node writes it
	numbers map[string]map[*scope]int // by key, from 1: the subtrees that have an entry of their own for it
}

// scopedKey is a key of the main tree, where in is nil, or of one use of a subtree.
type scopedKey struct {
	in  *scope
	key string
}

func newVariableBinder(x *expander) *variableBinder {
	b := &variableBinder{expander: x, entries: map[string]scopedKey{}, given: map[scopedKey]bool{}}
	b.numbers = map[string]map[*scope]int{}
	return b
}

func (b *variableBinder) enter(u *use, in *scope) *scope { return &scope{caller: u, outer: in} }

func (b *variableBinder) finish(tree *shape.Tree) { tree.Reads = b.reads }

// resolve follows a key out through subtrees. It also returns the literal that a SubTree gives it, if any.
func (b *variableBinder) resolve(in *scope, key string) (scopedKey, *attribute) {
	if in.caller == nil || key[0] == '@' {
		return scopedKey{key: strings.TrimPrefix(key, "@")}, nil
	}
	switch given := cmp.Or(in.caller.port(key), attributeNamed(in.caller.defaults, key)); {
	case given != nil && b.keyOf(*given) != "":
		return b.resolve(in.outer, b.keyOf(*given))
	case given == nil && in.caller.isOn(autoremapFlag) && key[0] != '_':
		return b.resolve(in.outer, key)
	default:
		return scopedKey{in, key}, given
	}
}

func (k scopedKey) variable() string {
	if k.in == nil {
		return variableName(k.key)
	}
	return variableName(k.in.label() + "_" + k.key)
}

// variableName is a key itself, wherever a variable can have that name.
func variableName(key string) string {
	name := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return '_'
	}, key)
	if expr.CheckName(name) != nil {
		return "my_" + name
	}
	return name
}

func (b *variableBinder) bind(u *use, in *scope, n *node, shown *shape.Node) {
	for nth := range n.ports {
		if p := &n.ports[nth]; p.key != "" {
			b.bindPort(u, in, p)
		}
	}
	if n.rule == (roundRobin{}) && !n.hasOnlyLiterals() {
		b.program.latched = append(b.program.latched, len(b.shapes))
	}
	if u.typ.isScripted() || u.typ.hasOtherPorts && u.typ != subTreeType {
		b.showVariables(u, in, shown)
	}
}

// showVariables says which variable or literal each key in a leaf's ports stands for.
func (b *variableBinder) showVariables(u *use, in *scope, shown *shape.Node) {
	shown.Ports = slices.Clone(shown.Ports)
	for nth, a := range u.ports {
		key := b.keyOf(a)
		if key == "" {
			continue
		}
		if at, literal := b.resolve(in, key); literal != nil {
			shown.Ports[nth].Given = literal.value
		} else {
			shown.Ports[nth].Variable = at.variable()
			shown.Ports[nth].Entry = b.lastingName(at)
		}
	}
}

// lastingName is as [lastingNames] would have it. Unlike a variable's name, it tells all entries apart.
func (b *variableBinder) lastingName(at scopedKey) string {
	if at.in == nil {
		return at.key
	}
	if b.numbers[at.key] == nil {
		b.numbers[at.key] = map[*scope]int{}
	}
	numbers := b.numbers[at.key]
	if numbers[at.in] == 0 {
		numbers[at.in] = len(numbers) + 1
	}
	return fmt.Sprint(at.key, "/", numbers[at.in])
}

// bindPort replaces a port's key by a variable or a literal.
func (b *variableBinder) bindPort(u *use, in *scope, p *port) {
	at, literal := b.resolve(in, p.key)
	p.key = ""
	if literal == nil {
		p.variable = at.variable()
		b.noteRead(at, u, p)
		return
	}
	writes := p.content == inputAndOutput
	if written, isShared := b.given[at]; isShared && (written || writes) {
		b.Errs.Addf(literal.pos, "a PersistentSequence writes this entry and another node reads it; "+
			"tie it to a {key}, so that a variable stands for it")
	}
	b.given[at] = writes
	p.text = literal.value
	var err error
	p.number, err = b.readNumber(p.typ, p.text)
	if err != nil {
		b.Errs.Addf(literal.pos, "%s of %s: %v", p.name, u.id, err)
	}
}

func (b *variableBinder) noteRead(at scopedKey, u *use, p *port) {
	read := shape.Read{
		Variable: p.variable,
		Pos:      p.pos,
		What:     fmt.Sprintf(`%s="%s" of %s`, p.name, p.text, u.id),
		Example:  p.example().Value,
		Optional: p.typ == stringType,
		Writes:   p.content == inputAndOutput,
	}
	if at.in != nil {
		read.What += ", which its <SubTree> does not remap,"
	}
	if other, taken := b.entries[p.variable]; taken && other != at {
		b.reportSharedVariable(at, read)
	}
	b.entries[p.variable] = at
	b.reads = append(b.reads, read)
}

// reportSharedVariable is for one variable that stands for two entries. That would hide every run in which they differ.
func (b *variableBinder) reportSharedVariable(at scopedKey, read shape.Read) {
	pos := read.Pos
	if at.in != nil {
		pos = at.in.caller.pos
	}
	report := b.Warnings
	if read.Writes {
		report = b.Errs
	}
	report.Addf(pos, "the variable '%s' stands for two blackboard entries, which then cannot differ; "+
		"give each <SubTree> its own name, or remap the key", read.Variable)
}

// latchVariables reads, before the first tick, the variables that the library would read at load.
func (m *machine) latchVariables() {
	for _, i := range m.latched {
		if hook, has := m.nodes[i].rule.(loadHook); has && !m.memories[i].hasSetting {
			hook.atLoad(m.turnOf(i))
		}
	}
}

func (t turn) variableText(variable string) (string, error) {
	switch value, declared := t.host.Lookup(variable); {
	case !declared:
		return "", errNoEntry
	case value.Type == expr.String:
		return value.Str, nil
	case value.Type == expr.Number:
		return writeNumber(blackboard.Double, value.Num), nil
	default:
		return value.String(), nil
	}
}

// variableNumber throws if the variable is unreadable, even for a node that has a value to fall back on.
func (t turn) variableNumber(p *port) float64 {
	text, _ := t.variableText(p.variable)
	number, err := t.readNumber(p.typ, text)
	if err != nil {
		t.throw("cannot read %s from the variable %s (%v)", p.name, p.variable, err)
	}
	return number
}

func readRate(text string) (float64, error) {
	rate, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || rate < 0 || math.IsInf(rate, 0) || math.IsNaN(rate) {
		return 0, fmt.Errorf("want a number that is not negative, got '%s'", source.Printable(text))
	}
	return rate, nil
}
