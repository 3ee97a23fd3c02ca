package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/environ"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/files"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/launcher"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/ledger"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/options"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/state"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// start follows a command to the program that it runs in the end.
func (p *process) start(cmd launcher.Command) {
	if len(cmd.Args) == 0 {
		p.launch(cmd)
		return
	}
	defer p.m.Nest()()
	p.m.Spend(len(cmd.Args))
	name, follow := cmd.Name(), launcher.For(cmd.Args)
	switch {
	case slices.Contains(launcher.Shells, name):
		p.childShell(cmd)
	case follow != nil:
		p.follow(follow, cmd)
	case isUtility(cmd):
		p.utility(cmd)
	case p.isMisspelledAssignment(cmd):
	case cmd.Batch || p.isScript(cmd): // its arguments are its own, whatever they are
		p.callScript(cmd)
	default:
		p.wrapper(cmd)
	}
}

// isScript reports whether a command's program is a shell script among our files.
func (p *process) isScript(cmd launcher.Command) bool {
	program := cmd.Args[0]
	isPath := cmd.Via != "" || strings.Contains(program.String(), "/") || !program.Known()
	return isPath && p.isAmongOurFiles(cmd) && p.files.IsScript(p.folder(), program)
}

func isNamedLikeScript(word value.Text) bool {
	return !options.Is(word) && !strings.Contains(word.String(), "=") && language.Named(files.Base(word)).Form == language.Shell
}

// wrapper deals with a program that we do not know. Whatever stands before a launcher, such as
// numactl or a profiler, is taken to pass its environment on.
func (p *process) wrapper(cmd launcher.Command) {
	wraps := cmd.Name() == value.Hole || slices.Contains(launcher.Wrappers, cmd.Name())
	for i := 1; i < len(cmd.Args); i++ {
		if inner := cmd.Args[i:]; !takesValue(cmd.Args[i-1]) && (startsAnother(inner) || wraps && isNamedLikeScript(inner[0])) {
			p.ledger.Hand(value.Concat(cmd.Args[:i], " "))
			if !onlyWrappers(cmd.Args[:i]) { // in "tool env N=v", the words may be the tool's own, so no edit is safe
				inner = slices.Clone(inner)
				for k, word := range inner {
					if p.ledger.Mentions(word) {
						inner[k] = word.With(value.Borrowed)
					}
				}
			}
			cmd.Args = inner
			p.start(cmd)
			return
		}
	}
	if isNamedLikeScript(cmd.Args[0]) {
		p.callScript(cmd)
	} else {
		p.unknownProgram(cmd)
	}
}

// onlyWrappers reports whether some words are known wrappers, their options and their numbers.
func onlyWrappers(words []value.Text) bool {
	return !slices.ContainsFunc(words, func(word value.Text) bool {
		isNumber := strings.IndexAny(word.String(), "0123456789") == 0
		return !isNumber && !options.Is(word) && !slices.Contains(launcher.Wrappers, files.Base(word))
	})
}

// takesValue reports whether a word is a long option that may take the next.
func takesValue(word value.Text) bool {
	bare := []string{"--", "--args", "--no-python", "--no_python", "--no-capture-output", "--localalloc"}
	s := word.String()
	return strings.HasPrefix(s, "--") && !strings.Contains(s, "=") && !slices.Contains(bare, s)
}

// startsAnother tells a launcher or a shell from a word in a list, as in "install dash python3".
func startsAnother(args []value.Text) bool {
	if len(args) < 2 || options.Is(args[0]) {
		return false
	}
	if slices.Contains(launcher.Shells, files.Base(args[0])) {
		return options.Is(args[1]) || strings.ContainsAny(args[1].String(), "./"+value.Hole)
	}
	return launcher.For(args) != nil
}

// isMisspelledAssignment records a command that was meant to set a variable.
func (p *process) isMisspelledAssignment(cmd launcher.Command) bool {
	if name, _, assigns := cmd.Args[0].Cut("="); assigns {
		return p.notSet(fact.TakenForProgram, name, "")
	}
	if len(cmd.Args) == 1 {
		return false
	}
	rest, _, assigns := cmd.Args[1].Cut("=")
	if assigns && rest.Size() == 0 {
		return p.notSet(fact.SpacedAssignment, cmd.Args[0], "")
	}
	return assigns && p.checkSplitName([]value.Text{cmd.Args[0], rest})
}

