package engine

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// set reads the value of one of the spec's own keys.
func (s *Spec) set(key string, raw json.RawMessage) (err error) {
	if key == "nolint" && json.Unmarshal(raw, &s.NoLint) == nil {
		return nil
	}
	text := string(raw)
	switch raw[0] {
	case '{', '[', 'n':
		return fmt.Errorf("want a single value, got %.40s", text)
	case '"':
		if err := json.Unmarshal(raw, &text); err != nil {
			return err
		}
	}
	switch key {
	case "type":
		s.Type = text
	case "name":
		s.Name = text
	case "cleanup":
		s.Cleanup = text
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
		if s.HaltFirst = strings.EqualFold(text, "true"); !s.HaltFirst && !strings.EqualFold(text, "false") {
			err = fmt.Errorf("want true or false, got %q", text)
		}
	}
	return err
}

// readNumber lets a number that is too large become infinite, as JavaScript does.
func readNumber(text string) (float64, error) {
	text = strings.TrimSpace(text)
	number, err := strconv.ParseFloat(text, 64)
	if err != nil && !math.IsInf(number, 0) || math.IsNaN(number) {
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

// readDuration reads milliseconds exactly. It also takes a unit, as in "1.5s".
func readDuration(text string) (time.Duration, error) {
	exact := strings.ToLower(strings.TrimSpace(text))
	number, err := readNumber(exact)
	switch {
	case err != nil:
		if amount, unit, spaced := strings.Cut(exact, " "); spaced && strings.Trim(unit, " nuµmsh") == "" {
			exact = amount + strings.TrimSpace(unit)
		}
	case strings.Contains(exact, "e"):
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
