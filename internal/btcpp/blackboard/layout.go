package blackboard

import "strings"

// Board numbers a board of a layout.
type Board int

// Root is the main tree's board.
const Root Board = 0

// Place is a key on one board.
type Place struct {
	Board Board
	Key   string
}

// Layout is a tree's boards, how keys lead from one to the next, and a slot for each entry that is known at load.
type Layout struct {
	Enums Enums

	version3 bool
	boards   []board
	places   []Place // by slot
}

type board struct {
	caller    Board
	remapped  map[string]string // to keys of the caller's board
	autoremap bool
	slots     map[string]int  // by key
	given     map[string]bool // the keys that a <SubTree> gives a value
}

// NewLayout has only the root board.
func NewLayout(version3 bool, enums Enums) *Layout {
	l := &Layout{Enums: enums, version3: version3}
	l.AddBoard(Root)
	return l
}

// AddBoard adds the board of one use of a subtree.
func (l *Layout) AddBoard(caller Board) Board {
	l.boards = append(l.boards, board{
		caller:   caller,
		remapped: map[string]string{},
		slots:    map[string]int{},
		given:    map[string]bool{},
	})
	return Board(len(l.boards) - 1)
}

// Remap ties a key to a key of the caller's board.
func (l *Layout) Remap(p Place, target string) { l.boards[p.Board].remapped[p.Key] = target }

// Autoremap ties a board's keys to the caller's keys of the same names.
func (l *Layout) Autoremap(b Board) { l.boards[b].autoremap = true }

// Places lists the places that have slots, by slot.
func (l *Layout) Places() []Place { return l.places }

// fromRoot reads the "@" that puts a key on the root board.
func (l *Layout) fromRoot(p Place) Place {
	if key, marked := strings.CutPrefix(p.Key, "@"); marked && !l.version3 {
		return Place{Root, key}
	}
	return p
}

// next is where a key leads if its board has no entry of its own for it.
func (l *Layout) next(p Place) (next Place, ok bool) {
	b := &l.boards[p.Board]
	if target, remapped := b.remapped[p.Key]; remapped {
		return Place{b.caller, target}, true
	}
	private := strings.HasPrefix(p.Key, "_") && !l.version3
	return Place{b.caller, p.Key}, b.autoremap && !private
}

// slot returns a place's slot, and gives it one if need be.
func (l *Layout) slot(p Place) int {
	slots := l.boards[p.Board].slots
	slot, known := slots[p.Key]
	if !known {
		slot = len(l.places)
		slots[p.Key] = slot
		l.places = append(l.places, p)
	}
	return slot
}

// ReserveOwn returns the slot for a value that a <SubTree> gives its board. Call it before any Reserve on that board.
func (l *Layout) ReserveOwn(p Place) int {
	l.boards[p.Board].given[p.Key] = true
	return l.slot(p)
}

// Reserve returns the slots in which a key can be found, in the order in which they are tried.
// Those before the last are from ReserveOwn.
func (l *Layout) Reserve(p Place) []int {
	var slots []int
	for {
		p = l.fromRoot(p)
		next, goesOn := l.next(p)
		if !goesOn {
			return append(slots, l.slot(p))
		}
		if l.boards[p.Board].given[p.Key] {
			slots = append(slots, l.slot(p))
		} else if l.version3 {
			l.slot(p) // to note that the board has made the entry its own
		}
		p = next
	}
}

// FirstSlot is the first slot that [Layout.Reserve] gave for a key. It is not ok if that was never called for it.
func (l *Layout) FirstSlot(p Place) (slot int, ok bool) {
	p = l.FirstPlace(p)
	slot, ok = l.boards[p.Board].slots[p.Key]
	return slot, ok
}

// FirstPlace is the first place in which a key can be found.
func (l *Layout) FirstPlace(p Place) Place {
	for {
		p = l.fromRoot(p)
		next, goesOn := l.next(p)
		if !goesOn || l.boards[p.Board].given[p.Key] {
			return p
		}
		p = next
	}
}
