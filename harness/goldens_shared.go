package harness

import (
	"github.com/rehearse/rehearse/internal/links"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/source"
)

// refuseSharedGoldens gives an error to each file in which a scenario would overwrite another's golden.
func (c *config) refuseSharedGoldens(files []*File) {
	refuseSamePaths(files)
	if c.writesGoldens() {
		refuseConflictsThroughLinks(files)
	}
}

// refuseSamePaths catches files such as a.scenario.yaml and a.scenario.json, which share a folder of goldens.
func refuseSamePaths(files []*File) {
	owners := map[string]goldenUser{}
	for _, user := range goldenUsers(files...) {
		if other, taken := owners[user.Golden]; taken && other.file != user.file {
			user.refuse(scenario.SharedGolden(user.Scenario, other.Scenario))
		}
		owners[user.Golden] = user
	}
}

// refuseConflictsThroughLinks lets scenarios reach one golden by two paths only if they would write the same text.
func refuseConflictsThroughLinks(files []*File) {
	owners := map[string]goldenUser{}
	for _, user := range goldenUsers(files...) {
		target := links.Resolve(user.Golden)
		other, taken := owners[target]
		switch {
		case !taken:
			owners[target] = user
		case other.Golden != user.Golden && other.transcript() != user.transcript():
			other.refuse(linkedGoldenError(other, user))
			user.refuse(linkedGoldenError(user, other))
		}
	}
}

func linkedGoldenError(user, other goldenUser) error {
	return source.Errorf(user.Pos,
		"'%s' and '%s' (%v) would share the golden %s through a link, and their runs differ; rename one",
		source.Printable(user.Name), source.Printable(other.Name), other.Pos, user.Golden)
}
