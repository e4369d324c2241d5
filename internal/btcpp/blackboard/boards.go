package blackboard

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rehearse/rehearse/internal/source"
)

// MaxUnplanned is the most entries that one agent may have under keys that are not known at load.
const MaxUnplanned = 10_000

// Entry is what a board has under a key.
type Entry struct {
	place Place
	slot  int // or Unplanned
	state
}

// state is the part of an entry that changes.
type state struct {
	exists bool
	// linked is for version 3: the entry is on a caller's board, and this board has made it its own too.
	linked bool
	byPort bool // a port created it; version 3 then knows how to parse a text for it
	typ    Type
	value  Value
	writes int64
}

// Unplanned is the slot of an entry that has none in the layout.
const Unplanned = -1

// Place is where the entry is.
func (e *Entry) Place() Place { return e.place }

// Slot is the entry's slot in the layout, or Unplanned.
func (e *Entry) Slot() int { return e.slot }

// Value is what the entry holds.
func (e *Entry) Value() Value { return e.value }

// Type is the entry's type.
func (e *Entry) Type() Type { return e.typ }

// Writes counts the writes to the entry, even those that changed nothing.
func (e *Entry) Writes() int64 { return e.writes }

// Boards is one agent's entries.
type Boards struct {
	*Layout
	// OnWrite, if set, is called after an entry has been written or removed, even if its value is the same.
	OnWrite func(*Entry)
	// BeforeUse, if set, is called before the entry in a slot is read or written. It may itself write that entry.
	BeforeUse func(slot int)
	// OnGuess, if set, is given each text that an entry of unknown type takes for a number or a bool.
	OnGuess func(text string)

	planned   []Entry  // by slot
	unplanned []*Entry // sorted by place
	first     []state  // by slot: see MarkStart
}

// New returns boards with no entry. The layout must not change afterwards.
func New(layout *Layout) *Boards {
	b := &Boards{Layout: layout, planned: make([]Entry, len(layout.places))}
	for slot, place := range layout.places {
		b.planned[slot] = Entry{place: place, slot: slot}
	}
	return b
}

// At returns the entry in a slot. It is empty if it does not exist.
func (b *Boards) At(slot int) *Entry { return &b.planned[slot] }

// RootValues returns what each entry of the root board holds, by key.
func (b *Boards) RootValues() map[string]Value {
	values := map[string]Value{}
	add := func(e *Entry) {
		if e.exists && e.place.Board == Root {
			values[e.place.Key] = e.value
		}
	}
	for slot := range b.planned {
		add(&b.planned[slot])
	}
	for _, e := range b.unplanned {
		add(e)
	}
	return values
}

func comparePlace(e *Entry, p Place) int {
	return cmp.Or(cmp.Compare(e.place.Board, p.Board), cmp.Compare(e.place.Key, p.Key))
}

// lookup returns the record for exactly this place, whose entry may not exist, or nil.
func (b *Boards) lookup(p Place) *Entry {
	if slot, planned := b.boards[p.Board].slots[p.Key]; planned {
		if b.BeforeUse != nil {
			b.BeforeUse(slot)
		}
		return &b.planned[slot]
	}
	if at, found := slices.BinarySearchFunc(b.unplanned, p, comparePlace); found {
		return b.unplanned[at]
	}
	return nil
}

// record is lookup, and adds a record if there is none.
func (b *Boards) record(p Place) (*Entry, error) {
	if e := b.lookup(p); e != nil {
		return e, nil
	}
	if len(b.unplanned) == MaxUnplanned {
		return nil, fmt.Errorf("the tree has made more than the limit of %d entries with computed keys", MaxUnplanned)
	}
	e := &Entry{place: p, slot: Unplanned}
	at, _ := slices.BinarySearchFunc(b.unplanned, p, comparePlace)
	b.unplanned = slices.Insert(b.unplanned, at, e)
	return e, nil
}

