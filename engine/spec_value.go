package engine

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// set reads the value of one of the spec's own keys.
func (s *Spec) set(key string, raw json.RawMessage) error {
	if key == portsKey {
		var err error
		s.Ports, err = readPorts(raw)
		return err
	}
	if key == "nolint" {
		if err := json.Unmarshal(raw, &s.NoLint); err == nil {
			return nil // it is a list; a single rule is read below
		}
	}
	text, err := scalarText(raw)
	if err != nil {
		return err
	}
	switch key {
	case "type":
		s.Type = text
	case "name":
		s.Name = text
	case "cleanup":
		s.Cleanup = text
	case "from":
		s.From = From(strings.ToLower(text))
	case "nolint":
		s.NoLint = []string{text}
	case "ms":
		s.Duration, err = readDuration(text)
	case "times":
		s.Times, err = readCount(text, "infinity", "+infinity", ".inf", "+.inf", "forever")
	case "succeed":
		s.Succeed = new(0)
		*s.Succeed, err = readCount(text, "all")
	case "fail":
		s.Fail = new(0)
		*s.Fail, err = readCount(text, "all")
	case "p":
		s.P, err = readNumber(text)
	case "haltFirst":
		s.HaltFirst, err = readFlag(text)
	}
	return err
}

// setOrDefer leaves a value that names a port to be read when the tree is built.
func (s *Spec) setOrDefer(key string, raw json.RawMessage) error {
	_, namesPort := portNamedBy(raw)
	if !namesPort || !slices.Contains(deferrableKeys, key) {
		return s.set(key, raw)
	}
	if s.Deferred == nil {
		s.Deferred = map[string]json.RawMessage{}
	}
	s.Deferred[key] = raw
	return nil
}

func (s *Spec) setParam(key string, raw json.RawMessage) {
	if s.Params == nil {
		s.Params = map[string]json.RawMessage{}
	}
	s.Params[key] = raw
}

// scalarText returns a JSON string without its quotes, and a number or a boolean as it is written.
func scalarText(raw json.RawMessage) (string, error) {
	text := string(raw)
	switch {
	case strings.HasPrefix(text, "{"), strings.HasPrefix(text, "["), text == "null":
		return "", fmt.Errorf("want a single value, got %.40s", text)
	case strings.HasPrefix(text, `"`):
		err := json.Unmarshal(raw, &text)
		return text, err
	default:
		return text, nil
	}
}

func readFlag(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "true", "yes", "on":
		return true, nil
	case "false", "no", "off":
		return false, nil
	}
	return false, fmt.Errorf("want true or false, got %q", text)
}

// readNumber lets a number that is too large become infinite, as JavaScript does.
func readNumber(text string) (float64, error) {
	text = strings.TrimSpace(text)
	number, err := strconv.ParseFloat(text, 64)
	unreadable := err != nil && !math.IsInf(number, 0)
	if unreadable || math.IsNaN(number) {
		return 0, fmt.Errorf("want a number, got %q", text)
	}
	return number, nil
}

// readCount reads a whole number, or one of the words that mean no limit.
func readCount(text string, unlimited ...string) (int, error) {
	if slices.Contains(unlimited, strings.ToLower(strings.TrimSpace(text))) {
		return math.MaxInt, nil
	}
	number, err := readNumber(text)
	switch {
	case err != nil || number != math.Trunc(number):
		return 1, fmt.Errorf("want a whole number, got %q", text)
	case number >= math.MaxInt:
		return math.MaxInt, nil
	}
	return int(max(number, math.MinInt32)), nil
}

// readDuration reads milliseconds exactly. It also takes units, as in "1.5s" and "1m 30s".
func readDuration(text string) (time.Duration, error) {
	exact := withoutDigitSeparators(strings.ToLower(strings.TrimSpace(text)))
	number, err := readNumber(exact)
	switch {
	case err != nil: // it may have units
		exact = withoutUnitSpaces(exact)
	case strings.Contains(exact, "e"): // ParseDuration takes no exponent
		exact = strconv.FormatFloat(number, 'f', -1, 64) + "ms"
	default:
		exact += "ms"
	}
	d, err := time.ParseDuration(exact)
	if err != nil {
		return 0, fmt.Errorf("want a number of milliseconds, at most 292 years' worth, got %q", text)
	}
	return d, nil
}

// withoutDigitSeparators removes each "_" that stands between two digits.
func withoutDigitSeparators(text string) string {
	return joinWhere(strings.Split(text, "_"), "_", func(before, after rune) bool {
		return unicode.IsDigit(before) && unicode.IsDigit(after)
	})
}

// withoutUnitSpaces removes the spaces between a unit and a number.
func withoutUnitSpaces(text string) string {
	return joinWhere(strings.Fields(text), " ", func(before, after rune) bool {
		return unicode.IsLetter(before) != unicode.IsLetter(after)
	})
}

// joinWhere is strings.Join, but leaves the separator out between characters that may touch.
func joinWhere(parts []string, separator string, mayTouch func(before, after rune) bool) string {
	var out strings.Builder
	for i, part := range parts {
		before, _ := utf8.DecodeLastRuneInString(out.String())
		after, _ := utf8.DecodeRuneInString(part)
		if i > 0 && !mayTouch(before, after) {
			out.WriteString(separator)
		}
		out.WriteString(part)
	}
	return out.String()
}
