// Package golden compares text with a file that holds what it should be.
//
//	golden.Assert(t, "testdata/patrol.trace", rig.Transcript())
//
// [Assert] fails a test, and [Check] returns the same failure as an error. Run the tests with REHEARSE_UPDATE=1 to
// have both write the files instead. The package registers no flag.
//
// [Compare] only compares and [Update] only writes, whatever the environment says. [Diff] shows how two texts differ.
package golden

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"

	"github.com/rehearse/rehearse/internal/source"
)

// Updating reports whether REHEARSE_UPDATE asks for goldens to be written.
func Updating() bool {
	on, _ := strconv.ParseBool(os.Getenv("REHEARSE_UPDATE"))
	return on
}

// MismatchError says that text differs from its golden.
type MismatchError struct {
	Path string
	Diff string // see [Diff]
}

func (e *MismatchError) Error() string {
	const text = "%s differs; if the change is right, run again with REHEARSE_UPDATE=1\n%s"
	return fmt.Sprintf(text, source.Safe(e.Path), e.Diff)
}

// Compare returns nil if the file holds got. Otherwise it returns a
// [MismatchError] or, for a missing file, an error that is [fs.ErrNotExist].
func Compare(path, got string) error {
	want, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("no golden yet; run again with REHEARSE_UPDATE=1 to write it: %w", err)
	}
	if err != nil {
		return err
	}
	if diff := Diff(string(want), got); diff != "" {
		return &MismatchError{Path: path, Diff: diff}
	}
	return nil
}

// Check is [Update] if [Updating], and [Compare] otherwise.
func Check(path, got string) error {
	if Updating() {
		_, err := Update(path, got)
		return err
	}
	return Compare(path, got)
}

// T is the part of *testing.T that [Assert] needs. Ginkgo's GinkgoT() has it too.
type T interface {
	Helper()
	Errorf(format string, args ...any)
}

// Assert fails the test if [Check] returns an error.
func Assert(t T, path, got string) {
	t.Helper()
	if err := Check(path, got); err != nil {
		t.Errorf("%v", err)
	}
}
