package script

import (
	"slices"

	"github.com/rehearse/rehearse/internal/btcpp/blackboard"
	"github.com/rehearse/rehearse/internal/source"
)

type termKind uint8

const (
	literal    termKind = iota
	name                // of an entry or an enum
	unary               // one operator and one operand
	binary              // n operators of one level between n + 1 operands, grouped to the left
	comparison          // the same, but each operator tests its two neighbours
	choice              // three operands: c ? a : b
	assignment          // one operator and two operands
)

// term is a part of a script.
type term struct {
	kind      termKind
	offset    int
	value     blackboard.Value // of a literal
	name      string
	operators []token
	operands  []*term

	isTruthWord bool // it is the literal true or false
}

// levels has the binary operators, loosest first. Unlike in C, the bitwise ones bind tighter than a comparison.
var levels = []struct {
	kind      termKind
	operators []string
}{
	{binary, []string{"||"}},
	{binary, []string{"&&"}},
	{comparison, []string{"==", "!=", "<", "<=", ">", ">="}},
	{binary, []string{"|", "^"}},
	{binary, []string{"&"}},
	{binary, []string{"+", "-", ".."}},
	{binary, []string{"*", "/"}},
}

// Parse reads a script. The semicolons between its statements are optional.
func Parse(text string) (*Script, *Error) {
	if len(text) > MaxLength {
		return nil, errorAt(0, "it is longer than the limit of %d bytes", MaxLength)
	}
	tokens, err := tokenize(text)
	if err != nil {
		return nil, err
	}
	if tokens[0].kind == endToken {
		return nil, errorAt(0, "it is empty")
	}
	p := parser{tokens: tokens}
	s := new(Script)
	for p.next().kind != endToken {
		s.statements = append(s.statements, p.expression())
		for p.at(";") {
			p.take()
		}
	}
	if p.err != nil {
		return nil, p.err
	}
	return s, nil
}

// parser stops at its first error: it then skips to the end, and the terms that it returns mean nothing.
type parser struct {
	tokens []token // those that are left
	depth  int
	err    *Error
}

func (p *parser) next() token { return p.tokens[0] }

func (p *parser) at(symbols ...string) bool {
	return p.next().kind == symbolToken && slices.Contains(symbols, p.next().text)
}

func (p *parser) take() token {
	t := p.next()
	p.tokens = p.tokens[1:]
	return t
}

func (p *parser) fail(err *Error) {
	if p.err == nil {
		p.err = err
	}
	p.tokens = p.tokens[len(p.tokens)-1:]
}

func (p *parser) want(what string) {
	got := "'" + source.Brief(p.next().text) + "'"
	if p.next().kind == endToken {
		got = "the end"
	}
	p.fail(errorAt(p.next().offset, "want %s, got %s", what, got))
}

func (p *parser) expect(symbol string) {
	if p.at(symbol) {
		p.take()
	} else {
		p.want("'" + symbol + "'")
	}
}

// nested parses a term that lies inside another.
func (p *parser) nested(parse func() *term) *term {
	if p.depth == MaxDepth {
		p.fail(errorAt(p.next().offset, "it is nested more than %d levels deep", MaxDepth))
		return nil
	}
	p.depth++
	t := parse()
	p.depth--
	return t
}

func (p *parser) expression() *term {
	left := p.level(0)
	if !p.at(":=", "=", "+=", "-=", "*=", "/=") {
		return p.choiceOn(left)
	}
	operator := p.take()
	right := p.nested(p.expression)
	return &term{
		kind:      assignment,
		offset:    operator.offset,
		operators: []token{operator},
		operands:  []*term{left, right},
	}
}

// choiceOn parses "? a : b" after a condition, if that follows. Only a can be an assignment without brackets.
func (p *parser) choiceOn(condition *term) *term {
	if !p.at("?") {
		return condition
	}
	mark := p.take()
	ifTrue := p.nested(p.expression)
	p.expect(":")
	ifFalse := p.nested(func() *term { return p.choiceOn(p.level(0)) })
	return &term{kind: choice, offset: mark.offset, operands: []*term{condition, ifTrue, ifFalse}}
}

func (p *parser) level(nth int) *term {
	if nth == len(levels) {
		return p.operand()
	}
	first := p.level(nth + 1)
	if !p.at(levels[nth].operators...) {
		return first
	}
	chain := &term{kind: levels[nth].kind, offset: p.next().offset, operands: []*term{first}}
	for p.at(levels[nth].operators...) {
		chain.operators = append(chain.operators, p.take())
		chain.operands = append(chain.operands, p.level(nth+1))
	}
	return chain
}

func (p *parser) operand() *term {
	switch t := p.next(); {
	case t.kind == literalToken:
		p.take()
		isTruthWord := t.text == "true" || t.text == "false"
		return &term{kind: literal, offset: t.offset, value: t.value, isTruthWord: isTruthWord}
	case t.kind == nameToken:
		p.take()
		return &term{kind: name, offset: t.offset, name: t.text}
	case p.at("-", "!", "~"):
		p.take()
		return &term{kind: unary, offset: t.offset, operators: []token{t}, operands: []*term{p.nested(p.operand)}}
	case p.at("("):
		p.take()
		inner := p.nested(p.expression)
		p.expect(")")
		return inner
	}
	p.want("a value or a name")
	return nil
}
