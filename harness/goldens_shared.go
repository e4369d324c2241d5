package harness

import (
	"github.com/rehearse/rehearse/internal/links"
	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/source"
	"github.com/rehearse/rehearse/internal/transcript"
)

// refuseSharedGoldens settles where each scenario's golden is, and gives an error to each file in which
// a scenario would overwrite another's.
func (c *config) refuseSharedGoldens(files []*File) {
	for _, f := range files {
		c.separateSlugs(f)
	}
	refuseSamePaths(files)
	if c.update && c.Disk.FS == nil {
		refuseConflictsThroughLinks(files)
	}
	for _, f := range files {
		if f.Errors != nil {
			f.Scenarios = nil
			f.Invariants = nil
		}
	}
}

// goldenUser is a scenario that has a golden.
type goldenUser struct {
	*scenario.Scenario
	file *File
}

func (u goldenUser) refuse(err error) {
	u.file.Errors = append(u.file.Errors, problemsOf(u.file.Path, err)...)
}

// transcript runs the scenario for the text of its golden. That is "" if it cannot be had.
func (u goldenUser) transcript() string {
	if u.File.NeedsGo {
		return ""
	}
	var recorded transcript.Transcript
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

// refuseSamePaths catches files such as a.scenario.yaml and a.scenario.json, which share a folder of goldens.
func refuseSamePaths(files []*File) {
	owners := map[string]goldenUser{}
	for _, user := range goldenUsers(files...) {
		if twin, taken := owners[user.Golden]; taken && twin.file != user.file {
			user.refuse(scenario.SharedGolden(user.Scenario, twin.Scenario))
		}
		owners[user.Golden] = user
	}
}

// refuseConflictsThroughLinks lets scenarios reach one golden by two paths only if they would write the same text.
func refuseConflictsThroughLinks(files []*File) {
	owners := map[string]goldenUser{}
	for _, user := range goldenUsers(files...) {
		target := links.Resolve(user.Golden)
		twin, taken := owners[target]
		switch {
		case !taken:
			owners[target] = user
		case twin.Golden != user.Golden && twin.transcript() != user.transcript():
			twin.refuse(linkedGoldenError(twin, user))
			user.refuse(linkedGoldenError(user, twin))
		}
	}
}

func linkedGoldenError(user, twin goldenUser) error {
	return source.Errorf(user.Pos,
		"'%s' and '%s' (%v) would share the golden %s through a link, and their runs differ; rename one",
		source.Printable(user.Name), source.Printable(twin.Name), twin.Pos, user.Golden)
}
