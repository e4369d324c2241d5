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
	switch kind := into.Kind(); {
	case e.Kind == exactNil && (kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map):
		return nil
	case kind == reflect.Pointer && implements[selfCoding](into.Type().Elem()):
		into.Set(reflect.New(into.Type().Elem()))
		return e.restore(into.Elem())
	case e.Kind == exactMarshalled && implements[selfCoding](into.Type()):
		return into.Addr().Interface().(selfCoding).UnmarshalBinary(e.Bytes)
	case e.Kind == exactScalar && isScalar(into.Type()) && reflect.TypeOf(e.Scalar) == reflect.TypeOf(widened(into)):
		return e.restoreScalar(into)
	case e.Kind == exactList && (kind == reflect.Slice || kind == reflect.Array && into.Len() == len(e.Items)):
		return e.restoreList(into)
	case e.Kind == exactPacked:
		return gob.NewDecoder(bytes.NewReader(e.Bytes)).DecodeValue(into)
	case e.Kind == exactMap && kind == reflect.Map && len(e.Keys) == len(e.Items):
		return e.restoreMap(into)
	case e.Kind == exactStruct && kind == reflect.Struct && len(e.Names) == len(e.Items):
		return e.restoreStruct(into)
	default:
		return fmt.Errorf("what was saved does not fit %v", into.Type())
	}
}

func (e exactValue) restoreScalar(into reflect.Value) error {
	into.Set(reflect.ValueOf(e.Scalar).Convert(into.Type()))
	if (into.CanInt() || into.CanUint()) && widened(into) != e.Scalar {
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
		if i < 0 || !field.IsExported() && !field.Anonymous {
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
