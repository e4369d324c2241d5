package engine

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

const (
	portsKey = "ports"

	// maxFilledSize limits a value with ports filled in, which could otherwise double in each nested subtree.
	maxFilledSize = 1 << 20
)

// deferrableKeys are the built-in keys that cannot hold the text "{name}" in their own fields of a Spec.
var deferrableKeys = []string{"ms", "times", "succeed", "fail", "p", "haltFirst", "from", portsKey}

// portNamedBy returns the name in a JSON value that is exactly "{name}".
func portNamedBy(raw json.RawMessage) (name string, ok bool) {
	var text string
	if err := json.Unmarshal(raw, &text); err != nil {
		return "", false
	}
	name, opens := strings.CutPrefix(text, "{")
	name, closes := strings.CutSuffix(name, "}")
	return name, opens && closes && name != "" && !strings.ContainsAny(name, "{}")
}

func readPorts(raw json.RawMessage) (map[string]json.RawMessage, error) {
	var ports map[string]json.RawMessage
	if err := json.Unmarshal(raw, &ports); err != nil || ports == nil {
		return nil, fmt.Errorf("want a map of names and values, got %.40s", raw)
	}
	return ports, nil
}

func sameValues(one, other map[string]json.RawMessage) bool {
	return maps.EqualFunc(one, other, func(a, b json.RawMessage) bool { return bytes.Equal(a, b) })
}

// portScope is the ports of the nearest "tree" node that has any. It is nil where there is no such node.
type portScope struct {
	subtree string
	ports   map[string]json.RawMessage
}

// scopeOf returns the scope below a "tree" node. Equal uses of a subtree share one, and so are built once.
func (b *builder[C]) scopeOf(s *Spec) *portScope {
	if s.Ports == nil {
		return b.scope
	}
	key := fmt.Sprintf("%q %q", s.Name, s.Ports) // maps are printed in order
	if b.scopes[key] == nil {
		b.scopes[key] = &portScope{subtree: s.Name, ports: s.Ports}
	}
	return b.scopes[key]
}

// hasRoomFor counts the nodes below an outermost "tree" node with ports, and reports whether
// they are within the limit. Each may have to be built by itself, so they are counted first.
func (b *builder[C]) hasRoomFor(subtree *Spec) bool {
	if b.scope == nil && subtree.Ports != nil {
		b.nodesInScopes += b.expandedSize(subtree)
	}
	return b.nodesInScopes <= MaxNodes
}

// expandedSize counts the specs at and below one, through subtrees. It stops at MaxNodes+1.
func (b *builder[C]) expandedSize(s *Spec) int {
	if size, known := b.sizes[s]; known || s == nil {
		return size
	}
	b.sizes[s] = 0 // ends a cycle, which the build reports
	size := 1 + b.expandedSize(s.Child)
	for _, child := range s.Children {
		size = min(size+b.expandedSize(child), MaxNodes+1)
	}
	if kindOf(s.Type) == kindSubtree {
		size = b.expandedSize(b.Trees[s.Name])
	}
	b.sizes[s] = size
	return size
}

// withPortsFilled returns the spec, or a copy of it in which ports are filled in and no key is deferred.
func (b *builder[C]) withPortsFilled(s *Spec, at *nodePath) *Spec {
	mayNamePorts := len(s.Ports) > 0 || len(s.Params) > 0 || s.Cleanup != ""
	if len(s.Deferred) == 0 && (b.scope == nil || !mayNamePorts) {
		return s
	}
	filled := portFiller{scope: b.scope, spec: s, at: at, errs: &b.errs}.filledCopy()
	b.sources[filled] = s
	return filled
}

// portFiller replaces each "{name}" in one node's own values.
type portFiller struct {
	scope *portScope
	spec  *Spec
	at    *nodePath
	errs  *BuildErrors
}

func (f portFiller) filledCopy() *Spec {
	s := f.spec
	filled := s.cloneOwnKeys()
	filled.Child = s.Child
	filled.Children = s.Children
	filled.Deferred = nil
	for _, port := range slices.Sorted(maps.Keys(s.Ports)) {
		filled.Ports[port] = f.fill(s.Ports[port], portsKey, port)
	}
	for _, key := range slices.Sorted(maps.Keys(s.Params)) {
		filled.Params[key] = f.fill(s.Params[key], key, "")
	}
	for _, key := range slices.Sorted(maps.Keys(s.Deferred)) {
		f.setKey(filled, key, s.Deferred[key])
	}
	cleanup, _ := json.Marshal(s.Cleanup) // a string cannot fail
	if _, named := portNamedBy(cleanup); named {
		f.setKey(filled, "cleanup", cleanup)
	}
	return filled
}

// setKey reads a built-in key's value, with its port filled in.
func (f portFiller) setKey(filled *Spec, key string, raw json.RawMessage) {
	errsBefore := len(*f.errs)
	value := f.fill(raw, key, "")
	if len(*f.errs) > errsBefore {
		return
	}
	if err := filled.set(key, value); err != nil {
		f.errs.add(f.at, BuildError{Reason: fmt.Sprintf("%s: %v", key, err), Spec: f.spec, Key: key})
	}
}

// fill replaces each string that names a port, at any depth of a value, and leaves all else as it was written.
func (f portFiller) fill(raw json.RawMessage, key, port string) json.RawMessage {
	if f.scope == nil {
		return raw
	}
	var out []byte
	copied := 0
	for _, span := range stringValues(raw) {
		name, named := portNamedBy(raw[span.start:span.end])
		if !named {
			continue
		}
		value, found := f.scope.ports[name]
		if !found {
			f.reportUnknown(name, key, port)
			continue
		}
		out = append(out, raw[copied:span.start]...)
		out = append(out, value...)
		copied = span.end
		if len(out) > maxFilledSize {
			reason := fmt.Sprintf("%s: more than %d bytes once its ports are filled in", key, maxFilledSize)
			f.errs.add(f.at, BuildError{Reason: reason, Spec: f.spec, Key: key, Port: port})
			return raw
		}
	}
	return append(out, raw[copied:]...)
}

func (f portFiller) reportUnknown(name, key, port string) {
	f.errs.add(f.at, BuildError{
		Reason:  fmt.Sprintf("subtree '%s' is given no port '%s'", f.scope.subtree, name),
		Spec:    f.spec,
		Key:     key,
		Port:    port,
		Unknown: name,
		Known:   slices.Sorted(maps.Keys(f.scope.ports)),
	})
}

type span struct{ start, end int }

// stringValues finds the strings in JSON text, quotes included, other than the keys of maps.
func stringValues(raw json.RawMessage) []span {
	var spans []span
	in := json.NewDecoder(bytes.NewReader(raw))
	in.UseNumber()
	for {
		before := int(in.InputOffset())
		token, err := in.Token()
		if err != nil {
			return spans
		}
		end := int(in.InputOffset())
		_, isString := token.(string)
		isKey := bytes.HasPrefix(bytes.TrimSpace(raw[end:]), []byte(":"))
		if isString && !isKey {
			spans = append(spans, span{start: before + bytes.IndexByte(raw[before:], '"'), end: end})
		}
	}
}
