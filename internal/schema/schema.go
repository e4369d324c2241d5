// Package schema describes trees and scenario files to editors, as JSON Schema.
package schema

import (
	"encoding/json"
	"strings"
	"unicode"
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
	Minimum     *int     `json:"minimum,omitempty"`
	Maximum     *int     `json:"maximum,omitempty"`

	Items        *schema             `json:"items,omitempty"`
	MinItems     int                 `json:"minItems,omitempty"`
	Properties   properties          `json:"properties,omitempty"`
	Required     []string            `json:"required,omitempty"`
	Dependencies map[string][]string `json:"dependencies,omitempty"`
	Others       json.Marshaler      `json:"additionalProperties,omitempty"`

	AnyOf       []*schema  `json:"anyOf,omitempty"`
	AllOf       []*schema  `json:"allOf,omitempty"`
	If          *schema    `json:"if,omitempty"`
	Then        *schema    `json:"then,omitempty"`
	Else        *schema    `json:"else,omitempty"`
	Definitions properties `json:"definitions,omitempty"`
}

type properties map[string]*schema

func encode(title string, root *schema, definitions properties) []byte {
	root.Schema, root.Title, root.Definitions = "http://json-schema.org/draft-07/schema#", title, definitions
	text, _ := json.MarshalIndent(root, "", "  ") // plain data cannot fail
	return append(text, '\n')
}

func typed(types ...string) *schema { return &schema{Type: types} }

// ref wraps its reference, as draft 7 ignores a description beside one.
func ref(name string) *schema { return &schema{AllOf: []*schema{{Ref: "#/definitions/" + name}}} }

func anyOf(choices ...*schema) *schema { return &schema{AnyOf: choices} }

func (s *schema) about(description string) *schema {
	s.Description = description
	return s
}

// object has no keys but those given.
func object(keys properties, required ...string) *schema {
	return &schema{Type: []string{"object"}, Properties: keys, Required: required, Others: json.RawMessage("false")}
}

// table has the user's own names as keys.
func table(values *schema) *schema {
	text, _ := json.Marshal(values)
	return &schema{Type: []string{"object", "null"}, Others: json.RawMessage(text)}
}

// list lets one item stand in place of a list.
func list(item *schema) *schema { return anyOf(&schema{Type: []string{"array"}, Items: item}, item) }

// words offers the proper spellings, and accepts any letter case, with or without "-" and "_".
func words(all ...string) *schema {
	patterns := make([]string, len(all))
	for i, word := range all {
		for _, r := range strings.ReplaceAll(word, "_", "") {
			patterns[i] += "[" + string(unicode.ToLower(r)) + string(unicode.ToUpper(r)) + "][-_]?"
		}
	}
	return anyOf(&schema{Enum: all}, &schema{Type: []string{"string"}, Pattern: "^(" + strings.Join(patterns, "|") + ")$"})
}

func name() *schema { return typed("string", "number", "boolean") }

func flag() *schema { return anyOf(typed("boolean"), words("true", "false", "yes", "no", "on", "off")) }

func whole(least int) *schema {
	return &schema{Type: []string{"integer", "string"}, Minimum: &least, Pattern: `^\s*\d+\s*$`}
}

func duration() *schema {
	return &schema{Type: []string{"number", "string"}, Minimum: new(0), Pattern: `^\s*([\d.eE+]+|([\d.]+\s*([nNuUµmM]?[sS]|[mMhH])\s*)+)\s*$`}
}
