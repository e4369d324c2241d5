package atomicfile_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/internal/atomicfile"
)

func TestAtomicFile(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "atomicfile")
}

var _ = Describe("replacing a file", func() {
	var dir, path string

	BeforeEach(func() {
		if runtime.GOOS == "windows" {
			Skip("Windows has other modes and links")
		}
		dir = GinkgoT().TempDir()
		path = filepath.Join(dir, "file")
	})

	It("keeps its mode", func() {
		Expect(os.WriteFile(path, []byte("old"), 0o700)).To(Succeed())
		Expect(atomicfile.Replace(path, []byte("new"))).To(Succeed())
		Expect(os.Stat(path)).To(HaveField("Mode()", os.FileMode(0o700)))
	})

	It("refuses one that is read-only", func() {
		Expect(os.WriteFile(path, []byte("old"), 0o444)).To(Succeed())
		Expect(atomicfile.Replace(path, []byte("new"))).To(MatchError(atomicfile.ErrReadOnly))
		Expect(os.ReadFile(path)).To(BeEquivalentTo("old"))
	})

	It("refuses a folder", func() {
		Expect(atomicfile.Replace(dir, nil)).To(MatchError(atomicfile.ErrNotOrdinary))
	})

	It("makes the target of a dangling link, reading .. as the system does", func() {
		Expect(os.MkdirAll(filepath.Join(dir, "a", "b"), 0o755)).To(Succeed())
		Expect(os.Symlink("a/b", filepath.Join(dir, "short"))).To(Succeed())
		Expect(os.Symlink("short/../target", path)).To(Succeed())
		Expect(atomicfile.Replace(path, []byte("new"))).To(Succeed())
		Expect(os.ReadFile(filepath.Join(dir, "a", "target"))).To(BeEquivalentTo("new"))
		Expect(os.Readlink(path)).To(Equal("short/../target"))
	})

	It("refuses a loop of links", func() {
		Expect(os.Symlink("file", path)).To(Succeed())
		Expect(atomicfile.Replace(path, nil)).To(MatchError(ContainSubstring("too many levels")))
	})

	It("succeeds while other runs remove leftovers and empty folders", func() {
		folder := filepath.Join(dir, "golden")
		for i := range 50 {
			path := filepath.Join(folder, strconv.Itoa(i))
			done := make(chan error, 1)
			go func() { done <- atomicfile.Replace(path, []byte("new")) }()
			for removals := 0; removals < 3 && len(done) == 0; {
				if atomicfile.RemoveLeftovers(folder) {
					_ = os.Remove(folder) // it may hold the file by now
					removals++
				}
			}
			Expect(<-done).To(Succeed())
			Expect(os.ReadFile(path)).To(BeEquivalentTo("new"))
			Expect(os.RemoveAll(folder)).To(Succeed())
		}
	})
})
