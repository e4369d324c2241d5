package golden_test

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/rehearse/rehearse/golden"
)

// In a test, golden.Assert(t, path, got) does one or the other, as REHEARSE_UPDATE says.
func Example() {
	dir, err := os.MkdirTemp("", "goldens")
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	path := filepath.Join(dir, "guard.golden")

	fmt.Println(golden.Update(path, "walk running\n"))
	fmt.Println(golden.Compare(path, "walk running\n"))
	// Output:
	// true <nil>
	// <nil>
}

func ExampleDiff() {
	fmt.Println(golden.Diff("hurt failure\nwalk running\n", "hurt failure\nwalk success\n"))
	// Output:
	// --- want
	// +++ got
	// @@ -1,2 +1,2 @@
	//  hurt failure
	// -walk running
	// +walk success
}
