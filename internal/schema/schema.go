// Package schema describes trees and scenario files to editors, as JSON Schema.
//
// [Tree] and [Scenario] return the two schemas. They are put together from values of the type schema:
// schema.go has the general constructors, and scalar.go has those for numbers, durations and words.
// The loaders do not use them, so tests check that both accept the same files.
package schema

import (
	"encoding/json"
)

// schema is the part of JSON Schema, draft 7, that is used here.
type schema struct {
	Schema      string   `json:"$schema,omitempty"`
	Title       string   `json:"title,omitempty"`
	Description string   `json:"description,omitempty"`
	Ref         string   `json:"$ref,omitempty"`
	Type        []string `json:"type,omitempty"`
	Enum        []string `json:"enum,omitempty"`
	Const       *bool    `json:"const,omitempty"`
	Pattern     string   `json:"pattern,omitempty"`
	MinLength   int      `json:"minLength,omitempty"`
	Minimum     *float64 `json:"minimum,omitempty"`
	Maximum     *float64 `json:"maximum,omitempty"`

	Items        *schema             `json:"items,omitempty"`
	MinItems     int                 `json:"minItems,omitempty"`
	Properties   properties          `json:"properties,omitempty"`
	Required     []string            `json:"required,omitempty"`
	Dependencies map[string][]string `json:"dependencies,omitempty"`
	Others       json.Marshaler      `json:"additionalProperties,omitempty"`

	AnyOf       []*schema  `json:"anyOf,omitempty"`
	AllOf       []*schema  `json:"allOf,omitempty"`
	OneOf       []*schema  `json:"oneOf,omitempty"`
	Not         *schema    `json:"not,omitempty"`
	If          *schema    `json:"if,omitempty"`
	Then        *schema    `json:"then,omitempty"`
	Else        *schema    `json:"else,omitempty"`
	Definitions properties `json:"definitions,omitempty"`
}

type properties map[string]*schema

// encode makes a schema the root of a document, and writes it.
func encode(title string, root *schema, definitions properties) []byte {
	root.Schema = "http://json-schema.org/draft-07/schema#"
	root.Title = title
	root.Definitions = definitions
	text, _ := json.MarshalIndent(root, "", "  ") // plain data cannot fail
	return append(text, '\n')
}

func typed(types ...string) *schema { return &schema{Type: types} }

// ref refers to a definition. The reference is wrapped, as draft 7 ignores a description beside one.
func ref(name string) *schema { return &schema{AllOf: []*schema{{Ref: "#/definitions/" + name}}} }

func anyOf(choices ...*schema) *schema { return &schema{AnyOf: choices} }

// about sets the description that editors show.
func (s *schema) about(description string) *schema {
	s.Description = description
	return s
}

// object has no keys but those given.
func object(keys properties, required ...string) *schema {
	return &schema{
		Type:       []string{"object"},
		Properties: keys,
		Required:   required,
		Others:     json.RawMessage("false"),
	}
}

// table has the user's own names as keys.
func table(values *schema) *schema {
	text, _ := json.Marshal(values) // plain data cannot fail
	return &schema{Type: []string{"object", "null"}, Others: json.RawMessage(text)}
}

// list lets one item stand in place of a list.
func list(item *schema) *schema { return anyOf(&schema{Type: []string{"array"}, Items: item}, item) }

// someOf is list with at least one item.
func someOf(item *schema) *schema {
	return anyOf(&schema{Type: []string{"array"}, Items: item, MinItems: 1}, item)
}

func orNothing(s *schema) *schema { return anyOf(s, typed("null")) }

// having is a map that has these keys, and perhaps others.
func having(keys ...string) *schema { return &schema{Type: []string{"object"}, Required: keys} }

func not(s *schema) *schema { return &schema{Not: s} }

// atMostOne refuses a map that matches two of the choices.
func atMostOne(choices ...*schema) *schema {
	return anyOf(not(anyOf(choices...)), &schema{OneOf: choices})
}
