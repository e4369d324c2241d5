package dungeon_test

import (
	"path/filepath"
	"testing"

	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/harness/cli"
	"github.com/rehearse/rehearse/scenarios/dungeon/binding"
)

func TestScenarios(t *testing.T) { harness.Test(t, ".", binding.Grunts) }

func TestGrades(t *testing.T) {
	const file = "code.scenario.yaml"
	page := filepath.Join(t.ArtifactDir(), "report.html")
	cli.Test(t, []string{"test", file, "--cover-min", "85", "--html", page}, binding.Grunts)
	cli.Test(t, []string{"mutate", file, "--min-score", "90"}, binding.Grunts)
	cli.Test(t, []string{"lint", file, "--strict"}, binding.Grunts)
}
