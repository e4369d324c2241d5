package btcpp

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/shape"
)

// scope is the blackboard of one use of a subtree. The main tree's is nil.
type scope struct {
	caller *use
	outer  *scope
}

// entry is a key on one blackboard.
type entry struct {
	in  *scope
	key string
}

// resolve follows a key out through subtrees to its entry. It also returns the value that a SubTree gives the entry, if any.
func (s *scope) resolve(key string) (entry, *attribute) {
	if s == nil || key[0] == '@' {
		return entry{nil, strings.TrimPrefix(key, "@")}, nil
	}
	switch given := cmp.Or(s.caller.port(key), s.caller.defaults[key]); {
	case given != nil && keyOf(*given) != "":
		return s.outer.resolve(keyOf(*given))
	case given == nil && s.caller.autoremaps() && key[0] != '_':
		return s.outer.resolve(key)
	default:
		return entry{s, key}, given
	}
}

// variable is the key itself, wherever a variable can have that name. A subtree's own key has the subtree's label in front.
func (e entry) variable() string {
	name := e.key
	if e.in != nil {
		name = cmp.Or(e.in.caller.value("name"), e.in.caller.id) + "_" + name
	}
	name = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return '_'
	}, name)
	if expr.CheckName(name) != nil {
		return "my_" + name
	}
	return name
}

var examples = [...]expr.Value{
	whole: expr.OfNumber(1), millis: expr.OfNumber(1000), real: expr.OfNumber(1), flag: expr.OfBool(false), text: expr.OfString(""),
}

// port binds a port that decides a node's flow to a literal or a variable.
func (x *expander) port(u *use, rule portRule, in *scope) port {
	a := u.port(rule.name)
	if a == nil {
		number, _ := rule.kind.read(rule.fallback)
		return port{portRule: rule, given: rule.fallback != "", literal: rule.fallback, number: number}
	}
	literal, writes := a, u.rule.op == opPersistent
	if key := keyOf(*a); key != "" {
		var at entry
		if at, literal = in.resolve(key); literal == nil {
			return port{portRule: rule, given: true, variable: x.bind(at, u, a, rule.kind)}
		}
		if written, shared := x.given[at]; shared && (written || writes) {
			x.Errs.Addf(literal.pos, "a PersistentSequence writes this entry and another node reads it; tie it to a {key}, so that a variable stands for it")
		}
		x.given[at] = writes
	}
	number, err := rule.kind.read(literal.value)
	if err != nil {
		x.Errs.Addf(literal.pos, "%s of %s: %v", rule.name, u.id, err)
	}
	return port{portRule: rule, given: true, literal: literal.value, number: number}
}

// bind notes that a port reads an entry, and returns the variable that stands for the entry.
func (x *expander) bind(at entry, u *use, a *attribute, kind portKind) string {
	read := shape.Read{
		Variable: at.variable(), Pos: a.pos, What: fmt.Sprintf(`%s="%s" of %s`, a.name, a.value, u.id),
		Example: examples[kind], Optional: kind == text, Writes: u.rule.op == opPersistent,
	}
	if read.Writes {
		read.Example = expr.OfNumber(0)
	}
	// One variable for two entries would hide every run in which they differ.
	if other, taken := x.entries[read.Variable]; taken && other != at {
		pos, report := a.pos, x.Warnings
		if at.in != nil {
			pos = at.in.caller.pos
		}
		if read.Writes {
			report = x.Errs
		}
		report.Addf(pos, "the variable '%s' stands for two blackboard entries, which then cannot differ; give each <SubTree> its own name, or remap the key", read.Variable)
	}
	if at.in != nil {
		read.What += ", which its <SubTree> does not remap,"
	}
	x.entries[read.Variable], x.reads = at, append(x.reads, read)
	return read.Variable
}
