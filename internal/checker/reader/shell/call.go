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
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/ledger"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/options"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/state"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// assignments runs a command that has no words but those.
func (p *process) assignments(c *syntax.CallExpr) {
	for _, a := range c.Assigns {
		p.m.Each(state.Trials{Unreached: true}, func() {
			p.m.Status = state.Yes // unless a substitution in it gives another
			e := p.expander()
			e.Assign(p.src.Literal(a.Name), e.Assignment(a))
		})
	}
	if len(c.Assigns) > 1 && strings.ContainsAny(p.src.Code(c), "(`") {
		p.m.Status = state.Maybe
	}
}

// call runs one trial of a simple command.
func (p *process) call(c *syntax.CallExpr, redirects []*syntax.Redirect, piped *state.Set[files.Content]) {
	e := p.expander()
	args := e.Fields(c.Args...)
	if len(args) == 1 && args[0].String() == "exec" {
		p.redirectShell(redirects)
		return
	}
	p.redirected(redirects, func(input value.Text) {
		if input == nil && piped != nil && slices.ContainsFunc(args, runsItsInput) {
			input = value.Unknown(value.Reason{Cause: value.Command, Subject: "before the pipe", At: p.src.At(c)})
			if content := state.Pick(p.m, piped); !content.Opaque {
				input = content.Text.With(value.Borrowed)
			}
		}
		p.withPrefix(c, len(args) > 0, func() {
			p.m.Status = state.Maybe
			cmd := launcher.Command{Args: args, Env: p.env(), At: p.src.Place(c), Input: input, Route: p.route}
			if len(args) > 0 && !p.callFunction(cmd) {
				p.builtin(cmd)
			}
		})
	})
}

func runsItsInput(program value.Text) bool {
	name := files.Base(program)
	return name == "sbatch" || name == "ssh" || slices.Contains(launcher.Shells, name)
}

// withPrefix runs body with the assignments that stand before a command. They last if its words came to nothing.
func (p *process) withPrefix(c *syntax.CallExpr, hasCommand bool, body func()) {
	type change struct {
		cell          *state.Cell[environ.Binding]
		before, given *environ.Set
	}
	var changes []change
	for _, a := range c.Assigns {
		e, cell := p.expander(), p.vars.Cell(a.Name.Value)
		b := e.Assignment(a)
		if !hasCommand {
			e.Assign(p.src.Literal(a.Name), b)
			continue
		}
		before := cell.Saved()
		b.Attributes |= environ.Exported
		e.Assign(p.src.Literal(a.Name), b)
		changes = append(changes, change{cell, before, cell.Saved()})
	}
	body()
	for _, ch := range slices.Backward(changes) {
		// Whether a function's change to such a variable lasts depends on how it was made.
		if now := ch.cell.Saved(); now != ch.given {
			ch.before = ch.before.Or(now, p.because(value.Branch, c), nil)
		}
		ch.cell.Put(ch.before)
	}
}

// builtin runs a command of the shell itself, or else starts a program.
func (p *process) builtin(cmd launcher.Command) {
	name, args := cmd.Args[0].String(), cmd.Args[1:]
	p.noteListing(cmd)
	switch name {
	case ":", "true", "false":
		p.discard(value.Concat(append(slices.Clip(args), cmd.Input), ""))
		p.m.Status = state.TruthOf(name != "false")
	case "test", "[":
		p.ledger.Print(value.Concat(args, ""))
		if name == "[" {
			args = args[:max(len(args)-1, 0)]
		}
		p.decide(p.expander().Test(args))
	case "exit", "return", "break", "continue":
		p.leave(name, args)
	case "cd", "pushd", "popd":
		p.changeFolder(cmd)
		if name != "cd" {
			p.printUnknown()
		}
	case "export", "declare", "typeset", "local", "readonly":
		(&declarer{process: p, command: name}).words(args)
	case "setenv": // of csh
		(&declarer{process: p, command: "export"}).words([]value.Text{value.Concat(args[:min(len(args), 2)], "=")})
	case "unset", "unsetenv":
		p.unset(args)
	case "set":
		p.set(args)
	case "shopt":
		p.shopt(args)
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
		p.modules.Run(cmd)
	case "command", "builtin", "exec":
		p.prefixed(cmd)
	default:
		if target, _, assigns := cmd.Args[0].Cut("="); assigns && !target.Known() && !p.src.Text.Known() { // as in eval "$name=1"
			p.vars.UnknownName(target)
			return
		}
		p.start(cmd)
	}
}

// discard accounts for the words of a command that does nothing with them.
// Those that came through a variable may have other uses.
func (p *process) discard(t value.Text) {
	p.ledger.Claim(slices.DeleteFunc(t, func(piece value.Piece) bool { return piece.Has(value.Borrowed) }), fact.Comment)
}

