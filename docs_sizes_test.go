package rehearse_test

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rehearse/rehearse/harness"
)

// sizeRow matches a row of the table of sizes. Its groups are the file, the verdicts and the states.
var sizeRow = regexp.MustCompile("^\\|[^|]+\\| `rehearse explore (\\S+)` \\| ([^|]+) \\| ([^|]+) \\|$")

// checkSizes explores the file in each row of a table of sizes, and compares the verdicts and the state counts.
func checkSizes(section string) error {
	_, body, _ := strings.Cut(section, "---|\n")
	body, _, _ = strings.Cut(body, "\n\n")
	if body == "" {
		return errors.New("there is no table of sizes")
	}
	var errs []error
	for row := range strings.Lines(body) {
		errs = append(errs, checkSizeRow(strings.TrimSpace(row)))
	}
	return errors.Join(errs...)
}

func checkSizeRow(row string) error {
	cells := sizeRow.FindStringSubmatch(row)
	if cells == nil {
		return fmt.Errorf("this is not a world, a command, verdicts and states: %s", row)
	}
	path := cells[1]
	exploration, err := exploreWithoutClock(path)
	if err != nil {
		return err
	}
	if verdicts := verdictsCell(exploration.Invariants); verdicts != cells[2] {
		return fmt.Errorf("the verdicts of %s are %q, not %q", path, verdicts, cells[2])
	}
	if states := statesCell(exploration.Invariants); states != cells[3] {
		return fmt.Errorf("the states of %s are %q, not %q", path, states, cells[3])
	}
	return nil
}

// verdictsCell counts like verdicts in the order of their first invariants, as in "2 violated in 2 ticks, 1 proved".
func verdictsCell(findings []*harness.Finding) string {
	var verdicts []string
	counts := map[string]int{}
	for _, finding := range findings {
		verdict := string(finding.Verdict)
		if finding.Verdict == harness.Violated {
			verdict += fmt.Sprintf(" in %d ticks", finding.Ticks)
		}
		if counts[verdict] == 0 {
			verdicts = append(verdicts, verdict)
		}
		counts[verdict]++
	}
	for i, verdict := range verdicts {
		verdicts[i] = fmt.Sprint(counts[verdict], " ", verdict)
	}
	return strings.Join(verdicts, ", ")
}

// statesCell lists the different state counts of the proofs.
func statesCell(findings []*harness.Finding) string {
	var counts []string
	for _, finding := range findings {
		count := strconv.FormatInt(finding.States, 10)
		if finding.Verdict == harness.Proved && !slices.Contains(counts, count) {
			counts = append(counts, count)
		}
	}
	return strings.Join(counts, ", ")
}
