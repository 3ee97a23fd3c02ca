package shell

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/environ"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/files"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/launcher"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/options"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/state"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

// assignments runs a command that has no words but those.
func (p *process) assignments(c *syntax.CallExpr, how state.Trials) {
	p.m.SetStatus(state.Yes) // unless a substitution gives another
	for _, a := range c.Assigns {
		p.m.Each(how, func() { p.expand.Assign(p.src.Literal(a.Name), p.expand.Assignment(a)) })
	}
}

// call runs one trial of a simple command.
func (p *process) call(c *syntax.CallExpr, redirects []*syntax.Redirect, piped *state.Set) {
	p.checkDollar(c.Args[0])
	args := p.expand.Fields(c.Args...)
	if len(args) == 0 {
		p.assignments(c, state.Trials{})
		return
	}
	d := p.redirection(redirects)
	if len(args) == 1 && args[0].String() == "exec" {
		p.redirectShell(d)
		return
	}
	p.redirect(d, func() {
		if d.input == nil && piped != nil && slices.ContainsFunc(args, runsItsInput) {
			d.input = value.Unknown(value.Command.Of("before the pipe", p.src.At(c)))
			if content := p.m.Pick(piped); content.Has(state.Complete) {
				d.input = content.Text().With(value.Borrowed)
			}
		}
		for _, a := range c.Assigns {
			defer p.assignForCommand(a)()
		}
		p.m.SetStatus(state.Maybe)
		cmd := launcher.Command{Args: args, At: p.src.Place(c), Input: d.input, Route: p.route}
		if n := p.function(args[0].String()).Pick().Number; n > 0 {
			p.callFunction(p.functions[n-1], cmd)
		} else {
			cmd.Env = p.vars.Env()
			p.builtin(cmd)
		}
	})
}

func runsItsInput(program value.Text) bool {
	name := files.Base(program)
	return name == "sbatch" || name == "qsub" || name == "ssh" || slices.Contains(launcher.Shells, name)
}

// assignForCommand makes an assignment that stands before a command, until the function that it returns is called.
func (p *process) assignForCommand(a *syntax.Assign) func() {
	cell, b := p.vars.Cell(a.Name.Value), p.expand.Assignment(a)
	before := cell.Saved()
	b.Attributes |= state.Exported
	p.expand.Assign(p.src.Literal(a.Name), b)
	given := cell.Saved()
	return func() {
		if cell.Saved() != given { // whether a function's change to it lasts depends on how it was made
			before = before.Or(cell.Saved(), p.because(value.Branch, a))
		}
		cell.Put(before)
	}
}

// builtin runs a command of the shell itself, or else starts a program.
func (p *process) builtin(cmd launcher.Command) {
	name, args := cmd.Args[0].String(), cmd.Args[1:]
	if name == "compgen" || len(args) <= 1 && lister().MatchString(line(cmd.Args)) {
		p.listVariables(cmd.At)
	}
	switch name {
	case ":", "true", "false": // words that came through a variable may have other uses
		words := slices.Concat(value.Concat(args, ""), cmd.Input)
		p.ledger.Claim(slices.DeleteFunc(words, func(p value.Piece) bool { return p.Has(value.Borrowed) }), fact.Comment)
		p.m.SetStatus(state.TruthOf(name != "false"))
	case "test", "[":
		p.ledger.Show(value.Concat(args, ""))
		if name == "[" {
			args = args[:max(len(args)-1, 0)]
		}
		p.m.Decide(p.expand.Test(args))
	case "exit", "return":
		if len(args) > 0 && args[0].Known() {
			p.m.SetStatus(state.TruthOf(number(args) == 0))
		}
		p.jump(name, 1)
	case "break", "continue":
		p.jump(name, number(args))
	case "pushd", "popd":
		p.printUnknown()
		fallthrough
	case "cd":
		p.changeFolder(name, args)
	case "export", "declare", "typeset", "local", "readonly":
		(&declarer{process: p, command: name}).words(args...)
	case "setenv":
		p.checkSetenv(args)
		(&declarer{process: p, command: "export"}).words(value.Concat(args[:min(len(args), 2)], "="))
	case "unset", "unsetenv":
		p.unset(args)
	case "set":
		p.set(args)
	case "shopt": // these change what the code that follows does
		if hasWord(args, "allexport") {
			p.vars.ExportAll(!strings.Contains(args[0].String(), "u"))
		} else if hasWord(args, "nocasematch", "lastpipe") {
			p.unread(fact.UnknownCode, cmd.At, value.ShellVariable.Of("BASHOPTS", cmd.At))
		}
	case "shift":
		p.shift(cmd)
	case "read", "mapfile", "readarray", "getopts", "printf":
		p.readInto(cmd)
	case "eval":
		p.eval(cmd)
	case "source", ".":
		p.include(cmd)
	case "module", "ml":
		p.printUnknown()
		p.host().Module(cmd)
	case "command", "builtin", "exec":
		p.prefixed(cmd)
	default:
		if target, _, assigns := cmd.Args[0].Cut("="); !target.Known() && !p.src.Text.Known() { // a hole in code may be more code
			if assigns { // as in eval "$name=1"
				p.vars.UnknownName(target)
				return
			}
			if len(args) == 0 && mayHoldVariables(target) { // as in ssh host "cd /w; $(printf '%q ' "$@")"
				cmd.Unread = value.UnreadCode.At(cmd.At)
				p.route.Unread = cmd.Unread
			}
		}
		p.start(cmd)
	}
}

