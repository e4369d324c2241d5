// Package recordedvalue reads the blackboard values in recorded runs, for the tests that replay them.
package recordedvalue

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/rehearse/rehearse/internal/btcpp/blackboard"
)

// Value is a value as a recording writes it: 3 is an int, 3.0 a double, null is empty, and {"real": "inf"} infinity.
type Value struct{ blackboard.Value }

// UnmarshalJSON is part of json.Unmarshaler.
func (v *Value) UnmarshalJSON(data []byte) error {
	switch text := string(data); {
	case text == "null":
	case text == "true" || text == "false":
		v.Value = blackboard.OfBool(text == "true")
	case strings.HasPrefix(text, `"`):
		err := json.Unmarshal(data, &text)
		v.Value = blackboard.OfText(text)
		return err
	case strings.HasPrefix(text, "{"):
		var special struct{ Real string }
		err := json.Unmarshal(data, &special)
		v.Value = blackboard.Literal(special.Real)
		return err
	default:
		v.Value = blackboard.Literal(text)
	}
	return nil
}

// Show writes all that a recording tells of a value. That leaves out which integer type it has, unless it is a bool.
func Show(v blackboard.Value) string {
	switch {
	case v.IsText():
		text, _ := v.Text()
		return strconv.Quote(text)
	case v.Tag() == blackboard.Double:
		return "real " + v.String()
	}
	return v.String()
}

// Board is a board as a recording writes it.
type Board map[string]Value

// Shown is [Show] for each entry.
func (b Board) Shown() map[string]string {
	shown := map[string]string{}
	for key, v := range b {
		shown[key] = Show(v.Value)
	}
	return shown
}

// RootOf returns the root board as a recording has it, without the entries that no key can find.
func RootOf(boards *blackboard.Boards) Board {
	root := Board{}
	for key, v := range boards.RootValues() {
		if !strings.HasPrefix(key, "@") {
			root[key] = Value{v}
		}
	}
	return root
}
