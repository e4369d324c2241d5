package btcpp

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/btcpp/blackboard"
	"github.com/rehearse/rehearse/internal/btcpp/script"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// entryBinder is for a file with a version. It lays out the boards, and notes all that the tree does with each entry.
type entryBinder struct {
	*expander
	layout  *blackboard.Layout
	labels  map[blackboard.Board]string
	entries map[int]*entryUse // by slot
	// unnamed is the places in the tree's shape that get an entry's variable, once all entries are known.
	unnamed []unnamedVariable

	computesKeys bool
	removesAny   bool // it works out the key of an UnsetBlackboard as it runs
}

// entryUse is all that the tree does with one entry.
type entryUse struct {
	shape.Entry
	hints valueHints

	given    *attribute // the literal from a SubTree
	isFirst  bool       // some key leads to it without an UnsetBlackboard
	declared bool       // a port makes it exist at load
	created  bool       // some node gives it a value without needing one
	removed  bool
}

type unnamedVariable struct {
	name  *string
	entry *entryUse
}

func newEntryBinder(x *expander) *entryBinder {
	layout := blackboard.NewLayout(x.version == Version3, x.Enums)
	x.program.layout = layout
	return &entryBinder{
		expander: x,
		layout:   layout,
		labels:   map[blackboard.Board]string{},
		entries:  map[int]*entryUse{},
	}
}

func (b *entryBinder) entryAt(slot int, pos source.Pos) *entryUse {
	if b.entries[slot] == nil {
		b.entries[slot] = &entryUse{Entry: shape.Entry{Pos: pos}}
	}
	return b.entries[slot]
}

// reach returns the entries that a key can lead to. It leads to the first, unless that has been removed.
func (b *entryBinder) reach(place blackboard.Place, pos source.Pos) []*entryUse {
	var entries []*entryUse
	for _, slot := range b.layout.Reserve(place) {
		entries = append(entries, b.entryAt(slot, pos))
	}
	entries[0].isFirst = true
	return entries
}

func (e *entryUse) noteRead(pos source.Pos) {
	if !e.Read {
		e.Read = true
		e.Pos = pos
	}
}

// noteReplaced is for a node that can change an entry's type, or whose result depends on that type.
func (e *entryUse) noteReplaced() {
	e.Exact = true
	e.WritesShow = true
}

func (b *entryBinder) addStep(action loadAction, a attribute, place blackboard.Place, typ blackboard.Type) {
	step := loadStep{action: action, node: len(b.shapes), port: a, place: place, typ: typ}
	b.program.steps = append(b.program.steps, step)
}

// declare is for a port that names a key. It returns the entries that the key can lead to.
func (b *entryBinder) declare(a attribute, place blackboard.Place, typ blackboard.Type) []*entryUse {
	b.addStep(declareKey, a, place, typ)
	entries := b.reach(place, a.pos)
	entries[0].declared = true
	return entries
}

func (b *entryBinder) bind(u *use, _ *scope, n *node, shown *shape.Node) {
	if u.typ != subTreeType {
		b.bindPorts(u, n, shown)
	}
	b.bindCode(u, n, shown)
	if _, has := n.rule.(loadHook); has {
		b.addStep(readAtLoad, attribute{}, blackboard.Place{}, blackboard.Open)
	}
}

// leafKeyOf is keyOf for a port whose type is not known, where the library allows space round the braces.
func (d dialect) leafKeyOf(a attribute) string {
	a.value = strings.TrimSpace(a.value)
	return d.keyOf(a)
}

func (b *entryBinder) bindPorts(u *use, n *node, shown *shape.Node) {
	shown.Ports = slices.Clone(shown.Ports)
	for nth, a := range u.ports {
		var entries []*entryUse
		if at := slices.Index(n.portNames(), a.name); at >= 0 {
			entries = b.bindRulePort(a, n, at)
		} else if key := b.leafKeyOf(a); key != "" {
			entries = b.declare(a, n.place(key), b.models[u.id].portType(a.name))
			entries[0].InLeafPort = true
		}
		if entries == nil {
			continue
		}
		b.unnamed = append(b.unnamed, unnamedVariable{&shown.Ports[nth].Variable, entries[0]})
		if entries[0].given != nil {
			shown.Ports[nth].Given = entries[0].given.value
		}
	}
}

