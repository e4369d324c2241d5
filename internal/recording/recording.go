// Package recording reads the runs, recorded from other libraries, that tests replay.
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
	for in := json.NewDecoder(text); in.More(); {
		var run Run
		if err := in.Decode(&run); err != nil {
			return nil, err
		}
		runs = append(runs, run)
	}
	return runs, nil
}
