package btcpp

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rehearse/rehearse/internal/btcpp/blackboard"
	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/format"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// Options are a scenario file's 'btcpp' settings.
type Options struct {
	Version     Version
	Nav2        Release
	Main        Word
	Models      []Word // paths
	Include     []Word // paths
	ExactlyOnce bool
	Enums       blackboard.Enums
	Conditions  []Word
	ActsAs      map[string]Stand

	// Guess is for a bare tree. The version comes from its file, and an unknown control or decorator
	// acts as a known one. That is enough to draw a tree, but not to judge it.
	Guess bool
	// StandIns is for init. An action stands in for each subtree that cannot be found.
	StandIns bool
	// RosDistro is the environment's ROS_DISTRO, for a guess at the release of Nav2.
	RosDistro string
}

// Word is a name or a path, and where it was written.
type Word struct {
	Text string
	Pos  source.Pos
}

// Stand says which known node one of the user's own acts as, and gives it ports.
type Stand struct {
	Node  Word
	Ports map[string]Word
}

var optionKeys = []string{"version", "nav2", "main", "models", "include", "tick", "enums", "conditions", "acts_as"}

// optionsReader reads the 'btcpp' key of a scenario file.
type optionsReader struct {
	doc.Reader
	request format.Request
}

func readOptions(request format.Request) Options {
	r := optionsReader{doc.Reader{Errs: request.Errs}, request}
	options := Options{Guess: request.Bare, StandIns: request.StandIns, RosDistro: request.Robot.RosDistro}
	if request.Robot.Nav2 != "" {
		options.Nav2 = r.release(Word{Text: request.Robot.Nav2})
	}
	if request.Options == nil || request.Options.Kind == doc.Null {
		return options
	}
	keys := r.Keys(request.Options, "'btcpp'", optionKeys...)
	options.Version, options.Nav2 = r.dialect(keys["version"], keys["nav2"])
	if main := keys["main"]; main != nil {
		options.Main = r.word(main, "a tree's ID")
	}
	options.Models = r.paths(keys["models"])
	options.Include = r.paths(keys["include"])
	if tick := keys["tick"]; tick != nil {
		options.ExactlyOnce = r.isExactlyOnce(tick)
	}
	options.Enums = r.enums(keys["enums"])
	for _, name := range keys["conditions"].List() {
		options.Conditions = append(options.Conditions, r.word(name, "a leaf's name"))
	}
	options.ActsAs = map[string]Stand{}
	for _, entry := range r.Entries(keys["acts_as"], "'acts_as'") {
		options.ActsAs[entry.Key.Text] = r.stand(entry.Value)
	}
	return options
}

func (r optionsReader) word(v *doc.Value, what string) Word {
	return Word{Text: r.Name(v, what), Pos: v.Pos}
}

func (r optionsReader) dialect(version, nav2 *doc.Value) (Version, Release) {
	number := NoVersion
	if version != nil {
		number = r.version(version)
	}
	if nav2 == nil {
		return number, ""
	}
	release := r.release(r.word(nav2, "a release of Nav2"))
	if string(release) == source.Fold(nav2.Text) && number != NoVersion && number != release.version() {
		r.Errs.Addf(version.Pos, "Nav2 on %s uses version %d of BehaviorTree.CPP; leave out 'version' or 'nav2'",
			release, release.version())
	}
	return number, release
}

// version also takes the number of the library's release that it stands for.
func (r optionsReader) version(v *doc.Value) Version {
	switch v.Text {
	case "3", "3.8":
		return Version3
	case "4", "4.10":
	default:
		r.Errs.Addf(v.Pos, "'version' is 3 or 4, not %s", v.Describe())
	}
	return Version4
}