// bindRulePort notes what a node's rule does through a port. For a {key} it returns the entries that it leads to.
func (b *entryBinder) bindRulePort(a attribute, n *node, nth int) []*entryUse {
	p := &n.ports[nth]
	if p.content == watchedKey {
		b.noteWatcher(n, p)
	}
	if p.key == "" {
		b.noteLiteralKey(n, p)
		return nil
	}
	b.computesKeys = b.computesKeys || p.isScript() || p.content == writtenKey || p.content == removedKey
	b.removesAny = b.removesAny || p.content == removedKey
	entries := b.declare(a, n.place(p.key), p.typ)
	for _, e := range entries {
		if p.content == output || p.content == inputAndOutput {
			e.Written = true
			e.created = e.created || p.content == output
			e.noteReplaced()
		}
		if p.content != output && p.content != watchedKey {
			e.noteRead(p.pos)
			e.Exact = true
			// A copy takes the type of its source, which a write can change.
			e.WritesShow = e.WritesShow || n.usesBlackboard()
			e.ReadAtLoad = e.ReadAtLoad || b.readsOnlyAtLoad(n)
			e.hints.notePort(n, nth)
		}
	}
	return entries
}

func (b *entryBinder) readsOnlyAtLoad(n *node) bool {
	_, hasHook := n.rule.(loadHook)
	return hasHook && (b.version == Version3 || n.rule == roundRobin{})
}

func (b *entryBinder) noteWatcher(n *node, p *port) {
	b.program.watchers = append(b.program.watchers, len(b.shapes))
	for _, e := range b.reach(n.place(cmp.Or(p.key, p.text)), p.pos) {
		e.IsWatched = true
		e.WritesShow = true
	}
}

// noteLiteralKey is for the key that a SetBlackboard writes, or an UnsetBlackboard removes.
func (b *entryBinder) noteLiteralKey(n *node, p *port) {
	if p.content != writtenKey && p.content != removedKey {
		return
	}
	for _, e := range b.reach(n.place(p.text), p.pos) {
		e.Written = true
		e.created = e.created || p.content == writtenKey
		e.removed = e.removed || p.content == removedKey
		e.noteReplaced()
	}
}

// bindCode gives a node its own copy of each script, in the order of its attributes.
func (b *entryBinder) bindCode(u *use, n *node, shown *shape.Node) {
	for nth := range n.ports {
		p := &n.ports[nth]
		parsed := u.code[p.name]
		if p.isScript() && p.key != "" {
			parsed = &code{attribute: *u.port(p.name), isFromEntry: true}
		}
		if parsed != nil {
			own := *parsed
			own.isCondition = p.content == condition
			p.code = b.addCode(own, n, shown, true)
		}
	}
	for _, a := range u.attributes {
		h, isHook := hookNamed(a.name)
		if !isHook || u.code[a.name] == nil {
			continue
		}
		if n.attached == nil {
			n.attached = new(attached)
		}
		own := *u.code[a.name]
		own.isCondition = int(h) < len(bypasses)
		n.attached[h] = b.addCode(own, n, shown, false)
	}
}

func (b *entryBinder) addCode(c code, n *node, shown *shape.Node, isPort bool) *code {
	c.index = len(shown.Code)
	text := strings.Join(strings.Fields(c.attribute.value), " ")
	described := shape.Code{Attribute: c.attribute.name, Text: text, IsPort: isPort, Writes: c.isFromEntry}
	described.IsCondition = c.isCondition
	described.LetsRunIfTrue = isPort || c.attribute.name == hookNames[whileHolds]
	described.Reads = make([]shape.Reading, 0, len(c.uses)) // so that pointers into it last
	for _, use := range c.uses {
		entries := b.noteUse(use, n.place(use.Key), c.attribute)
		described.Writes = described.Writes || use.Writes
		if use.Reads {
			described.Reads = append(described.Reads, shape.Reading{Key: use.Key})
			reading := &described.Reads[len(described.Reads)-1]
			b.unnamed = append(b.unnamed, unnamedVariable{&reading.Variable, entries[0]})
		}
	}
	shown.Code = append(shown.Code, described)
	return &c
}