// unknownProgram records a launch, and has the settings in its arguments checked.
func (p *process) unknownProgram(cmd launcher.Command) {
	program, handed := cmd.Args[0], []value.Text{cmd.Args[0]}
	for _, arg := range cmd.Args[1:] {
		name, t, assigns := arg.Cut("=")
		switch isSetting := assigns && p.ledger.LikeSetting(name.String()); {
		case isSetting && options.Is(program) && p.mayBeShifted(program):
			handed = append(handed, arg)
		case isSetting && options.Is(program) && cmd.Elsewhere:
			p.notSet(fact.OptionAsProgram, name, value.Shown(program.String()))
		case isSetting && options.Is(program):
			p.notSet(fact.BrokenLine, name, value.Shown(program.String()))
		case isSetting && program.String() == value.Hole && cmd.Via == "": // it may well be a launcher
			b := environ.Scalar(t)
			b.Attributes |= environ.Exported
			given := state.Only(p.vars.Bind(name.With(value.Borrowed), b))
			p.m.Spend(cmd.Env.Depth() / 16)
			cmd.Env = cmd.Env.With(name.String(), cmd.Env.Get(name.String()).Or(given, program.Reason(), nil))
		default:
			handed = append(handed, arg)
			if isNamedLikeScript(arg) {
				p.scriptText(arg) // so that its literals are checked
			}
		}
	}
	p.ledger.Hand(value.Concat(handed, " "))
	p.ledger.Hand(cmd.Input)
	p.launch(cmd)
}

// mayBeShifted reports whether a word is among the arguments in only some of their possibilities, as it is
// after a loop over options whose number is not known.
func (p *process) mayBeShifted(word value.Text) bool {
	has := func(args environ.Binding) bool {
		return slices.ContainsFunc(args.Items, func(item value.Text) bool { return item.At() == word.At() })
	}
	all := p.vars.Arguments.Saved()
	return all.Any(has) && all.Any(func(args environ.Binding) bool { return !has(args) })
}

// launch records what a program gets, and what was lost on the way to it.
func (p *process) launch(cmd launcher.Command) {
	p.printUnknown()
	if p.m.Reach != state.Live {
		return
	}
	l := ledger.Launch{
		Launch: fact.Launch{At: cmd.At, Role: p.role(cmd), Open: cmd.Env.Open, ManyHosts: cmd.ManyHosts, Respelled: fact.Respelled},
		Task:   task(cmd.Args), Launched: cmd.Via != "", LikeJob: isLikeJob(cmd.Args), Started: p.m.Tick(),
		Main: cmd.Main, Cluster: cmd.Cluster,
	}
	l.Sealed = cmd.Env.Sealed
	if cmd.Via != "" {
		l.Via = []string{cmd.Via}
	}
	if cmd.Caller != "" {
		l.Via = append(l.Via, cmd.Caller+":")
	}
	if len(cmd.Args) > 0 {
		l.Program = p.memory.Shown(cmd.Args[0])
	}
	for _, name := range p.ledger.Names() {
		p.m.Spend(8 + cmd.Env.Depth()/16)
		entry := cmd.Env.Find(name)
		p.deliver(&l, name, state.Possible(p.m, entry.Set))
		if entry.Lost != nil && l.Role != fact.Helper {
			l.Lost = append(l.Lost, p.losses(name, entry, cmd)...)
		}
	}
	if len(l.Env) == 0 {
		l.Respelled = fact.AsWritten
	} else if l.Respelled == fact.Respelled && cmd.Env.Filtered {
		l.Respelled = fact.Filtered
	}
	p.m.Spend(10)
	p.ledger.Launch(l)
}