func (r optionsReader) release(name Word) Release {
	folded := source.Fold(name.Text)
	if slices.Contains(releaseNames, folded) {
		return Release(folded)
	}
	hint := ""
	if like := rosDistros[folded]; like != "" {
		hint = "; " + folded + " follows the rules of " + string(like)
	}
	r.Errs.Addf(name.Pos, "the release of Nav2 is one of %s, not '%s'%s",
		strings.Join(releaseNames, ", "), source.Printable(name.Text), hint)
	return Lyrical // so that the tree gives no further errors for want of a version
}

func (r optionsReader) paths(v *doc.Value) (paths []Word) {
	for _, path := range v.List() {
		r.Name(path, "a path")
		paths = append(paths, Word{Text: r.request.Beside(path), Pos: path.Pos})
	}
	return paths
}

func (r optionsReader) isExactlyOnce(tick *doc.Value) bool {
	word := source.Fold(tick.Text)
	if word != "once" && word != "exactlyonce" {
		r.Errs.Addf(tick.Pos, "'tick' is once or exactly_once, not %s", tick.Describe())
	}
	return word == "exactlyonce"
}

func (r optionsReader) enums(v *doc.Value) blackboard.Enums {
	enums := blackboard.Enums{}
	for _, entry := range r.Entries(v, "'enums'") {
		n, err := strconv.ParseInt(entry.Value.Text, 10, 32)
		if hex, isHex := strings.CutPrefix(entry.Value.Text, "0x"); isHex {
			n, err = strconv.ParseInt(hex, 16, 32)
		}
		if err != nil {
			r.Errs.Addf(entry.Value.Pos, "an enum's value is a whole number of 32 bits, not %s", entry.Value.Describe())
		}
		enums[entry.Key.Text] = n
	}
	return enums
}

// stand reads a node's name, or a map of a 'node' and its ports.
func (r optionsReader) stand(v *doc.Value) Stand {
	node := v
	ports := map[string]Word{}
	for _, field := range v.Fields {
		if source.Fold(field.Key.Text) == "node" {
			node = field.Value
		} else {
			ports[field.Key.Text] = r.word(field.Value, `a port's value, with a "{key}" in quotes`)
		}
	}
	return Stand{Node: r.word(node, "a known node, such as Sequence or {node: Repeat, num_cycles: 3}"), Ports: ports}
}

// warnOfIdleOptions reports the settings that change nothing in a tree.
func warnOfIdleOptions(request format.Request, options Options, tree *shape.Tree) {
	r := doc.Reader{Errs: request.Errs}
	for _, entry := range r.Entries(request.Options.Lookup("acts_as").Value, "'acts_as'") {
		if _, err := tree.Named(entry.Key.Text); err != nil {
			request.Warnings.Addf(entry.Key.Pos, "'acts_as' has no effect here: %v", err)
		}
	}
	for _, name := range options.Conditions {
		if _, err := tree.Named(name.Text); err != nil && !slices.Contains(tree.UnusedLeaves, name.Text) {
			request.Warnings.Addf(name.Pos, "'conditions' has no effect here: %v", err)
		}
	}
	if enums := request.Options.Lookup("enums"); enums.Key != nil && tree.Blackboard == nil {
		request.Warnings.Addf(enums.Key.Pos, "'enums' is for scripts, which need 'version: 4'")
	}
}

// moveOptions is the format's MoveOptions.
func moveOptions(options *doc.Value, move func(*doc.Value) *doc.Value) *doc.Value {
	moved := doc.NewMap()
	for _, field := range options.Fields {
		if key := source.Fold(field.Key.Text); key == "models" || key == "include" {
			field.Value = movePaths(field.Value, move)
		}
		moved.Fields = append(moved.Fields, field)
	}
	return moved
}

func movePaths(paths *doc.Value, move func(*doc.Value) *doc.Value) *doc.Value {
	if paths.Kind == doc.Scalar {
		return move(paths)
	}
	moved := &doc.Value{Kind: paths.Kind}
	for _, path := range paths.Items {
		moved.Items = append(moved.Items, move(path))
	}
	return moved
}
