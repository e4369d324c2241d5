package script

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/rehearse/rehearse/internal/btcpp/blackboard"
	"github.com/rehearse/rehearse/internal/source"
)

type tokenKind uint8

const (
	endToken tokenKind = iota
	literalToken
	nameToken
	symbolToken
)

type token struct {
	kind   tokenKind
	text   string
	offset int
	value  blackboard.Value // of a literal
}

var (
	namePattern    = regexp.MustCompile(`^[A-Za-z_@]\w*`)
	hexPattern     = regexp.MustCompile(`^0[xX]([[:xdigit:]]+)`)
	decimalPattern = regexp.MustCompile(`^\d+((?:\.\d+)?(?:[eE][-+]?\d+)?)`)
	symbolPattern  = regexp.MustCompile(`^(?:[-+*/:=!<>]=|&&|\|\||\.\.|[-+*/:=!<>&|^~?;()])`)
)

// hints are for the characters that other languages have.
var hints = map[rune]string{
	'"': "a text goes in single quotes",
	'#': "scripts have no comments",
	'{': "a script names an entry without braces",
	',': "statements are separated by ';'",
	'.': "a point in a number needs digits on both sides",
	'%': "there is no remainder operator",
}

// tokenize ends its list with an endToken.
func tokenize(text string) ([]token, *Error) {
	var tokens []token
	for offset := 0; ; {
		rest := strings.TrimLeft(text[offset:], " \t\r\n")
		offset = len(text) - len(rest)
		if rest == "" {
			return append(tokens, token{kind: endToken, offset: offset}), nil
		}
		t, err := firstToken(rest)
		if err != nil {
			err.Offset += offset
			return nil, err
		}
		t.offset = offset
		tokens = append(tokens, t)
		offset += len(t.text)
	}
}

func firstToken(text string) (token, *Error) {
	if text[0] == '\'' {
		return textToken(text)
	}
	if text[0] >= '0' && text[0] <= '9' {
		return numberToken(text)
	}
	switch name := namePattern.FindString(text); name {
	case "":
	case "true", "false":
		return token{kind: literalToken, text: name, value: truthValue(name == "true")}, nil
	default:
		return token{kind: nameToken, text: name}, nil
	}
	if symbol := symbolPattern.FindString(text); symbol != "" {
		return token{kind: symbolToken, text: symbol}, nil
	}
	char, _ := utf8.DecodeRuneInString(text)
	err := errorAt(0, "'%s' is not part of the language", source.Printable(string(char)))
	if hint := hints[char]; hint != "" {
		err.Message += ": " + hint
	}
	return token{}, err
}

func textToken(text string) (token, *Error) {
	content, _, closed := strings.Cut(text[1:], "'")
	if !closed {
		return token{}, errorAt(0, "this text has no closing quote")
	}
	return token{kind: literalToken, text: "'" + content + "'", value: blackboard.OfText(content)}, nil
}

func numberToken(text string) (token, *Error) {
	t := token{kind: literalToken}
	hex := hexPattern.FindStringSubmatch(text)
	switch decimal := decimalPattern.FindStringSubmatch(text); {
	case hex != nil:
		t.text = hex[0]
		t.value = integerLiteral(hex[1], 16)
	case decimal[1] == "":
		t.text = decimal[0]
		t.value = integerLiteral(t.text, 10)
	default:
		t.text = decimal[0]
		x, inRange := blackboard.WholeReal(t.text)
		if !inRange {
			return t, errorAt(0, "%s is out of the range of a real", source.Brief(t.text))
		}
		t.value = blackboard.OfReal(x)
	}
	rest := text[len(t.text):]
	if namePattern.MatchString(rest) || hex != nil && strings.HasPrefix(rest, ".") {
		return t, errorAt(len(t.text), "the number %s runs into '%c'", source.Brief(t.text), rest[0])
	}
	return t, nil
}

// integerLiteral is 0 if the digits are too many for 63 bits, as in the library.
func integerLiteral(digits string, base int) blackboard.Value {
	n, err := strconv.ParseInt(digits, base, 64)
	if err != nil {
		n = 0
	}
	return blackboard.OfInteger(blackboard.Long, n)
}
