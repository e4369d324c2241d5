package harness

import (
	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/transcript"
)

// goldenUser is a scenario that has a golden.
type goldenUser struct {
	*scenario.Scenario
	file *File
}

// refuse adds an error to the scenario's file, so that the file does not run.
func (u goldenUser) refuse(err error) {
	u.file.Errors = append(u.file.Errors, problemsOf(u.file.Path, err)...)
}

// transcript runs the scenario for the text of its golden. It returns "" if there can be no such text.
func (u goldenUser) transcript() string {
	if u.File.NeedsGo {
		return ""
	}
	recorded := transcript.Transcript{Brief: u.Brief}
	run.Scenario(u.Scenario, run.Options{Watchers: []func(*sim.World){recorded.Watch}})
	text, _ := recorded.Text() // the scenario's own run reports the error
	return text
}

func goldenUsers(files ...*File) (users []goldenUser) {
	for _, f := range files {
		for _, s := range f.Scenarios {
			if s.model.Golden != "" {
				users = append(users, goldenUser{s.model, f})
			}
		}
	}
	return users
}

// distinctPath is where the golden goes if another scenario's name has the same slug.
func (u goldenUser) distinctPath() string {
	return scenario.DistinctGoldenPath(u.File.Disk, u.File.Path, u.Name)
}
