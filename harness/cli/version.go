package cli

import (
	"cmp"
	"runtime/debug"
)

// .ci/release and the GitHub Action set these with the linker's -X flag.
var linkedVersion, linkedCommit string

// versionText is what --version prints after "rehearse version".
// Programs read the first line, so the commit has a line of its own.
func versionText() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		info = &debug.BuildInfo{}
	}
	version := cmp.Or(linkedVersion, info.Main.Version, "(devel)")
	commit := cmp.Or(linkedCommit, recordedCommit(info), "unknown")
	return version + "\ncommit " + commit
}

// recordedCommit returns the commit that the go command recorded, or "" if it recorded none.
func recordedCommit(info *debug.BuildInfo) string {
	settings := map[string]string{}
	for _, setting := range info.Settings {
		settings[setting.Key] = setting.Value
	}
	commit := settings["vcs.revision"]
	if commit != "" && settings["vcs.modified"] == "true" {
		return commit + "-dirty"
	}
	return commit
}