var lister = lazy.Regexp(`^(set|(\S*/)?(print)?env( -\S+)?)$`)

// listVariables is a command that prints them all. The script may make a launcher's words of that.
func (p *process) listVariables(at value.Span) {
	p.printUnknown()
	if p.substituting {
		p.ledger.Listed = value.ListedNames.At(at)
	}
}

// number returns the first argument, which is 1 if there is none, and 0 if it is no number.
func number(args []value.Text) int {
	if len(args) == 0 {
		return 1
	}
	n, _ := strconv.Atoi(args[0].String())
	return n
}

// prefixed is command, builtin and exec.
func (p *process) prefixed(cmd launcher.Command) {
	name, s := cmd.Name(), options.Grammar{Short: "a", Exact: true}.Scan(cmd.Args[1:])
	if len(s.Rest) == 0 || s.Has("v", "V") {
		p.printUnknown()
		return
	}
	if s.Has("c") {
		cmd.Env = cmd.Env.Behind(environ.Barrier{Barrier: fact.Barrier{Kind: fact.EmptyEnv, Who: "exec -c", At: cmd.At}})
	}
	defer p.m.Nest()()
	cmd.Args = s.Rest
	p.builtin(cmd)
	if name == "exec" {
		p.jump("exit", 1)
	}
}

func (p *process) unset(args []value.Text) {
	s := options.Grammar{Exact: true}.Scan(args)
	for _, arg := range s.Rest {
		switch name, _, isElement := arg.Cut("["); {
		case s.Has("f"):
			p.function(name.String()).Put(environ.Unset)
		case isElement || !name.Known():
			p.vars.Set(name, value.Unknown(value.Operator.Of(value.Shown(name.String()), arg.At())))
		default:
			p.vars.Unset(name)
		}
	}
	p.m.SetStatus(state.Yes)
}

func (p *process) set(args []value.Text) {
	p.m.SetStatus(state.Yes)
	for ; len(args) > 0; args = args[1:] {
		word := args[0].String()
		switch {
		case word == "--":
			p.vars.SetArguments(args[1:]...)
			return
		case strings.IndexAny(word, "-+") != 0:
			p.checkSetForExport(args[0])
			p.vars.SetArguments(args...)
			return
		case strings.Contains(word, "o") && len(args) > 1:
			args = args[1:]
		}
		if strings.Contains(word, "a") || args[0].String() == "allexport" {
			p.vars.ExportAll(word[0] == '-')
		}
	}
}

func (p *process) shift(cmd launcher.Command) {
	switch n, args := number(cmd.Args[1:]), p.vars.Pick("@"); {
	case args.Has(state.Outside):
	case n <= 0 || !state.Counted(args.Items[:min(n, len(args.Items))]):
		p.vars.SetArguments(value.Unknown(cmp.Or(value.Concat(args.Items, "").Reason(), value.Operator.Of("@", cmd.At))))
	case n <= len(args.Items):
		p.vars.SetArguments(args.Items[n:]...)
	}
}

var valuedLetters = map[string]string{"read": "adinNptu", "printf": "v", "mapfile": "dnOsuCc", "readarray": "dnOsuCc"}

// readInto makes unknown each variable that a command fills, but for the idiom that keeps a here-document in one.
func (p *process) readInto(cmd launcher.Command) {
	name := cmd.Name()
	s := options.Grammar{Short: valuedLetters[name], Exact: true}.Scan(cmd.Args[1:])
	targets := slices.Concat(s.Rest, s.Values("a"))
	switch {
	case name == "printf" && !s.Has("v"):
		p.utility(cmd)
		return
	case name == "printf" && printf(s.Rest) != nil && syntax.ValidName(s.Values("v")[0].String()):
		p.vars.Set(s.Values("v")[0], printf(s.Rest).With(value.Borrowed))
		return
	case name == "printf":
		cmd.Input, targets = value.Concat(s.Rest, " "), s.Values("v")
	case name == "getopts":
		targets = targets[min(1, len(targets)):min(2, len(targets))]
	case cmd.Input != nil && readsAll().MatchString(line(cmd.Args)) && !p.vars.Get("IFS").May(state.Defined):
		p.vars.Set(cmd.Args[len(cmd.Args)-1], cmd.Input.Trim(" \t\n").With(value.Borrowed))
		return
	}
	p.ledger.Escape(cmd.Input)
	for _, target := range targets {
		target, _, _ = target.Cut("[")
		p.vars.Set(target, value.Unknown(value.ReadInto.Of(name, cmd.At)))
	}
}

// readsAll matches read -r -d "" NAME, with its words joined.
var readsAll = lazy.Regexp(`^read (-r -d |-rd |-d  -r) \w+$`)
