package scenario

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/prose"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// Call is a call of one of the Go code's commands, for each of some agents.
type Call struct {
	Agents  Agents
	Command int // an index into the binding's
	Args    []expr.Value
	Text    string // as in hurt(5)
	Pos     source.Pos
}

// calls reads a 'do'.
func (l *loader) calls(v *doc.Value) []Call {
	isOwner := func(name string) bool {
		_, found := l.lookUpAgents(name)
		return found
	}
	var calls []Call
	for _, item := range v.List() {
		if written := expr.Command(item, isOwner, &l.errs); written != nil {
			calls = append(calls, l.call(written, item.Pos))
		}
	}
	return calls
}

func (l *loader) call(written *expr.Call, pos source.Pos) Call {
	call := Call{Agents: Every, Pos: pos}
	if written.Owner != "" {
		call.Agents = l.agentsNamed(written.Owner, pos)
	}
	var args []string
	for _, arg := range written.Args {
		call.Args = append(call.Args, arg.Value)
		args = append(args, arg.String())
	}
	call.Text = fmt.Sprintf("%s(%s)", written.Name, strings.Join(args, ", "))

	switch {
	case l.Code == nil:
		l.errs.Addf(pos, "'do' calls a command of your Go code, and none is bound; give this file 'go: true'")
	case l.file.Code != nil:
		call.Command = l.findCommand(written, pos)
	case !l.lacksTree() && len(l.errs) == 0:
		l.errs.Addf(pos, "'do' calls a command of your Go code, and no tree here runs any")
	}
	return call
}

// findCommand checks a call against the binding, and returns the index of its command.
func (l *loader) findCommand(call *expr.Call, pos source.Pos) int {
	commands := l.file.Code.Commands()
	var names []string
	for _, command := range commands {
		names = append(names, command.Name)
	}
	index := slices.Index(names, call.Name)
	switch {
	case len(commands) == 0:
		l.errs.Addf(pos, "no command '%s': the Binding has no Commands", call.Name)
	case index < 0:
		l.errs.Unknownf(pos, call.Name, func() []string { return names }, "no command '%s'", call.Name)
	default:
		l.checkArguments(call, commands[index].Params, pos)
	}
	return index
}

func (l *loader) checkArguments(call *expr.Call, params []shape.Param, pos source.Pos) {
	if len(call.Args) != len(params) {
		l.errs.Addf(pos, "%s takes %s, not %d", call.Name, prose.Count(len(params), "argument"), len(call.Args))
		return
	}
	for i, arg := range call.Args {
		if arg.Type != params[i].Type {
			l.errs.Addf(arg.Pos, "argument %d of %s must be a %v, got %v", i+1, call.Name, params[i].Type, arg.Value)
		} else if err := params[i].Check(arg.Value); err != nil {
			l.errs.Addf(arg.Pos, "argument %d of %s cannot be %v: %v", i+1, call.Name, arg.Value, err)
		}
	}
}
