// Package recording reads runs that were recorded from other behaviour-tree libraries. Tests replay them and compare.
package recording

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"os"
)

// Read decodes a gzipped file of one JSON value a line.
func Read[Run any](path string) ([]Run, error) {
	packed, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	var runs []Run
	decoder := json.NewDecoder(text)
	for decoder.More() {
		var run Run
		if err := decoder.Decode(&run); err != nil {
			return nil, err
		}
		runs = append(runs, run)
	}
	return runs, nil
}
