package engine

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
)

// MarshalJSON writes the keys that the spec's type has, with its children last.
func (s Spec) MarshalJSON() ([]byte, error) {
	var w specWriter
	w.writeSpec(&s, nil)
	return w.out.Bytes(), w.err
}

type specWriter struct {
	out bytes.Buffer
	err error
}

func (w *specWriter) writeSpec(s *Spec, at *nodePath) {
	switch {
	case w.err != nil:
		return
	case s == nil:
		w.err = &BuildError{Path: at.String(), Reason: missingNode}
		return
	case at.levels() > MaxDepth:
		w.err = &BuildError{Path: "$", Reason: tooDeep}
		return
	}
	w.out.WriteString(`{"type":`)
	w.writeValue(s.Type)
	w.writeOwnKeys(s)
	w.writeChildren(s, at)
	w.out.WriteByte('}')
}

// writeOwnKeys writes every key but the type and the children.
func (w *specWriter) writeOwnKeys(s *Spec) {
	traits := kindOf(s.Type).traits()
	writeIf := func(present bool, key string, value any) {
		if present && s.Deferred[key] == nil {
			w.writeKey(key, value)
		}
	}
	writeIf(s.Name != "", "name", s.Name)
	writeIf(traits.requires("ms"), "ms", milliseconds(s.Duration))
	writeIf(traits.requires("times") && s.Times == Forever, "times", "Infinity")
	writeIf(traits.requires("times") && s.Times != Forever, "times", s.Times)
	writeIf(s.Succeed != nil, "succeed", s.Succeed)
	writeIf(s.Fail != nil, "fail", s.Fail)
	writeIf(s.HaltFirst, "haltFirst", true)
	writeIf(traits.requires("cleanup"), "cleanup", s.Cleanup)
	writeIf(traits.requires("p"), "p", s.P)
	writeIf(s.From != "", "from", s.From)
	writeIf(s.Ports != nil, portsKey, s.Ports)
	for _, key := range slices.Sorted(maps.Keys(s.Deferred)) {
		w.writeKey(key, s.Deferred[key])
	}
	writeIf(len(s.NoLint) > 0, "nolint", s.NoLint)
	for _, key := range slices.Sorted(maps.Keys(s.Params)) {
		w.writeKey(key, s.Params[key])
	}
}

func (w *specWriter) writeChildren(s *Spec, at *nodePath) {
	if s.Child != nil {
		w.out.WriteString(`,"child":`)
		w.writeSpec(s.Child, at.child(decoratedChild))
	}
	if len(s.Children) == 0 {
		return
	}
	w.out.WriteString(`,"children":[`)
	for i, child := range s.Children {
		if i > 0 {
			w.out.WriteByte(',')
		}
		w.writeSpec(child, at.child(i))
	}
	w.out.WriteByte(']')
}

func (w *specWriter) writeKey(key string, value any) {
	w.out.WriteByte(',')
	w.writeValue(key)
	w.out.WriteByte(':')
	w.writeValue(value)
}

func (w *specWriter) writeValue(value any) {
	text, err := json.Marshal(value)
	if err != nil {
		w.err = err
	}
	w.out.Write(text)
}

// milliseconds writes a duration exactly, which a float64 could not.
func milliseconds(d time.Duration) json.Number {
	whole := int64(d.Abs() / time.Millisecond)
	nanoseconds := int64(d.Abs() % time.Millisecond)
	text := strconv.FormatInt(whole, 10)
	if nanoseconds != 0 {
		fraction := fmt.Sprintf("%06d", nanoseconds)
		text += "." + strings.TrimRight(fraction, "0")
	}
	if d < 0 {
		text = "-" + text
	}
	return json.Number(text)
}