// Own returns the entry that a board has as its own, or nil.
func (b *Boards) Own(p Place) *Entry {
	switch e := b.lookup(p); {
	case e == nil:
		return nil
	case e.linked:
		return b.Find(p)
	case e.exists:
		return e
	}
	return nil
}

// Find follows a key from board to board, and returns its entry or nil.
func (b *Boards) Find(p Place) *Entry {
	for goesOn := true; goesOn; p, goesOn = b.next(p) {
		p = b.fromRoot(p)
		if e := b.lookup(p); e != nil && e.exists {
			return e
		}
	}
	return nil
}

// Create returns the entry that a key leads to, and makes an empty one where its way ends if there is none.
// Like the library, it takes the "@" of a remapping's target for part of a name, so Find may miss what it makes.
func (b *Boards) Create(p Place, t Type) (*Entry, error) {
	p = b.fromRoot(p)
	for {
		if e := b.lookup(p); e != nil && e.exists {
			return e, e.checkType(t)
		}
		next, goesOn := b.next(p)
		if !goesOn {
			return b.make(p, t)
		}
		if err := b.link(p); err != nil {
			return nil, err
		}
		p = next
	}
}

func (b *Boards) make(p Place, t Type) (*Entry, error) {
	e, err := b.record(p)
	if err == nil {
		e.state = state{exists: true, typ: t}
	}
	return e, err
}

// link is for version 3, where each board on the way to a new entry makes it its own.
func (b *Boards) link(p Place) error {
	if !b.version3 {
		return nil
	}
	e, err := b.record(p)
	if err == nil {
		e.linked = true
	}
	return err
}

func (e *Entry) checkType(t Type) error {
	if e.typ.Clashes(t) {
		return fmt.Errorf("%s is %s, and cannot also be %s", e.name(), withArticle(e.typ), withArticle(t))
	}
	return nil
}

func (e *Entry) name() string { return "the entry " + source.Brief(e.place.Key) }

// Unset removes a board's own entry. It follows neither "@" nor a remapping.
func (b *Boards) Unset(p Place) {
	e := b.Own(p)
	if e == nil {
		return
	}
	b.change(e, Value{})
	e.state = state{}
	if e.slot == Unplanned {
		b.unplanned = slices.DeleteFunc(b.unplanned, func(other *Entry) bool { return other == e })
	}
}

// write replaces an entry's value with no check, and counts the write.
func (b *Boards) write(e *Entry, v Value) {
	e.writes++
	b.change(e, v)
}

func (b *Boards) change(e *Entry, v Value) {
	e.value = v
	if b.OnWrite != nil {
		b.OnWrite(e)
	}
}

// Give makes a value a board's own entry, as a <SubTree> does with a literal.
func (b *Boards) Give(p Place, v Value) error {
	e, err := b.make(p, typeFor(v))
	if err == nil {
		b.write(e, v)
	}
	return err
}

// typeFor is the type of an entry that is made for a value. A text fixes none.
func typeFor(v Value) Type {
	if v.IsText() {
		return Open
	}
	return v.tag
}

// Declare does what loading does for a port that names a key: it creates the entry, or checks its type.
// After an error the entry is as it was, and the tree can still run.
func (b *Boards) Declare(p Place, t Type) error {
	e := b.Find(p)
	if b.version3 {
		e = b.Own(p)
	}
	if e == nil {
		return b.createForPort(p, t)
	}
	e.settle(t)
	if e.typ == String {
		return nil
	}
	return e.checkType(t)
}

func (b *Boards) createForPort(p Place, t Type) error {
	isNew := b.Find(p) == nil
	e, err := b.Create(p, t)
	if err != nil {
		return err
	}
	e.settle(t)
	e.byPort = e.byPort || isNew
	return nil
}

// settle gives an entry of unknown type the type of another port that names it. Any other would clash.
func (e *Entry) settle(t Type) {
	if e.typ == Foreign && t.IsStrict() {
		e.typ = t
	}
}
