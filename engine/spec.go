package engine

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Spec is a node as data. It reads and writes JSON such as
//
//	{"type": "timeout", "ms": 500, "child": {"type": "action", "name": "open door"}}
//
// and reads the same from YAML. [Registry.Build] makes a tree of it.
type Spec struct {
	// Type is a built-in node's type, "tree" for a subtree, or a key of [Registry.Types].
	Type string
	// Name is the name of a leaf or subtree. Any other node may have one too.
	Name string

	Children []*Spec // of a composite
	Child    *Spec   // of a decorator

	Duration      time.Duration // "ms" of a wait, timeout or cooldown
	Times         int           // of a repeat or retry; Forever is "Infinity"
	Succeed, Fail *int          // a parallel's thresholds; by default all must succeed, or one fail
	HaltFirst     bool          // of a reactive node
	Cleanup       string        // of a finally: an action's name
	P             float64       // of a chance

	// NoLint lists the lint rules that are silenced on this node. The engine ignores it.
	NoLint []string
	// Params holds a custom type's other keys.
	Params map[string]json.RawMessage
}

// MarshalJSON writes the keys that the spec's type has, with its children last.
func (s Spec) MarshalJSON() ([]byte, error) {
	var w specWriter
	w.spec(&s, nil)
	return w.out.Bytes(), w.err
}

type specWriter struct {
	out bytes.Buffer
	err error
}

func (w *specWriter) spec(s *Spec, at *route) {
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
	k := kindOf(s.Type)
	w.out.WriteString(`{"type":`)
	w.value(s.Type)
	w.field(s.Name != "", "name", s.Name)
	w.field(k.needs("ms"), "ms", milliseconds(s.Duration))
	w.field(k.needs("times") && s.Times == Forever, "times", "Infinity")
	w.field(k.needs("times") && s.Times != Forever, "times", s.Times)
	w.field(s.Succeed != nil, "succeed", s.Succeed)
	w.field(s.Fail != nil, "fail", s.Fail)
	w.field(s.HaltFirst, "haltFirst", true)
	w.field(k.needs("cleanup"), "cleanup", s.Cleanup)
	w.field(k.needs("p"), "p", s.P)
	w.field(len(s.NoLint) > 0, "nolint", s.NoLint)
	for _, key := range slices.Sorted(maps.Keys(s.Params)) {
		w.field(true, key, s.Params[key])
	}
	if s.Child != nil {
		w.out.WriteString(`,"child":`)
		w.spec(s.Child, at.down(onlyChild))
	}
	if len(s.Children) > 0 {
		w.out.WriteString(`,"children":[`)
		for i, child := range s.Children {
			if i > 0 {
				w.out.WriteByte(',')
			}
			w.spec(child, at.down(i))
		}
		w.out.WriteByte(']')
	}
	w.out.WriteByte('}')
}

func (w *specWriter) field(present bool, key string, value any) {
	if present {
		w.out.WriteByte(',')
		w.value(key)
		w.out.WriteByte(':')
		w.value(value)
	}
}

func (w *specWriter) value(value any) {
	text, err := json.Marshal(value)
	if err != nil {
		w.err = err
	}
	w.out.Write(text)
}

// milliseconds writes a duration exactly, which a float64 could not.
func milliseconds(d time.Duration) json.Number {
	whole, part := d.Abs()/time.Millisecond, d.Abs()%time.Millisecond
	text := strconv.FormatInt(int64(whole), 10)
	if part != 0 {
		text += "." + strings.TrimRight(strconv.Itoa(int(part + time.Millisecond))[1:], "0")
	}
	if d < 0 {
		text = "-" + text
	}
	return json.Number(text)
}

func (d *def) toSpec() *Spec {
	s := &Spec{Type: d.typeName(), Name: d.name, Duration: d.duration, Times: d.times, HaltFirst: d.haltFirst, P: d.p}
	if d.kind == kindParallel && d.succeed != All {
		s.Succeed = new(d.succeed)
	}
	if d.kind == kindParallel && d.fail != 1 {
		s.Fail = new(d.fail)
	}
	if d.cleanup != nil {
		s.Cleanup = d.cleanup.name
	}
	if d.spec != nil {
		s.NoLint = slices.Clone(d.spec.NoLint)
	}
	if d.spec != nil && d.kind == kindCustom {
		s.Type, s.Params = d.spec.Type, maps.Clone(d.spec.Params)
	}
	for _, child := range d.children {
		s.Children = append(s.Children, child.toSpec())
	}
	if d.decorates() {
		s.Child, s.Children = s.Children[0], nil
	}
	return s
}
