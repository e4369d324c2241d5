// Package cli is the rehearse command, with your Go code in it.
//
// The plain command can only script a tree's leaves. Build one of your own, and test, trace, explore, lint, graph,
// mutate and init all know your leaves, custom nodes and trees:
//
//	func main() { cli.Main(harness.Bind(binding)) }
//
// [Test] runs the same command lines from go test, for a report or a gate:
//
//	func TestGrades(t *testing.T) {
//		cli.Test(t, []string{"test", "--cover-min", "100", "--html", "report.html"}, bound)
//		cli.Test(t, []string{"mutate", "--min-score", "90"}, bound)
//		cli.Test(t, []string{"lint", "--strict"}, bound)
//	}
//
// The module's docs/commands.md has every command and flag.
package cli