// noteListing records a command that gives the script a list of its variables, from which it may make a launcher's words.
func (p *process) noteListing(cmd launcher.Command) {
	onlyOptions := !slices.ContainsFunc(cmd.Args[1:], func(t value.Text) bool { return !options.Is(t) })
	switch name := cmd.Name(); {
	case !p.substituting:
	case name == "compgen", onlyOptions && (name == "env" || name == "printenv"), name == "set" && len(cmd.Args) == 1:
		p.ledger.Listed = value.Reason{Cause: value.ListedNames, At: cmd.At}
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

func (p *process) leave(command string, args []value.Text) {
	if len(args) > 0 && args[0].Known() {
		p.m.Status = state.TruthOf(number(args) == 0)
	}
	switch command {
	case "exit":
		p.exit()
	case "return":
		p.jump(returnJump, 1)
	case "break":
		p.jump(breakJump, number(args))
	case "continue":
		p.jump(continueJump, number(args))
	}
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
		p.exit()
	}
}

func (p *process) unset(args []value.Text) {
	s := options.Grammar{Exact: true}.Scan(args)
	for _, arg := range s.Rest {
		switch name, _, isElement := arg.Cut("["); {
		case s.Has("f"):
			p.function(name.String()).Set(definition{})
		case isElement:
			p.vars.Forget(name, value.Reason{Cause: value.Operator, Subject: value.Shown(name.String()), At: arg.At()})
		case !name.Known():
			p.vars.UnknownName(name)
		case s.Has("n"):
			p.vars.Unset(name)
		default:
			p.vars.UnsetTarget(name)
		}
	}
	p.m.Status = state.Yes
}

func (p *process) set(args []value.Text) {
	p.m.Status = state.Yes
	if len(args) == 0 {
		p.printUnknown()
	}
	for ; len(args) > 0; args = args[1:] {
		word := args[0].String()
		if word == "--" {
			p.vars.SetArguments(args[1:])
			return
		}
		if !strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "+") {
			p.setForExport(args[0])
			p.vars.SetArguments(args)
			return
		}
		all := strings.Contains(word, "a")
		if strings.Contains(word, "o") && len(args) > 1 {
			args = args[1:]
			all = all || args[0].String() == "allexport"
		}
		if all {
			p.vars.ExportAll.Set(state.Exact[bool]{Is: word[0] == '-'})
		}
	}
}

// setForExport records "set NAME=value", which is lost unless a launch gets the value after all.
// In csh it makes a variable, which setenv may pass on.
func (p *process) setForExport(arg value.Text) {
	name, t, assigns := arg.Cut("=")
	if assigns && p.ledger.IsSetting(name.String()) && p.m.Reach == state.Live && !p.src.Reads(name.String()) {
		b := p.vars.Bind(name.With(value.Borrowed), environ.Scalar(t))
		p.ledger.Lose(ledger.Place{Name: name.String(), At: b.At}, b.Text(), fact.SetCommand)
	}
}

func (p *process) shopt(args []value.Text) {
	s := options.Grammar{Exact: true}.Scan(args)
	for _, name := range s.Rest {
		switch name.String() {
		case "allexport":
			p.vars.ExportAll.Set(state.Exact[bool]{Is: s.Has("s")})
		case "nocasematch":
			p.caseless = p.caseless || s.Has("s")
		case "lastpipe":
			p.lastPipe = p.lastPipe || s.Has("s")
		}
	}
}

func (p *process) shift(cmd launcher.Command) {
	switch n, args := number(cmd.Args[1:]), p.vars.PickArguments(); {
	case args.Has(environ.Outside):
	case n <= 0 || !environ.Counted(args.Items[:min(n, len(args.Items))]):
		why := cmp.Or(value.Concat(args.Items, "").Reason(), value.Reason{Cause: value.Operator, Subject: "@", At: cmd.At})
		p.vars.SetArguments([]value.Text{value.Unknown(why)})
	case n <= len(args.Items):
		p.vars.SetArguments(args.Items[n:])
	}
}

var valuedLetters = map[string]string{"read": "adinNptu", "printf": "v", "mapfile": "dnOsuCc", "readarray": "dnOsuCc"}

// readInto makes unknown each variable that a command fills, but for the idiom that keeps a here-document in one.
func (p *process) readInto(cmd launcher.Command) {
	name := cmd.Name()
	s := options.Grammar{Short: valuedLetters[name], Exact: true}.Scan(cmd.Args[1:])
	targets := slices.Concat(s.Rest, s.Values("a"))
	end, hasEnd := s.Last("d")
	readsAll := name == "read" && len(s.List) == 2 && s.Has("r") && hasEnd && end.Size() == 0
	switch {
	case name == "printf" && !s.Has("v"):
		p.utility(cmd)
		return
	case name == "printf":
		p.ledger.Hand(value.Concat(s.Rest, " "))
		targets = s.Values("v")
	case name == "getopts":
		targets = targets[min(1, len(targets)):min(2, len(targets))]
	case readsAll && len(targets) == 1 && cmd.Input != nil && !p.vars.Get("IFS").Any(environ.IsDefined):
		p.vars.Assign(targets[0], environ.Scalar(cmd.Input.Trim(" \t\n").With(value.Borrowed)))
		return
	default:
		p.ledger.Hand(cmd.Input)
	}
	for _, target := range targets {
		target, _, _ = target.Cut("[")
		if !target.Known() {
			p.vars.UnknownName(target)
		}
		p.vars.Forget(target, value.Reason{Cause: value.ReadInto, Subject: name, At: cmd.At})
	}
}
