package engine

import (
	"bytes"
	"encoding"
	"errors"
	"reflect"
	"slices"
)

type selfCoding interface {
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}

// implements reports whether a pointer to t has the methods of I.
func implements[I any](t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[I]())
}

// savesItself reports whether v's MarshalBinary is meant for the whole of v,
// which must be addressable.
//
// Go gives a struct the methods of its embedded fields, and reflection cannot
// tell them from its own. So they are tried: an embedded field's methods write
// what that field can read, and restore no other field.
func savesItself(v reflect.Value) bool {
	if !implements[selfCoding](v.Type()) {
		return false
	}
	embedded := embeddedMarshallers(v.Type())
	if len(embedded) == 0 {
		return true
	}
	data, err := tryMarshal(v)
	if err != nil {
		return !errors.Is(err, errPanicked) // saving reports any other error
	}
	restored, unmarshalled := tryUnmarshal(v.Type(), data)
	if !unmarshalled {
		return false
	}
	for _, field := range embedded {
		_, readsData := tryUnmarshal(field.Type, data)
		if readsData && setsOnly(restored, field) {
			return v.NumField() == 1 && savesItself(fieldOf(v, field))
		}
	}
	return true
}

func embeddedFields(t reflect.Type) (embedded []reflect.StructField) {
	if t.Kind() != reflect.Struct {
		return nil
	}
	for field := range t.Fields() {
		if field.Anonymous {
			embedded = append(embedded, field)
		}
	}
	return embedded
}

func embeddedMarshallers(t reflect.Type) []reflect.StructField {
	return slices.DeleteFunc(embeddedFields(t), func(field reflect.StructField) bool {
		return !isEmbeddedMarshaller(field)
	})
}

func isEmbeddedMarshaller(field reflect.StructField) bool {
	byPointer := field.Type.Implements(reflect.TypeFor[selfCoding]())
	return field.Anonymous && (byPointer || implements[selfCoding](field.Type))
}

var errPanicked = errors.New("the marshaller panicked")

// tryMarshal survives a panic, as the method of a nil embedded pointer panics.
func tryMarshal(v reflect.Value) (data []byte, err error) {
	err = errPanicked
	ignorePanic(func() { data, err = v.Addr().Interface().(selfCoding).MarshalBinary() })
	return data, err
}

func tryUnmarshal(t reflect.Type, data []byte) (restored reflect.Value, ok bool) {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	target := reflect.New(t)
	if own, can := target.Interface().(selfCoding); can {
		ignorePanic(func() { ok = own.UnmarshalBinary(bytes.Clone(data)) == nil })
	}
	return target.Elem(), ok
}

// allocateEmbedded gives an embedded pointer's UnmarshalBinary somewhere to write, if data cannot be read without.
func allocateEmbedded(v reflect.Value, data []byte) {
	for _, field := range embeddedMarshallers(v.Type()) {
		if field.Type.Kind() != reflect.Pointer {
			continue
		}
		if _, readable := tryUnmarshal(v.Type(), data); !readable {
			fieldOf(v, field).Set(reflect.New(field.Type.Elem()))
		}
	}
}

// setsOnly reports whether all other fields of a struct are zero.
func setsOnly(v reflect.Value, only reflect.StructField) bool {
	for field, value := range v.Fields() {
		if field.Name != only.Name && !value.IsZero() {
			return false
		}
	}
	return true
}

// fieldOf returns a field of an addressable struct for reading and writing, even an embedded unexported type.
func fieldOf(v reflect.Value, field reflect.StructField) reflect.Value {
	return reflect.NewAt(field.Type, v.FieldByIndex(field.Index).Addr().UnsafePointer()).Elem()
}
