package rehearse_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// usesExamples matches a command that names the project's scenarios folder.
var usesExamples = regexp.MustCompile(`rehearse .* ?scenarios\b[^.]`)

// newWorkspace makes a folder for a text's commands. It is empty, unless they need a copy of the examples.
func newWorkspace(text string) string {
	dir := GinkgoT().TempDir()
	if usesExamples.MatchString(text) {
		Expect(os.CopyFS(filepath.Join(dir, "scenarios"), os.DirFS("scenarios"))).To(Succeed())
	}
	return dir
}

// defineRehearse has a script's "rehearse" run the built command. It adds --runs to a search, which is then bounded
// by work and not by time, so that a slow machine reaches the same verdict.
const defineRehearse = `
rehearse() {
	if [ "$1" = explore ]; then
		shift
		set -- explore --runs 1 "$@"
	fi
	"$REHEARSE" "$@"
}
`

// runShell runs a script in dir. It returns standard output and standard error together, and the exit status.
func runShell(dir, script string, env ...string) (output string, status int) {
	GinkgoHelper()
	if _, err := exec.LookPath("sh"); err != nil {
		Skip("the docs' commands are written for a POSIX shell")
	}
	if _, err := exec.LookPath("git"); err != nil && strings.HasPrefix(script, "git ") {
		Skip("the rest of the page needs git")
	}
	cmd := exec.Command("sh", "-c", defineRehearse+script)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "REHEARSE="+rehearseBinary, "GITHUB_ACTIONS=", "REHEARSE_UPDATE=", "COLUMNS=")
	path := filepath.Dir(rehearseBinary) + string(os.PathListSeparator) + os.Getenv("PATH")
	cmd.Env = append(cmd.Env, "PATH="+path, "GIT_CONFIG_GLOBAL="+os.DevNull)
	cmd.Env = append(cmd.Env, env...)
	out, err := cmd.CombinedOutput()
	Expect(cmd.ProcessState).NotTo(BeNil(), "sh did not start: %v", err)
	return string(out), cmd.ProcessState.ExitCode()
}

// shownCommand is a command in a console block, and what the page says of it.
type shownCommand struct {
	typed  string
	output string // a line "..." stands for any lines
	status int    // 0, unless an "echo $?" follows
}

// checkConsole runs each command of a console block in dir.
func checkConsole(dir, code string) error {
	commands, err := parseConsole(code)
	if err != nil {
		return err
	}
	for _, command := range commands {
		if err := command.check(dir); err != nil {
			return fmt.Errorf("$ %s: %w", command.typed, err)
		}
	}
	return nil
}

func parseConsole(code string) ([]shownCommand, error) {
	afterPrompt, ok := strings.CutPrefix(code, "$ ")
	if !ok {
		return nil, errors.New(`a console block must begin with "$ " and a command`)
	}
	var commands []shownCommand
	for section := range strings.SplitSeq(afterPrompt, "\n$ ") {
		typed, output, _ := strings.Cut(section, "\n")
		if typed != "echo $?" {
			commands = append(commands, shownCommand{typed: typed, output: output})
			continue
		}
		status, err := strconv.Atoi(strings.TrimSpace(output))
		if err != nil || len(commands) == 0 {
			return nil, errors.New(`"echo $?" must follow a command, and show a number`)
		}
		commands[len(commands)-1].status = status
	}
	return commands, nil
}

var (
	singleQuoted = regexp.MustCompile(`'[^']*'`)
	warningLine  = regexp.MustCompile(`(?m)^warning: .*`)
)

func (c shownCommand) check(dir string) error {
	unquoted := singleQuoted.ReplaceAllString(c.typed, "")
	if strings.ContainsAny(unquoted, "|;&") {
		return errors.New("a pipe or a list of commands hides an exit status")
	}
	if strings.Contains(unquoted, "--budget") {
		return errors.New("with --budget, the verdict depends on the machine's speed")
	}

	output, status := runShell(dir, c.typed)
	if !matchesShown(output, c.output) {
		return fmt.Errorf("the output is not as shown:\n%s", output)
	}
	if status != c.status {
		return fmt.Errorf(`the exit status is %d, not %d; show any but 0 with "$ echo $?"`, status, c.status)
	}
	return requireShown(warningLine.FindAllString(output, -1), c.output)
}

// matchesShown reports whether output is as the page shows it, where a line "..." stands for any lines or none.
func matchesShown(output, shown string) bool {
	var pattern strings.Builder
	for line := range strings.Lines(endInOneNewline(shown)) {
		if line == "...\n" {
			pattern.WriteString(`(?:.*\n)*`)
		} else {
			pattern.WriteString(regexp.QuoteMeta(line))
		}
	}
	return regexp.MustCompile(`\A` + pattern.String() + `\z`).MatchString(endInOneNewline(output))
}

func endInOneNewline(text string) string { return strings.TrimRight(text, "\n") + "\n" }

// requireShown returns an error for each of the texts that is not in shown.
func requireShown(texts []string, shown string) error {
	var errs []error
	for _, text := range texts {
		if !strings.Contains(shown, text) {
			errs = append(errs, fmt.Errorf("the page does not show: %s", text))
		}
	}
	return errors.Join(errs...)
}

// checkRunByCI checks that each command of an sh block is a whole line of .ci/run.
// Such commands install or test the project, so they cannot be run from within its tests.
func checkRunByCI(code string) error {
	runByCI := map[string]bool{}
	for _, command := range commandsOf(read(".ci/run")) {
		runByCI[command] = true
	}
	commands := commandsOf(code)
	if len(commands) == 0 {
		return errors.New("the block has no command")
	}
	for _, command := range commands {
		if !runByCI[command] {
			return fmt.Errorf(".ci/run does not run %q", command)
		}
	}
	return nil
}

// commandsOf returns the lines of a script, without comments, indentation or empty lines.
func commandsOf(script string) []string {
	var commands []string
	for line := range strings.Lines(script) {
		command, _, _ := strings.Cut(line, "#")
		command = strings.TrimSpace(command)
		if command != "" {
			commands = append(commands, command)
		}
	}
	return commands
}
