package scenario

import (
	"github.com/rehearse/rehearse/internal/btcpp"
	"github.com/rehearse/rehearse/internal/format"
	"github.com/rehearse/rehearse/internal/native"
	"github.com/rehearse/rehearse/internal/source"
)

// formats lists the ways to write a tree. The first is for inline trees, and for unknown extensions.
func formats(code native.Builder) []*format.Format {
	return []*format.Format{native.Format(code), btcpp.Format()}
}

// Formats lists the ways to write a tree, with no Go code bound.
func Formats() []*format.Format { return formats(native.NoCode()) }

// TreeExtensions lists the extensions of all formats.
func TreeExtensions() (extensions []string) {
	for _, f := range Formats() {
		extensions = append(extensions, f.Extensions...)
	}
	return extensions
}

// optionsKeys lists the keys under which a scenario file gives each format's options.
func optionsKeys() (keys []string) {
	for _, f := range Formats() {
		keys = append(keys, f.OptionsKey)
	}
	return keys
}

// formatOf goes by the extension.
func (ld Loader) formatOf(path string) *format.Format {
	all := formats(ld.code())
	for _, f := range all {
		if source.HasExtension(path, f.Extensions...) {
			return f
		}
	}
	return all[0]
}
