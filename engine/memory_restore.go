package engine

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"reflect"
	"slices"
)

// restore fills in a zero value, which must be addressable.
func (e exactValue) restore(into reflect.Value) error {
	if into.Kind() == reflect.Pointer && e.Kind != exactNil && implements[selfCoding](into.Type().Elem()) {
		into.Set(reflect.New(into.Type().Elem()))
		return e.restore(into.Elem())
	}
	if !e.fits(into) {
		return fmt.Errorf("what was saved does not fit %v", into.Type())
	}
	switch e.Kind {
	case exactMarshalled:
		return into.Addr().Interface().(selfCoding).UnmarshalBinary(e.Bytes)
	case exactScalar:
		return e.restoreScalar(into)
	case exactList:
		return e.restoreList(into)
	case exactPacked:
		return gob.NewDecoder(bytes.NewReader(e.Bytes)).DecodeValue(into)
	case exactMap:
		return e.restoreMap(into)
	case exactStruct:
		return e.restoreStruct(into)
	default: // exactNil, which a zero value is already
		return nil
	}
}

// fits reports whether what was saved is well formed, and of the right kind for a value.
func (e exactValue) fits(into reflect.Value) bool {
	kind := into.Kind()
	switch e.Kind {
	case exactNil:
		return kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map
	case exactMarshalled:
		return implements[selfCoding](into.Type())
	case exactScalar:
		return isScalar(into.Type()) && reflect.TypeOf(e.Scalar) == reflect.TypeOf(widened(into))
	case exactList:
		return kind == reflect.Slice || (kind == reflect.Array && into.Len() == len(e.Items))
	case exactPacked:
		return true // gob checks it
	case exactMap:
		return kind == reflect.Map && len(e.Keys) == len(e.Items)
	case exactStruct:
		return kind == reflect.Struct && len(e.Names) == len(e.Items)
	default:
		return false
	}
}

func (e exactValue) restoreScalar(into reflect.Value) error {
	into.Set(reflect.ValueOf(e.Scalar).Convert(into.Type()))
	isInteger := into.CanInt() || into.CanUint()
	if isInteger && widened(into) != e.Scalar {
		return fmt.Errorf("%v does not fit %v", e.Scalar, into.Type())
	}
	return nil
}

func (e exactValue) restoreList(into reflect.Value) error {
	if into.Kind() == reflect.Slice {
		into.Set(reflect.MakeSlice(into.Type(), len(e.Items), len(e.Items)))
	}
	for i, item := range e.Items {
		if err := item.restore(into.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

func (e exactValue) restoreMap(into reflect.Value) error {
	into.Set(reflect.MakeMap(into.Type()))
	for i := range e.Keys {
		key := reflect.New(into.Type().Key()).Elem()
		value := reflect.New(into.Type().Elem()).Elem()
		if err := errors.Join(e.Keys[i].restore(key), e.Items[i].restore(value)); err != nil {
			return err
		}
		into.SetMapIndex(key, value)
	}
	return nil
}

// restoreStruct matches fields by name, as gob does: a type may gain and lose
// fields, as long as one that was saved remains.
func (e exactValue) restoreStruct(into reflect.Value) error {
	matched := false
	for field := range into.Type().Fields() {
		i := slices.Index(e.Names, field.Name)
		restorable := field.IsExported() || field.Anonymous
		if i < 0 || !restorable {
			continue
		}
		matched = true
		if err := e.Items[i].restore(fieldOf(into, field)); err != nil {
			return err
		}
	}
	if !matched && len(e.Names) > 0 {
		return fmt.Errorf("%v has none of the fields that were saved", into.Type())
	}
	return nil
}
