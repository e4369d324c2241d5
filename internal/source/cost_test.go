package source

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// countingFS counts how often a folder is listed.
type countingFS struct {
	fstest.MapFS
	listed int
}

func (c *countingFS) ReadDir(name string) ([]fs.DirEntry, error) {
	c.listed++
	return c.MapFS.ReadDir(name)
}

var _ = Describe("A file that is missing from a large folder", func() {
	var (
		folder *countingFS
		disk   Disk
	)
	BeforeEach(func() {
		folder = &countingFS{MapFS: fstest.MapFS{"guard.json": {}}}
		for i := range 1000 {
			folder.MapFS[fmt.Sprintf("%c%d.json", 'a'+i%26, i)] = &fstest.MapFile{}
		}
		disk = Disk{FS: folder, Listings: new(Listings)}
	})

	It("gets its suggestion wherever the slip is, from one listing", func() {
		for _, name := range []string{"xuard.json", "gaurd.json", "guard.jsno", "Guard.JSON"} {
			Expect(disk.Read(name)).Error().To(MatchError(HaveSuffix("did you mean 'guard.json'?")))
		}
		Expect(folder.listed).To(Equal(1))
	})

	It("is compared with a fixed number of names", func() {
		Expect(len(disk.neighbours(".", "missing.json"))).To(BeNumerically("<=", 80))
	})
})

var _ = Describe("A column", func() {
	It("splits its line where counting from the line's start would", func() {
		file := NewFile("f", "\n"+strings.Repeat("aé守", 70)+"\nb\n\n"+strings.Repeat("🏃", 2*stride-24))
		for line := range 7 {
			for column := range 220 {
				before, after := Pos{file, line, column}.splitLine()
				wantBefore, wantAfter := SplitAt(file.Line(line), column-1)
				Expect([]string{before, after}).To(Equal([]string{wantBefore, wantAfter}))
			}
		}
	})

	It("is shown without reading the distant parts of its line", func() {
		file := NewFile("f", strings.Repeat("é", 10_000))
		pos := Pos{file, 1, 5000}
		want := pos.Excerpt("")
		// Whatever scanned this text would find other line ends, and count other characters.
		garbage := strings.Repeat("\n", 9000)
		file.Text = garbage + file.Text[9000:11_000] + garbage
		Expect(pos.Excerpt("")).To(Equal(want))
	})
})

func BenchmarkExcerptOfOneLongLine(b *testing.B) {
	for _, length := range []int{1000, 1_000_000} {
		b.Run(fmt.Sprint(length), func(b *testing.B) {
			pos := Pos{NewFile("f", strings.Repeat("é", length)), 1, length / 2}
			for b.Loop() {
				pos.Excerpt("")
			}
		})
	}
}
