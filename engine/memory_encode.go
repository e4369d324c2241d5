package engine

import (
	"bytes"
	"encoding"
	"encoding/gob"
	"errors"
	"fmt"
	"math"
	"reflect"
)

// Saved memory has the first of these forms that keeps all of it:
//
//	what its own MarshalBinary returns
//	a gob of the memory
//	exactPrefix, then a gob of its exactValue
//
// The prefix ends in the version of that form.
const exactPrefix = "\x00RHBT exact\x01"

func (m savedMemory) isExact() bool { return bytes.HasPrefix(m, []byte(exactPrefix)) }

// decode fills in the zero value that into points to.
func (m savedMemory) decode(into any) error {
	if data, isExact := bytes.CutPrefix(m, []byte(exactPrefix)); isExact {
		var exact exactValue
		if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&exact); err != nil {
			return err
		}
		return exact.restore(reflect.ValueOf(into).Elem())
	}
	if own, ok := into.(selfCoding); ok {
		allocateEmbedded(reflect.ValueOf(into).Elem(), m)
		return own.UnmarshalBinary(bytes.Clone(m))
	}
	return gob.NewDecoder(bytes.NewReader(m)).Decode(into)
}

// encodeMemory saves a part of a customMemory that is not nil.
func encodeMemory(memory any) (savedMemory, error) {
	if saved, ok := memory.(savedMemory); ok {
		return saved, nil
	}
	v := reflect.ValueOf(memory).Elem()
	if savesItself(v) {
		data, err := memory.(selfCoding).MarshalBinary()
		return bytes.Clone(data), err // the marshaller may return bytes that the memory goes on using
	}
	types := map[reflect.Type]bool{}
	if err := checkPlain(v.Type(), types); err != nil {
		return nil, err
	}
	if gobKeepsTypes(types) && gobKeepsValue(v, 0) {
		// gob fails for a map's value whose marshaller needs a pointer.
		if saved, err := gobAfter("", memory); err == nil {
			return saved, nil
		}
	}
	exact, err := exactValueOf(v, 0)
	if err != nil {
		return nil, err
	}
	return gobAfter(exactPrefix, exact)
}

func gobAfter(prefix string, value any) (savedMemory, error) {
	out := bytes.NewBufferString(prefix)
	err := gob.NewEncoder(out).Encode(value)
	return out.Bytes(), err
}

// isScalar reports whether t is a boolean, a number or a string.
func isScalar(t reflect.Type) bool {
	isBoolOrNumber := t.Kind() <= reflect.Complex128 // reflect lists these kinds first
	return isBoolOrNumber || t.Kind() == reflect.String
}

// checkPlain refuses the types that cannot be saved whole. It adds those that it meets to seen.
func checkPlain(t reflect.Type, seen map[reflect.Type]bool) error {
	if seen[t] {
		return nil
	}
	seen[t] = true
	if isScalar(t) || implements[selfCoding](t) {
		return nil
	}
	switch t.Kind() {
	case reflect.Array, reflect.Slice:
		return checkPlain(t.Elem(), seen)
	case reflect.Map:
		return errors.Join(checkPlain(t.Key(), seen), checkPlain(t.Elem(), seen))
	case reflect.Struct:
		for field := range t.Fields() {
			if err := checkPlainField(t, field, seen); err != nil {
				return err
			}
		}
		return nil
	default:
		return fmt.Errorf("%v is not plain data: implement encoding.BinaryMarshaler", t)
	}
}

func checkPlainField(of reflect.Type, field reflect.StructField, seen map[reflect.Type]bool) error {
	if !field.IsExported() {
		const advice = "export it, or implement encoding.BinaryMarshaler"
		return fmt.Errorf("%v has the unexported field %s: %s", of, field.Name, advice)
	}
	return checkPlain(field.Type, seen)
}

// gobKeepsTypes reports whether each marshaller that gob would call has a
// matching unmarshaller, and cannot have come from an embedded field.
func gobKeepsTypes(types map[reflect.Type]bool) bool {
	for t := range types {
		marshals := implements[gob.GobEncoder](t) || implements[encoding.BinaryMarshaler](t)
		unmarshals := implements[gob.GobDecoder](t) || implements[encoding.BinaryUnmarshaler](t)
		hasOwnPair := implements[selfCoding](t) && len(embeddedFields(t)) == 0
		if (marshals || unmarshals) && !hasOwnPair {
			return false
		}
	}
	return true
}

// gobKeepsValue reports whether v has none of the values that gob changes:
// -0 becomes 0, an empty slice nil, and a nil map empty unless it is a field.
func gobKeepsValue(v reflect.Value, depth int) bool {
	switch {
	case depth > maxMemoryDepth:
		return false
	case v.CanFloat():
		return !isNegativeZero(v.Float())
	case v.CanComplex():
		return !isNegativeZero(real(v.Complex())) && !isNegativeZero(imag(v.Complex()))
	case isScalar(v.Type()) || implements[selfCoding](v.Type()):
		return true
	case v.Kind() == reflect.Struct:
		return gobKeepsFields(v, depth)
	case v.Kind() == reflect.Map:
		return !v.IsNil() && gobKeepsEntries(v, depth)
	case v.Kind() == reflect.Slice && v.Len() == 0:
		return v.IsNil()
	default:
		return gobKeepsItems(v, depth)
	}
}

// gobKeepsItems checks a list. It need not look at items that are whole numbers, bools or strings.
func gobKeepsItems(list reflect.Value, depth int) bool {
	item := reflect.Zero(list.Type().Elem())
	if isScalar(item.Type()) && !item.CanFloat() && !item.CanComplex() {
		return true
	}
	for i := range list.Len() {
		if !gobKeepsValue(list.Index(i), depth+1) {
			return false
		}
	}
	return true
}

func gobKeepsFields(v reflect.Value, depth int) bool {
	for _, field := range v.Fields() {
		isNilMap := field.Kind() == reflect.Map && field.IsNil()
		if !isNilMap && !gobKeepsValue(field, depth+1) {
			return false
		}
	}
	return true
}

// gobKeepsEntries checks a map's keys and values.
func gobKeepsEntries(v reflect.Value, depth int) bool {
	for key, value := range v.Seq2() {
		if !gobKeepsValue(key, depth+1) || !gobKeepsValue(value, depth+1) {
			return false
		}
	}
	return true
}

func isNegativeZero(x float64) bool { return x == 0 && math.Signbit(x) }
