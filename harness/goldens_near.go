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

// foldersNear lists the folders in which a link to one of the goldens is likely to be, since a file system cannot list
// the links to a file. They are the folders of each golden's project, the one above the folder of its scenario file,
// and those beside that folder.
func foldersNear(goldens []string) (folders []string) {
	scenarioFolders := map[string]bool{}
	for _, path := range goldens {
		// The path is <scenario folder>/golden/<stem>/<name>.trace.
		scenarioFolders[links.Resolve(filepath.Join(path, "..", "..", ".."))] = true
	}
	projects := map[string]bool{}
	parents := map[string]bool{}
	for folder := range scenarioFolders {
		projects[projectOf(folder)] = true
		parents[filepath.Dir(folder)] = true
	}
	for parent := range parents {
		folders = append(folders, parent)
		folders = append(folders, subfolders(parent)...)
	}
	found := scenario.Find(source.Disk{}, slices.Collect(maps.Keys(projects)), scenario.IsScenarioFile)
	return append(folders, found.Folders...)
}

func subfolders(parent string) (folders []string) {
	entries, _ := os.ReadDir(parent) // a folder that cannot be listed is not part of the project
	for _, entry := range entries {
		if entry.IsDir() {
			folders = append(folders, filepath.Join(parent, entry.Name()))
		}
	}
	return folders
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
