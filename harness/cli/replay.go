package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/explain"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/replay"
	"github.com/rehearse/rehearse/internal/report"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/source"
)

type replayFlags struct {
	*program
	out          string
	html         reportFlag
	from, to, dt time.Duration
	json         bool
}

func (p *program) newReplay() *cobra.Command {
	f := replayFlags{program: p}
	cmd := &cobra.Command{
		Use:   "replay LOG",
		Short: "Turn a recorded run into a scenario",
		Long: `Turn a flight recorder's file, or BehaviorTree.CPP's .btlog, into a scenario file and its tree.
It checks the log against the tree's rules, and says where the two first part. It never overwrites.`,
		Example: `  rehearse replay mob.flight --out frozen
  rehearse replay mission.btlog --from -30s --html mission.html`,
		Args:    oneArgument,
		PreRunE: refuseFlagsAsValues,
		RunE:    f.replay,
	}
	flags := cmd.Flags()
	flags.StringVar(&f.out, "out", "", "write the files in `DIR` (default <stem>.replay, or none with --html)")
	flags.Var(&f.html, "html", "write a page on which to step through the run")
	flags.DurationVar(&f.from, "from", 0, "begin at this `time` of the log; a negative one counts from its end")
	flags.DurationVar(&f.to, "to", 0, "end at this `time`")
	flags.DurationVar(&f.dt, "dt", 0, "the `time` between the ticks of a .btlog (default: inferred)")
	flags.BoolVar(&f.json, "json", false, "print one JSON object in place of text")
	return cmd
}

func (f *replayFlags) replay(cmd *cobra.Command, args []string) error {
	path := args[0]
	options, err := f.optionsFor(cmd, path)
	if err != nil {
		return err
	}
	data, err := source.Disk{}.ReadStart(path, replay.MaxSize+1)
	if err != nil {
		return source.Disk{}.Explain(path, err)
	}
	made, err := replay.Read(data, options)
	if err != nil {
		return fmt.Errorf("%s: %s", path, err.Error())
	}
	if f.out == "" && f.html.path == "" {
		f.out = defaultOut(path, options.Name)
	}
	told := f.summaryOf(path, made)
	saveErr := f.save(made, told)
	pageErr := writeReport(f.html.path, func(w io.Writer) error { return writeReplayPage(w, made, told) })
	var printErr error
	if f.json {
		printErr = report.ReplayedJSON(f.stdout, told)
	} else {
		printer(f.stdout).Replayed(told)
	}
	if err := errors.Join(saveErr, pageErr, printErr); err != nil || made.Parting == nil {
		return err
	}
	return checkFailed
}

// defaultOut is a folder beside the log, which may itself end in .replay.
func defaultOut(log, name string) string {
	if strings.EqualFold(filepath.Ext(log), ".replay") {
		return filepath.Join(filepath.Dir(log), name+"-replay")
	}
	return filepath.Join(filepath.Dir(log), name+".replay")
}

func (f *replayFlags) optionsFor(cmd *cobra.Command, path string) (replay.Options, error) {
	const shortestDt, longestDt = 100 * time.Microsecond, time.Hour
	stem := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	options := replay.Options{Name: cmp.Or(scenario.Slug(stem), "run"), Dt: f.dt}
	if cmd.Flags().Changed("from") {
		options.From = &f.from
	}
	if cmd.Flags().Changed("to") {
		options.To = &f.to
	}
	if cmd.Flags().Changed("dt") && (f.dt < shortestDt || f.dt > longestDt) {
		return options, fmt.Errorf("--dt must be from %v to %v", shortestDt, longestDt)
	}
	return options, nil
}

func (f *replayFlags) summaryOf(path string, made *replay.Replay) *report.Replayed {
	told := &report.Replayed{Log: path, Verdict: "reproduced", Files: []string{}}
	told.Notes = append([]string{}, made.Notes...)
	told.From = expr.Milliseconds(made.First)
	told.To = expr.Milliseconds(made.Last)
	if made.Scenario != nil {
		told.Ticks = made.Scenario.Ticks
		told.Steps = len(made.Scenario.Steps)
	}
	if p := made.Parting; p != nil {
		tree := made.Files[0].Path
		at := harness.Position{File: filepath.Join(f.out, tree), Line: p.Pos.Line, Column: p.Pos.Column}
		text := strings.Replace(explain.Problem(p.Pos, p.Message), tree, source.Safe(at.File), 1)
		told.Verdict = "parted"
		told.Parting = &report.Parting{Position: at, At: expr.Milliseconds(p.Time), Message: p.Message, Text: text}
	}
	return told
}

// save writes no file unless it can write them all. One that is there already with the same text will do.
func (f *replayFlags) save(made *replay.Replay, told *report.Replayed) error {
	if f.out == "" {
		return nil
	}
	isThere := map[string]bool{}
	for _, file := range made.Files {
		path := filepath.Join(f.out, file.Path)
		text, err := source.Disk{}.ReadStart(path, int64(len(file.Text))+1)
		isThere[path] = err == nil && string(text) == file.Text
		if _, err := os.Lstat(path); err == nil && !isThere[path] {
			return fmt.Errorf("%s exists already, and replay never overwrites; give another --out", path)
		}
	}
	for _, file := range made.Files {
		path := filepath.Join(f.out, file.Path)
		err := os.MkdirAll(filepath.Dir(path), 0o755)
		if err == nil && !isThere[path] {
			err = source.Create(path, file.Text)
		}
		if err != nil {
			return err
		}
		told.Files = append(told.Files, path)
		if scenario.IsScenarioFile(path) {
			told.Scenario = path
		}
	}
	return nil
}

// writeReplayPage shows the scenario and, if the rules cannot give all of the log, the log as it was recorded.
func writeReplayPage(out io.Writer, made *replay.Replay, told *report.Replayed) error {
	page := newPage("replay", nil)
	for _, note := range told.Notes {
		page.Problems = append(page.Problems, report.PageProblem{Level: "note", Text: note})
	}
	if p := made.Parting; p != nil {
		failure := &harness.Failure{Position: told.Parting.Position, Message: p.Message, Text: told.Parting.Text}
		failure.Tick = int64(p.Frame) + 1
		result := harness.Result{Name: "the log, as it was recorded", Position: harness.Position{File: told.Log}}
		result.Outcome = harness.Failed
		result.Failure = failure
		shown := report.Shown{Result: result, Verdict: "parted", IsLog: true}
		if len(p.Frames) > 0 {
			shown.Recording = page.Recorder.RecordLog(made.Tree, p.Frames)
		}
		page.Runs = append(page.Runs, shown)
	}
	var entries []entry
	if sc := made.Scenario; sc != nil {
		result := harness.Result{Name: sc.Name, Position: harness.Position{File: told.Log}, Outcome: harness.Passed}
		result.Ticks = sc.Ticks
		entries = append(entries, entry{Shown: report.Shown{Result: result, Verdict: "reproduced"}, scenario: sc})
	}
	return writePage(out, page, entries)
}
