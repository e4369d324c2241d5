package watch

import (
	"path/filepath"

	"github.com/fsnotify/fsnotify"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/internal/links"
)

var _ = DescribeTable("A write in a searched folder delays a rerun", func(name string, delays bool) {
	folder := links.Resolve(GinkgoT().TempDir())
	p := newPlaces()
	p.addSearched(folder)
	p.addTrail(filepath.Join(folder, "tree.json"))
	Expect(p.concern(fsnotify.Event{Name: filepath.Join(folder, name), Op: fsnotify.Write})).To(Equal(delays))
},
	Entry("if it is to a tree that is read", "tree.json", true),
	Entry("if it is to a scenario file", "new.scenario.yaml", true),
	Entry("not if it is to a log", "game.log", false),
	Entry("not if it is to a report", "report.html", false),
)
