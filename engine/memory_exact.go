package engine

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
)

// maxMemoryDepth stops at a slice or map that contains itself, well before the stack overflows.
const maxMemoryDepth = 100_000

// exactValue is memory in a form that gob does not change. It is part of the
// snapshot format, so its fields and the numbers of its kinds must stay.
type exactValue struct {
	Kind   exactKind
	Scalar any          // a bool, int64, uint64, float64, complex128 or string
	Bytes  []byte       // from the value's own MarshalBinary, or a gob of a packed list
	Keys   []exactValue // of a map
	Names  []string     // of a struct's fields
	Items  []exactValue // a list's items, a map's values, or a struct's fields
}

type exactKind uint8

const (
	exactNil exactKind = iota
	exactScalar
	exactMarshalled
	exactList
	exactMap
	exactStruct
	exactPacked
)

// exactValueOf takes a value whose type has passed checkPlain, or an embedded pointer to one.
func exactValueOf(v reflect.Value, depth int) (exactValue, error) {
	v = addressable(v)
	switch kind := v.Kind(); {
	case depth > maxMemoryDepth:
		return exactValue{}, errors.New("it contains itself, or is nested too deeply")
	case savesItself(v):
		data, err := v.Addr().Interface().(selfCoding).MarshalBinary()
		return exactValue{Kind: exactMarshalled, Bytes: bytes.Clone(data)}, err
	case isScalar(v.Type()):
		return exactValue{Kind: exactScalar, Scalar: widened(v)}, nil
	case kind == reflect.Struct:
		return exactStructOf(v, depth)
	case kind != reflect.Array && v.IsNil():
		return exactValue{Kind: exactNil}, nil
	case kind == reflect.Pointer:
		return exactValueOf(v.Elem(), depth+1)
	case kind == reflect.Map:
		return exactMapOf(v, depth)
	case canPack(v):
		data, err := gobAfter("", v.Interface())
		return exactValue{Kind: exactPacked, Bytes: data}, err
	default:
		return exactListOf(v, depth)
	}
}

// canPack reports whether gob keeps a list of scalars whole, which it does in far less room than item by item.
func canPack(list reflect.Value) bool {
	item := list.Type().Elem()
	hasMethods := reflect.PointerTo(list.Type()).NumMethod() > 0 || reflect.PointerTo(item).NumMethod() > 0
	return list.Len() > 0 && isScalar(item) && !hasMethods && gobKeepsItems(list, 0)
}

// addressable returns v, or a copy of it if v has no address.
func addressable(v reflect.Value) reflect.Value {
	if v.CanAddr() {
		return v
	}
	clone := reflect.New(v.Type()).Elem()
	clone.Set(v)
	return clone
}

// widened returns a scalar as the widest type of its kind.
func widened(v reflect.Value) any {
	switch {
	case v.CanInt():
		return v.Int()
	case v.CanUint():
		return v.Uint()
	case v.CanFloat():
		return v.Float()
	case v.CanComplex():
		return v.Complex()
	case v.Kind() == reflect.Bool:
		return v.Bool()
	default:
		return v.String()
	}
}

func exactListOf(v reflect.Value, depth int) (exactValue, error) {
	saved := exactValue{Kind: exactList, Items: make([]exactValue, v.Len())}
	for i := range v.Len() {
		item, err := exactValueOf(v.Index(i), depth+1)
		if err != nil {
			return saved, err
		}
		saved.Items[i] = item
	}
	return saved, nil
}

func exactMapOf(v reflect.Value, depth int) (exactValue, error) {
	saved := exactValue{Kind: exactMap}
	for key, value := range v.Seq2() {
		savedKey, err := exactValueOf(key, depth+1)
		if err != nil {
			return saved, err
		}
		savedValue, err := exactValueOf(value, depth+1)
		if err != nil {
			return saved, err
		}
		saved.Keys = append(saved.Keys, savedKey)
		saved.Items = append(saved.Items, savedValue)
	}
	return saved, nil
}

func exactStructOf(v reflect.Value, depth int) (exactValue, error) {
	saved := exactValue{Kind: exactStruct}
	for field, value := range v.Fields() {
		if err := checkBesideMarshaller(v.Type(), field); err != nil {
			if value.IsZero() {
				continue // nothing is lost
			}
			return saved, err
		}
		item, err := exactValueOf(fieldOf(v, field), depth+1)
		if err != nil {
			return saved, err
		}
		saved.Names = append(saved.Names, field.Name)
		saved.Items = append(saved.Items, item)
	}
	return saved, nil
}

// checkBesideMarshaller checks a field of a struct that checkPlain passed only for an embedded field's methods.
func checkBesideMarshaller(of reflect.Type, field reflect.StructField) error {
	fieldSavesItself := isEmbeddedMarshaller(field) && field.Type.Kind() != reflect.Interface
	if !implements[selfCoding](of) || fieldSavesItself {
		return nil
	}
	if err := checkPlainField(of, field, map[reflect.Type]bool{}); err != nil {
		return fmt.Errorf("the MarshalBinary of an embedded field cannot restore the field %s, and %w", field.Name, err)
	}
	return nil
}
