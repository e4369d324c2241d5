package report

import (
	"fmt"
	"io"
	"time"

	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/prose"
	"github.com/rehearse/rehearse/internal/shell"
)

// Replayed is what was made of a log.
type Replayed struct {
	Log      string   `json:"log"`
	Verdict  string   `json:"verdict"` // "reproduced" or "parted"
	Ticks    int64    `json:"ticks"`
	Steps    int      `json:"steps"`
	From     float64  `json:"from_ms"`
	To       float64  `json:"to_ms"`
	Notes    []string `json:"notes"`
	Parting  *Parting `json:"parting,omitempty"`
	Files    []string `json:"files"`
	Scenario string   `json:"scenario,omitempty"` // the one of the Files
}

// Parting is where a log and its tree's rules first part.
type Parting struct {
	Position harness.Position `json:"position"`
	At       float64          `json:"at_ms"`
	Message  string           `json:"message"`
	Text     string           `json:"text"`
}

func durationOf(milliseconds float64) time.Duration {
	return time.Duration(milliseconds * float64(time.Millisecond)).Round(time.Microsecond)
}

// Replayed prints the verdict, what was inferred, and the files.
func (p Printer) Replayed(r *Replayed) {
	extent := fmt.Sprintf("%s from %v to %v", prose.Count(r.Ticks, "tick"), durationOf(r.From), durationOf(r.To))
	switch {
	case r.Parting == nil:
		p.heading(green, "reproduced", extent+", in "+prose.Count(r.Steps, "step"))
	case r.Ticks == 0:
		p.heading(red, "PARTED", fmt.Sprintf("at %v", durationOf(r.Parting.At)))
	default:
		p.heading(red, "PARTED", fmt.Sprintf("at %v, after %s", durationOf(r.Parting.At), extent))
	}
	if r.Parting != nil {
		p.block(r.Parting.Text)
	}
	for _, note := range r.Notes {
		p.printf("  %s\n", note)
	}
	for _, path := range r.Files {
		p.printf("wrote %s\n", path)
	}
	if r.Scenario != "" {
		p.printf("next: rehearse trace %s\n", shell.Path(r.Scenario))
	}
}

type replayedJSON struct {
	Version int `json:"version"`
	*Replayed
}

// ReplayedJSON writes what was made of a log as one object.
func ReplayedJSON(out io.Writer, r *Replayed) error {
	return writeJSON(out, replayedJSON{Version: jsonVersion, Replayed: r})
}
