package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/harness"
)

func Example() {
	main()
	// Output:
	// reactive-selector running
	//   reactive-sequence running
	//     hurt success
	//     flee running
	//   patrol ·
}

// With a plain sequence the scenario still passes, and the search finds the bug.
func Example_plainSequence() {
	staleEscape := engine.Sequence(engine.Condition("hurt", hurt), flee)
	broken := binding
	broken.Tree = engine.Must(engine.New(engine.HaltFirst(engine.ReactiveSelector(staleEscape, patrol))))
	const file = "sentry.scenario.yaml"

	report := harness.Run([]string{file}, harness.Bind(broken))
	fmt.Println(report.Results[0].Outcome)

	found, err := harness.Explore(context.Background(), file, harness.Search{Runs: 1}, harness.Bind(broken))
	if err != nil {
		panic(err)
	}
	story, _, _ := strings.Cut(found.Invariants[0].Text, "\n\n")
	fmt.Println(story)
	// Output:
	// passed
	// tick 1 at 0s: hp = 0 → flee starts, moving = true
	// tick 2 at 100ms: hp = 3
}
