// Package scenariotext writes scenario files: counterexamples, failed properties and first files for a tree.
//
// A [File] is some [Key] values and then one scenario, which is a list of [Step] values.
// [File.Compact] and [File.Annotated] lay it out.
package scenariotext

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/prose"
)

// File is a scenario file with one scenario.
type File struct {
	Header string // a comment for the first line
	Keys   []Key
	Name   string
	Steps  []Step
	// Own is the scenario's keys beside its name and steps. Only [File.Annotated] writes them.
	Own []Key
	// Footer is a comment after the steps. Only [File.Annotated] writes it.
	Footer string
}

// Key is an entry at the top of a file.
type Key struct {
	Name  string
	Value *doc.Value // nil to write only the comment
	// Comment goes above it. Only [File.Annotated] writes it.
	Comment string
}

// Add appends a key with no comment.
func (f *File) Add(name string, value *doc.Value) {
	f.Keys = append(f.Keys, Key{Name: name, Value: value})
}

// Compact writes on one line whatever fits on one.
func (f *File) Compact() string {
	top := doc.NewMap()
	for _, key := range f.Keys {
		top.Put(key.Name, key.Value)
	}
	steps := listOf(f.Steps, Step.value)
	scenario := doc.NewMap().Put("name", doc.String(f.Name)).Put("steps", steps)
	top.Put("scenarios", doc.NewList(scenario))
	return comment(f.Header, "") + top.YAML()
}

// Annotated writes a file for a person to go on with: each entry of a key, and each step, has a line of its own.
func (f *File) Annotated() string {
	const stepMargin = "      "
	var out strings.Builder
	out.WriteString(comment(f.Header, ""))
	for _, key := range f.Keys {
		key.writeAnnotated(&out)
	}
	fmt.Fprintf(&out, "\nscenarios:\n  - name: %s\n", doc.String(f.Name).Flow())
	for _, key := range f.Own {
		var text strings.Builder
		key.writeAnnotated(&text)
		out.WriteString(prose.Indent(strings.TrimSpace(text.String()), "    ") + "\n")
	}
	out.WriteString("    steps:\n")
	for _, step := range f.Steps {
		out.WriteString(comment(step.Comment, stepMargin))
		fmt.Fprintf(&out, "%s- %s\n", stepMargin, step.line())
	}
	out.WriteString(comment(f.Footer, stepMargin))
	return out.String()
}

func (k Key) writeAnnotated(out *strings.Builder) {
	if k.Comment != "" {
		out.WriteString("\n" + comment(k.Comment, ""))
	}
	if k.Value == nil {
		return
	}
	if k.Value.Kind != doc.Map || len(k.Value.Fields) == 0 {
		fmt.Fprintf(out, "%s: %s\n", k.Name, k.Value.Flow())
		return
	}
	fmt.Fprintf(out, "%s:\n", k.Name)
	writeFields(out, k.Value, "  ")
}

// writeFields writes an entry a line. One that is too long for that gets a line for each of its own entries.
func writeFields(out *strings.Builder, entries *doc.Value, margin string) {
	const widest = 110
	for _, field := range entries.Fields {
		key := margin + field.Key.Flow() + ":"
		if value := field.Value.Flow(); len(key)+len(value) < widest || field.Value.Kind == doc.Scalar {
			fmt.Fprintf(out, "%s %s\n", key, value)
			continue
		}
		if words := wordsOf(field.Value); words != nil {
			writeWrapped(out, key, words, margin+"  ")
			continue
		}
		out.WriteString(key + "\n")
		writeFields(out, field.Value, margin+"  ")
		for _, item := range field.Value.Items {
			fmt.Fprintf(out, "%s  - %s\n", margin, item.Flow())
		}
	}
}

// wordsOf returns the items of a list of single words, or nil for any other value.
func wordsOf(list *doc.Value) (words []string) {
	for _, item := range list.Items {
		word := item.Flow()
		if item.Kind != doc.Scalar || strings.Contains(word, " ") {
			return nil
		}
		words = append(words, word)
	}
	return words
}

func writeWrapped(out *strings.Builder, key string, words []string, margin string) {
	const perLine = 10
	var lines []string
	for line := range slices.Chunk(words, perLine) {
		lines = append(lines, margin+strings.Join(line, ", "))
	}
	fmt.Fprintf(out, "%s\n%s[%s]\n", key, margin, strings.TrimLeft(strings.Join(lines, ",\n "), " "))
}

// comment puts a margin and "# " before each line of some text.
func comment(text, margin string) string {
	if text == "" {
		return ""
	}
	return prose.Indent(text, margin+"# ") + "\n"
}