// deliver adds a variable to a launch, if that may get it.
func (p *process) deliver(l *ledger.Launch, name string, all *environ.Set) {
	if !all.Any(environ.IsDefined) {
		return
	}
	v := fact.Variable{Name: name, Value: value.Value{Why: all.Why}}
	for _, b := range all.Values {
		if !b.Has(environ.Defined) {
			v.Value.MayBeUnset = true
			continue
		}
		if b.Doubt != nil { // the value was checked, and the note on the unread code stands for the rest
			v.Value.MayBeUnset, v.Value.Why = true, *b.Doubt
		}
		if !b.Has(environ.Respelled) {
			l.Respelled = fact.AsWritten
		}
		v.At, v.Value.Texts = b.At, append(v.Value.Texts, b.Text())
		l.Got, l.Newest = append(l.Got, ledger.Place{Name: name, At: b.At}), max(l.Newest, b.Born)
	}
	l.Env = append(l.Env, v)
	for shell := p; shell != nil; shell = shell.parent { // their own values are replaced on purpose
		p.m.Spend(1)
		shell.vars.Serve(name)
	}
}

func (p *process) losses(name string, entry environ.Entry, cmd launcher.Command) []ledger.Loss {
	var all []ledger.Loss
	for _, b := range state.Possible(p.m, entry.Lost).Values {
		// The same statement may run again beyond the barrier, in a file that both sides source.
		again := func(got environ.Binding) bool { return got.At == b.At && got.Born > b.Born }
		if !b.Has(environ.Defined) || state.Possible(p.m, entry.Set).Any(again) {
			continue
		}
		loss := ledger.Loss{Unless: entry.By.Unless, Loss: fact.Loss{
			Variable: fact.Variable{Name: name, At: b.At, Value: value.Of(b.Text())},
			Barrier:  entry.By.Barrier, Launch: cmd.At, Perhaps: entry.By.Hidden,
		}}
		switch isOwn := entry.By.Kind == fact.NotExported; {
		case isOwn && (cmd.Unseen == p.ledger.Listed || p.ledger.IsRead(ledger.Place{Name: name, At: b.At})):
			loss.Perhaps = cmp.Or(loss.Perhaps, cmd.Unseen)
		case !isOwn && cmd.Job && loss.Unless == ledger.Served: // this is no housekeeping
			loss.Unless = ledger.Nothing
		}
		if doubt := p.vars.DoubtOf(b); doubt != nil && entry.By.Kind == fact.NotExported { // unread code may export it
			loss.Perhaps = cmp.Or(loss.Perhaps, *doubt)
		}
		all = append(all, loss)
	}
	return all
}

// role tells a job from a tool that the script uses. The first is a launcher's, has a path, or is Python's.
func (p *process) role(cmd launcher.Command) fact.Role {
	switch {
	case cmd.Job:
		return fact.Job
	case cmd.Via != "":
		return fact.Program
	case len(cmd.Args) == 0:
		return fact.End
	case p.out == substitution:
		return fact.Helper
	}
	if program := wrapped(cmd.Args); isProgram(program) || cmd.Name() == value.Hole {
		return fact.Program
	}
	return fact.Helper
}

func isProgram(word value.Text) bool {
	return strings.HasPrefix(files.Base(word), "python") || strings.Contains(word.String(), "/")
}

// wrapped returns the word after a wrapper that is most like a program, or else the command's own.
func wrapped(args []value.Text) value.Text {
	if name := files.Base(args[0]); !slices.Contains(launcher.Wrappers, name) || name == "xargs" || name == "flock" {
		return args[0]
	}
	for _, word := range args[1:] {
		if !options.Is(word) && (isProgram(word) || utilities[files.Base(word)] || slices.Contains(servers, word.String())) {
			return word
		}
	}
	return args[0]
}

var (
	servers       = []string{"vllm", "sglang", "trtllm-serve", "text-generation-launcher"}
	systemFolders = []string{"/bin", "/sbin", "/usr/bin", "/usr/sbin", "/etc/init.d", "/opt/rocm/bin"}
)

func isLikeJob(args []value.Text) bool {
	if len(args) == 0 {
		return false
	}
	program := wrapped(args)
	isSystems := slices.Contains(systemFolders, path.Dir(program.String())) && !strings.HasPrefix(files.Base(program), "python")
	return isProgram(program) && !isSystems || slices.Contains(servers, program.String())
}

func task(args []value.Text) string {
	if len(args) == 0 {
		return ""
	}
	if strings.HasPrefix(files.Base(args[0]), "python") {
		return task(slices.DeleteFunc(slices.Clone(args[1:]), options.Is))
	}
	return files.Base(args[0])
}
