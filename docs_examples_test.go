package rehearse_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	"go.yaml.in/yaml/v3"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/harness"
)

// checkExample checks a tree or a scenario file of a page. shown is the output that the page has for it.
func checkExample(path, shown string) error {
	if strings.Contains(filepath.Base(path), ".scenario.") {
		return checkScenarioFile(path, shown)
	}
	return checkTree(path)
}

// checkTree checks that a tree builds, and that lint finds no error in it.
func checkTree(path string) error {
	if filepath.Ext(path) == ".json" {
		if err := json.Unmarshal([]byte(read(path)), new(engine.Spec)); err != nil {
			return fmt.Errorf("the engine cannot read the tree: %w", err)
		}
	}
	output, status := runShell(".", `rehearse lint "$TREE"`, "TREE="+path)
	if status != 0 {
		return fmt.Errorf("the tree is not sound:\n%s", output)
	}
	return nil
}

// checkScenarioFile runs a file's scenarios, and explores it if it has an "explore" key or no scenarios.
// Every failure, verdict and warning must be in shown.
func checkScenarioFile(path, shown string) error {
	text := read(path)
	hasScenarios := hasKey(text, "scenarios")

	var results exampleResults
	if hasScenarios {
		if err := results.run(path); err != nil {
			return err
		}
	}
	if hasKey(text, "explore") || !hasScenarios {
		if err := results.explore(path); err != nil {
			return err
		}
	}
	if results.checks == 0 && len(results.toShow) == 0 {
		return errors.New("the example runs no scenario, explores no invariant and gives no warning")
	}
	return requireShown(results.toShow, shown)
}

// hasKey reports whether a YAML or JSON text is a map with this key.
func hasKey(text, key string) bool {
	var top map[string]yaml.Node
	if err := yaml.Unmarshal([]byte(text), &top); err != nil {
		return false // Loading the file reports it.
	}
	_, ok := top[key]
	return ok
}

// exampleResults is what came of running and exploring a scenario file.
type exampleResults struct {
	checks int      // how many scenarios were run, and invariants explored
	toShow []string // the parts of the command's output that a reader must be shown
}

func (r *exampleResults) run(path string) error {
	report := harness.Run([]string{path}, harness.WithUpdate(false))
	if len(report.Errors) > 0 {
		return fmt.Errorf("the example does not load: %w", report.Errors)
	}
	r.checks += report.Count(harness.Passed) + report.Count(harness.Failed)
	for _, result := range report.Results {
		if result.Outcome == harness.Failed {
			r.toShow = append(r.toShow, "FAIL  "+result.Name)
			GinkgoWriter.Println(result.Failure.Text) // Ginkgo prints it only if the spec fails.
		}
	}
	r.addProblems(report.Warnings)
	return nil
}

// verdictHeadings has the word that "rehearse explore" prints for each verdict.
var verdictHeadings = map[harness.Verdict]string{
	harness.Proved:   "proved",
	harness.Unproven: "unproven",
	harness.Violated: "VIOLATED",
}

func (r *exampleResults) explore(path string) error {
	exploration, err := exploreWithoutClock(path)
	if err != nil {
		return fmt.Errorf("the example does not load: %w", err)
	}
	r.checks += len(exploration.Invariants)
	for _, finding := range exploration.Invariants {
		r.toShow = append(r.toShow, fmt.Sprintf("%s  %s (", verdictHeadings[finding.Verdict], finding.Name))
	}
	r.addProblems(exploration.Faults)
	r.addProblems(exploration.Warnings)
	return nil
}

func (r *exampleResults) addProblems(problems harness.Problems) {
	for _, problem := range problems {
		r.toShow = append(r.toShow, problem.Message)
	}
}

// exploreWithoutClock searches with Runs and no Budget, so that a slow machine reaches the same verdicts.
func exploreWithoutClock(path string) (*harness.Exploration, error) {
	return harness.Explore(context.Background(), path, harness.Search{Runs: 1})
}