func (b *entryBinder) noteUse(use *script.Use, place blackboard.Place, in attribute) []*entryUse {
	entries := b.reach(place, in.pos)
	for _, e := range entries {
		e.Written = e.Written || use.Writes
		e.created = e.created || use.Creates
		e.hints.noteUse(use)
		if use.Reads {
			e.noteRead(in.pos)
		}
		for _, view := range use.Views {
			e.Views = append(e.Views, viewOfVariable(view))
		}
	}
	return entries
}

func viewOfVariable(view script.View) func(shape.TypedValue) string {
	return func(v shape.TypedValue) string {
		result, ok := view(boardValue(v))
		if !ok {
			return "throws"
		}
		return result.Exactly()
	}
}

// enter makes the board of a subtree.
func (b *entryBinder) enter(u *use, in *scope) *scope {
	inner := &scope{caller: u, outer: in, board: in.board}
	isPlain := u.tag != "SubTreePlus"
	if b.version == Version3 && isPlain && u.isOn(sharedBoardFlag) {
		return inner
	}
	inner.board = b.layout.AddBoard(in.board)
	b.labels[inner.board] = inner.label()
	switch {
	case b.version == Version4:
		b.mapVersion4(u, inner.board)
	case isPlain:
		b.mapPlain(u, inner.board)
	default:
		b.mapPlus(u, inner.board)
	}
	return inner
}

func (b *entryBinder) mapVersion4(u *use, board blackboard.Board) {
	if u.isOn(autoremapFlag) {
		b.layout.Autoremap(board)
	}
	for _, a := range u.ports {
		if a.name != autoremapFlag {
			b.mapPort(a, board, b.leafKeyOf(a))
		}
	}
	for _, a := range u.defaults {
		b.mapPort(a, board, insideBraces(a.value)) // so a default of {=} is the key "="
	}
}

// mapPlain is for version 3's SubTree, where each value is a key, even one with braces.
func (b *entryBinder) mapPlain(u *use, board blackboard.Board) {
	for _, a := range u.ports {
		if a.name[0] == '_' {
			continue
		}
		b.layout.Remap(blackboard.Place{Board: board, Key: a.name}, a.value)
		if key := insideBraces(a.value); key != "" {
			b.Warnings.Addf(a.pos, `in version 3 a SubTree takes the braces for part of the key; write %s="%s"`,
				a.name, source.Brief(key))
		}
	}
}

// mapPlus is for version 3's SubTreePlus, whose attributes take effect in the order written.
func (b *entryBinder) mapPlus(u *use, board blackboard.Board) {
	isShared := false
	for _, a := range u.ports {
		key := insideBraces(strings.TrimPrefix(a.value, "$"))
		switch place := (blackboard.Place{Board: board, Key: a.name}); {
		case a.name == oldAutoremapFlag && u.isOn(oldAutoremapFlag):
			isShared = true
			b.layout.Autoremap(board)
		case a.name[0] == '_':
		case isShared && key == "":
			b.addStep(shareLiteral, a, place, blackboard.Open)
			for _, e := range b.reach(place, a.pos) {
				e.Written = true
				e.created = true
				e.noteReplaced()
			}
		default:
			b.mapPort(a, board, key)
		}
	}
}

// mapPort ties a subtree's port to a key of its caller or, if there is no key, gives it its literal.
func (b *entryBinder) mapPort(a attribute, board blackboard.Board, key string) {
	place := blackboard.Place{Board: board, Key: a.name}
	if key != "" {
		b.layout.Remap(place, key)
		return
	}
	b.addStep(giveLiteral, a, place, blackboard.Open)
	e := b.entryAt(b.layout.ReserveOwn(place), a.pos)
	e.given = &a
	e.created = true
}
