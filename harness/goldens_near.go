package harness

import (
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/rehearse/rehearse/internal/links"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/source"
)

// foldersNear lists the folders in which to look for links to some goldens, as nothing leads from a file to its links.
// They are those of each golden's project, and those above and beside the folder of its scenario file.
func foldersNear(goldens []string) (folders []string) {
	homes := map[string]bool{}
	for _, path := range goldens {
		homes[links.Resolve(filepath.Join(path, "..", "..", ".."))] = true
	}
	projects := map[string]bool{}
	parents := map[string]bool{}
	for home := range homes {
		projects[projectOf(home)] = true
		parents[filepath.Dir(home)] = true
	}
	for parent := range parents {
		folders = append(folders, parent)
		entries, _ := os.ReadDir(parent) // a folder that cannot be listed is not part of the project
		for _, entry := range entries {
			if entry.IsDir() {
				folders = append(folders, filepath.Join(parent, entry.Name()))
			}
		}
	}
	found := scenario.Find(source.Disk{}, slices.Collect(maps.Keys(projects)), scenario.IsScenarioFile)
	return append(folders, found.Folders...)
}

// projectOf returns the Git checkout that holds a folder, or else the working folder if that holds it,
// or else the folder itself. It never climbs to the root of the file system.
func projectOf(folder string) string {
	project := folder
	working := links.Resolve(".")
	for dir := folder; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
		if dir == working {
			project = dir
		}
	}
	return project
}
