package btcpp

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/source"
)

// port is a port that decides a node's flow: a literal, a variable, or neither if it was left out.
type port struct {
	portRule
	given    bool
	literal  string
	number   float64
	variable string
}

var leadingInteger = regexp.MustCompile(`^-?\d+`)

// read converts text as the library does: an integer may have a tail, but no leading space.
func (k portKind) read(value string) (float64, error) {
	switch k {
	case text:
		return 0, nil
	case flag:
		if on, err := strconv.ParseBool(value); err == nil && value != "t" && value != "T" && value != "f" && value != "F" {
			return expr.OfBool(on).Num, nil
		}
		return 0, fmt.Errorf("want true or false, got '%s'", source.Printable(value))
	case real:
		number, err := strconv.ParseFloat(strings.TrimSpace(value), 64)
		if err != nil || !(number >= 0 && number <= math.MaxFloat64) {
			return 0, fmt.Errorf("want a number that is not negative, got '%s'", source.Printable(value))
		}
		return number, nil
	}
	least, most := float64(math.MinInt32), float64(math.MaxInt32)
	if k == millis {
		least, most = 0, math.MaxUint32
	}
	number, err := strconv.ParseFloat(leadingInteger.FindString(value), 64)
	if err != nil || number < least || number > most {
		return 0, fmt.Errorf("want a whole number from %.0f to %.0f, got '%s'", least, most, source.Printable(value))
	}
	return number, nil
}

func (k portKind) write(value float64) string {
	if k == flag {
		return strconv.FormatBool(value != 0)
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}

// keyOf returns the blackboard key that an attribute refers to, or "" for a literal.
func keyOf(a attribute) string {
	value := strings.TrimSpace(a.value)
	if value == "{=}" || value == "=" {
		return a.name
	}
	if len(value) < 3 || value[0] != '{' || value[len(value)-1] != '}' {
		return ""
	}
	return value[1 : len(value)-1]
}

// plain is a variable's value as the text of a blackboard entry.
func plain(v expr.Value) string {
	if v.Type == expr.String {
		return v.Str
	}
	if v.Type == expr.Number {
		return real.write(v.Num)
	}
	return v.String()
}
