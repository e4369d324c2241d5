package blackboard

import "fmt"

// The library has three ways to write an entry, each with its own rules for types:
// a script's assignment, C++'s set, and the SetBlackboard node.

// Assign is a script's assignment. The value must not be empty.
func (b *Boards) Assign(e *Entry, v Value) error {
	var err error
	switch {
	case e.typ == Open && e.value.IsEmpty():
	case e.typ == Foreign:
		v = b.foreign(v)
	case v.IsText() && e.typ == Open && e.value.IsNumber():
		var x float64
		x, err = b.Enums.Number(v)
		v = OfReal(x)
	case v.IsText() && e.typ != Open && !e.value.IsText():
		v, err = e.parse(v)
	default:
		v, err = e.fit(v)
	}
	if err != nil {
		return e.refuses(err)
	}
	b.write(e, v)
	return nil
}

// foreign is what an entry of unknown type makes of a value. Its real type would parse a text.
func (b *Boards) foreign(v Value) Value {
	if !v.IsText() {
		return v
	}
	parsed := byLook(v.text)
	if b.OnGuess != nil && !parsed.IsText() {
		b.OnGuess(v.text)
	}
	return parsed
}

func (e *Entry) parse(text Value) (Value, error) {
	if !e.typ.IsStrict() {
		return Value{}, fmt.Errorf("it has no type that can parse %v", text)
	}
	return Parse(text.text, e.typ)
}

// fit converts a value to the kind that the entry holds already: the first value locks an entry.
func (e *Entry) fit(v Value) (Value, error) {
	switch {
	case e.value.IsEmpty() || e.value.IsText() && v.IsText():
		return v, nil
	case e.value.IsText():
		return v, fmt.Errorf("it holds a text, and %v is a number", v)
	case v.IsText():
		return v, fmt.Errorf("it holds a number, and %v is a text", v)
	case e.value.tag == Double:
		return v.As(Double)
	}
	n, err := v.Integer()
	if err != nil {
		return v, fmt.Errorf("it holds an integer, and %w", err)
	}
	return OfInteger(e.value.tag, n), nil
}

func (e *Entry) refuses(why error) error { return fmt.Errorf("%s cannot be set: %w", e.name(), why) }

func (e *Entry) wrongTag(v Value) error {
	return fmt.Errorf("it is %s, and %v is %s", withArticle(e.typ), v, withArticle(v.tag))
}

// Put is C++'s set, which the program and output ports use. The value must not be empty.
func (b *Boards) Put(p Place, v Value) error {
	p = b.fromRoot(p)
	e := b.Own(p)
	if e == nil {
		return b.createWith(p, typeFor(v), v)
	}
	var err error
	switch {
	case e.typ == Foreign:
	case b.version3:
		v, err = e.convertForVersion3(v)
	case e.typ.IsStrict():
		v, err = e.convert(v)
	default:
		e.typ = v.tag
	}
	if err != nil {
		return e.refuses(err)
	}
	b.write(e, v)
	return nil
}

func (b *Boards) createWith(p Place, t Type, v Value) error {
	e, err := b.Create(p, t)
	if err == nil {
		b.write(e, v)
	}
	return err
}

// convert is what Put makes of a value for a strict entry.
func (e *Entry) convert(v Value) (Value, error) {
	if v.IsText() {
		parsed, err := Parse(v.text, e.typ)
		if err != nil {
			return v, err
		}
		return e.fit(parsed)
	}
	if v.tag != e.typ && !convertsSafely(v, e.typ) {
		return v, e.wrongTag(v)
	}
	return e.fit(v)
}

// convertsSafely is the library's own, uneven list of the numbers that may go into another type.
func convertsSafely(v Value, t Type) bool {
	switch v.tag {
	case Int:
		return t == Double
	case Bool:
		return t == Double || t == Unsigned || t == Int && v.bits == 1
	case Double:
		_, err := v.As(t)
		return err == nil && t.IsInteger() && t != Bool
	default:
		return false
	}
}

func (e *Entry) convertForVersion3(v Value) (Value, error) {
	switch {
	case !e.typ.IsStrict() || e.typ == v.tag:
		return v, nil
	case v.IsText() && e.byPort:
		return ParseVersion3(v.text, e.typ)
	}
	return v, e.wrongTag(v)
}

// PutUntyped is Put for a value from a scenario file, whose C++ type is not known. Where Put would refuse it,
// a number takes the entry's type if it fits, and an entry that is still empty takes the value's.
func (b *Boards) PutUntyped(p Place, v Value) error {
	refusal := b.Put(p, v)
	e := b.Find(p)
	if refusal == nil || e == nil {
		return refusal
	}
	if e.typ != String && v.IsNumber() {
		if converted, err := v.As(e.typ); err == nil {
			return b.Put(p, converted)
		}
	}
	if !e.value.IsEmpty() {
		return refusal
	}
	e.typ = typeFor(v)
	b.write(e, v)
	return nil
}

// Set is the write of version 4's SetBlackboard. It has a quirk: a text that is written to an open entry empties it.
func (b *Boards) Set(p Place, v Value) error {
	v, err := b.parseForSet(b.Find(p), v)
	if err != nil {
		return err
	}
	p = b.fromRoot(p)
	e := b.Own(p)
	switch {
	case e == nil:
		return b.createWith(p, v.tag, v)
	case e.typ == Open:
		e.typ = Any
	case e.typ.IsStrict() && e.typ != v.tag:
		return e.refuses(e.wrongTag(v))
	}
	b.write(e, v)
	return nil
}

func (b *Boards) parseForSet(found *Entry, v Value) (Value, error) {
	switch {
	case found == nil || !v.IsText():
		return v, nil
	case found.typ == Open:
		return Value{}, nil
	case found.typ == Foreign:
		return b.foreign(v), nil
	}
	parsed, err := found.parse(v)
	if err != nil {
		return v, found.refuses(err)
	}
	return parsed, nil
}

// SetText is version 3's SetBlackboard with a literal.
func (b *Boards) SetText(p Place, text string) error {
	if e := b.Find(p); e != nil && e.typ == Foreign {
		b.write(e, b.foreign(OfText(text)))
		return nil
	}
	return b.Put(p, OfText(text))
}

// Copy is version 3's SetBlackboard from another entry. It does not check the type of an entry of the board's own.
func (b *Boards) Copy(p Place, from *Entry) error {
	e := b.Own(p)
	if e == nil {
		isNew := b.Find(p) == nil
		var err error
		if e, err = b.Create(p, from.typ); err != nil {
			return err
		}
		e.byPort = e.byPort || isNew && from.byPort
	}
	b.write(e, from.value)
	return nil
}
