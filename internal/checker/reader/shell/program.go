package shell

import (
	"cmp"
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
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

// start follows a command to the program that it runs in the end.
func (p *process) start(cmd launcher.Command) {
	if len(cmd.Args) == 0 {
		p.launch(cmd)
		return
	}
	defer p.m.Nest()()
	p.m.Spend(len(cmd.Args))
	p.started = p.started || !options.Is(cmd.Args[0])
	isPath := cmd.Via != "" || strings.ContainsAny(cmd.Args[0].String(), "/"+value.Hole)
	switch {
	case slices.Contains(launcher.Shells, cmd.Name()):
		p.childShell(cmd)
	case launcher.Knows(cmd.Args):
		p.follow(cmd)
	case isUtility(cmd):
		p.utility(cmd)
	case p.isMisspelledAssignment(cmd.Args):
	case cmd.Batch || isPath && p.isAmongOurFiles(cmd) && p.files.Form(cmd.Args[0]) == language.Shell:
		p.callScript(cmd) // its arguments are its own, whatever they are
	case p.unwrap(cmd):
	case isNamedLikeScript(cmd.Args[0]):
		p.callScript(cmd)
	default:
		p.unknownProgram(cmd)
	}
}

func isNamedLikeScript(word value.Text) bool {
	return !options.Is(word) && !strings.Contains(word.String(), "=") && language.Named(files.Base(word)).Form == language.Shell
}

func isWrapper(word value.Text) bool { return slices.Contains(launcher.Wrappers, files.Base(word)) }

// unwrap follows a launcher or a script among the words of a program that we do not know, and reports whether there
// is one. Whatever stands before it, such as numactl or a profiler, is taken to pass its environment on.
func (p *process) unwrap(cmd launcher.Command) bool {
	wraps, onlyWrappers := cmd.Name() == value.Hole || isWrapper(cmd.Args[0]), true
	for i := 1; i < len(cmd.Args); i++ {
		before, inner := cmd.Args[i-1], cmd.Args[i:]
		onlyWrappers = onlyWrappers && (strings.IndexAny(before.String(), "-0123456789") == 0 || isWrapper(before))
		if !onlyWrappers && takesValue(before.String()) || !startsAnother(inner) && (!wraps || !isNamedLikeScript(inner[0])) {
			continue
		}
		p.ledger.Escape(cmd.Args[:i]...)
		cmd.Args = slices.Clone(inner)
		for k, word := range inner {
			if !onlyWrappers && p.ledger.Mentions(word) { // in "tool env N=v", it may be the tool's own, so no edit is safe
				cmd.Args[k] = word.With(value.Borrowed)
			}
			if start, _, filledIn := cmd.Args[k].Cut("{}"); filledIn { // by xargs, parallel or find
				cmd.Args[k] = append(start, value.Unknown(value.Template.At(word.At()))...)
			}
		}
		p.start(cmd)
		return true
	}
	return false
}

// takesValue reports whether a word is a long option that may take the next.
func takesValue(word string) bool {
	return strings.HasPrefix(word, "--") && !complete().MatchString(word)
}

var complete = lazy.Regexp(`=|^--(args|no[-_]python|no-capture-output|localalloc)?$`)

// startsAnother tells a launcher or a shell from a word in a list, as in "install dash python3".
func startsAnother(args []value.Text) bool {
	if len(args) > 1 && slices.Contains(launcher.Shells, files.Base(args[0])) {
		return options.Is(args[1]) || strings.ContainsAny(args[1].String(), "./"+value.Hole)
	}
	return len(args) > 1 && !options.Is(args[0]) && launcher.Knows(args)
}

// unknownProgram records a launch, and has the settings in its arguments checked.
func (p *process) unknownProgram(cmd launcher.Command) {
	program, escaped := cmd.Args[0], []value.Text{}
	if options.Is(program) && !program[0].Has(value.Borrowed) && (p.started || p.name != "") { // a document may show only options
		kind := fact.BrokenLine
		if cmd.Elsewhere {
			kind = fact.OptionAsProgram
		}
		cmd.Args = p.checkArguments(kind, program, cmd.Args)
	}
	for _, arg := range cmd.Args {
		p.ledger.Consume(arg, ledger.Given)
		name, t, assigns := arg.Cut("=")
		if assigns && program.String() == value.Hole && cmd.Via == "" && p.ledger.LikeSetting(name.String()) {
			given := state.Only(p.vars.Bind(name.With(value.Borrowed), state.Holding(t, state.Delivered))) // it may well be a launcher
			p.m.Spend(cmd.Env.Size())
			cmd.Env = cmd.Env.With(name.String(), cmd.Env.Get(name.String()).Or(given, program.Reason()))
			continue
		}
		escaped = append(escaped, arg)
		if isNamedLikeScript(arg) {
			p.codeText(arg) // so that its literals are checked
		}
	}
	p.ledger.Escape(escaped...)
	p.ledger.Escape(cmd.Input)
	p.launch(cmd)
}

// launch records what a program gets, and what was lost on the way to it.
func (p *process) launch(cmd launcher.Command) {
	p.printUnknown()
	if !p.m.IsLive() {
		return
	}
	l := ledger.Launch{Launched: cmd.Via != "", Started: p.m.Tick(), Main: cmd.Main, Got: map[ledger.Place]bool{}, Launch: fact.Launch{
		At: cmd.At, Role: p.role(cmd), Open: cmd.Env.Open, Sealed: cmd.Env.Sealed, ManyHosts: cmd.ManyHosts,
	}}
	l.LikeJob = isLikeJob(cmd.Args) && !pythonChore().MatchString(line(cmd.Args))
	if cmd.Via != "" {
		l.Via = []string{cmd.Via}
	}
	if cmd.Caller != "" {
		l.Via = append(l.Via, cmd.Caller+":")
	}
	if len(cmd.Args) > 0 {
		l.Program, l.Task = value.Shown(cmd.Args[0].String()), task(cmd.Args)
		if cmd.HideProgram {
			l.Program = value.Elision
		}
	}
	l.Respelled = fact.Respelled
	if cmd.Env.Filtered {
		l.Respelled = fact.Filtered
	}
	for _, name := range p.ledger.Names() {
		p.m.Spend(8)
		entry := cmd.Env.Find(name)
		entry.Set = p.m.Possible(entry.Set)
		if entry.May(state.Defined) {
			p.deliver(&l, name, entry.Set)
		}
		if entry.Lost != nil {
			p.lose(&l, name, entry, cmd)
		}
	}
	if l.Env == nil {
		l.Respelled = fact.AsWritten
	}
	p.ledger.Launch(l)
}

func (p *process) deliver(l *ledger.Launch, name string, all *state.Set) {
	v := fact.Variable{Name: name, Value: value.Value{Why: all.Why}}
	for _, b := range all.Values {
		if !b.Has(state.Defined) {
			v.Value.MayBeUnset = true
			continue
		}
		if len(b.Items) > 1 {
			p.notSet(fact.ExportedArray, value.Computed(name, b.At), "")
		}
		if b.Doubt != nil { // the value was checked, and the note on the unread code stands for the rest
			v.Value.MayBeUnset, v.Value.Why = true, *b.Doubt
		}
		v.At, v.Value.Texts = b.At, append(v.Value.Texts, b.Text())
		l.Got[ledger.Place{Name: name, At: b.At}], l.Newest = true, max(l.Newest, b.Born)
		if !b.Has(state.Respelled) {
			l.Respelled = fact.AsWritten
		}
	}
	l.Env = append(l.Env, v)
	for shell := p; shell != nil; shell = shell.parent { // so that N=1; N=2 ./app loses nothing
		p.m.Spend(1)
		p.ledger.NoteAll(name, shell.vars.Get(name), ledger.Used)
	}
}

func (p *process) lose(l *ledger.Launch, name string, entry environ.Entry, cmd launcher.Command) {
	for _, b := range p.m.Possible(entry.Lost).Values {
		// The same statement may run again beyond the barrier, in a file that both sides source.
		if !b.Has(state.Defined) || entry.Any(func(got state.Binding) bool { return got.At == b.At && got.Born > b.Born }) {
			continue
		}
		loss := ledger.Loss{Loss: ledger.Stopped(name, b, entry.By.Barrier), Unless: entry.By.Unless}
		loss.Launch, loss.Perhaps = cmd.At, entry.By.Hidden
		isOwn := entry.By.Kind == fact.NotExported
		if !isOwn { // a branch or unread code past the barrier may set it
			loss.Perhaps = cmp.Or(loss.Perhaps, entry.Why, cmd.Unread)
		}
		switch {
		case isOwn && b.Doubt != nil: // unread code may export it
			loss.Perhaps = *b.Doubt
		case isOwn && (cmd.UnknownWords == p.ledger.Listed || p.ledger.Was(name, b.At, ledger.Read)):
			loss.Perhaps = cmp.Or(loss.Perhaps, cmd.UnknownWords)
		case cmd.Cluster: // a job may bring it to the node
			loss.Unless, loss.Perhaps = ledger.Nothing, value.UsedElsewhere.At(cmd.At)
		case cmd.Env.Open.Cause == value.UnreadFile: // a script that is not read may set it again
		case cmd.Job && loss.Unless == ledger.UsedElsewhere: // this is no housekeeping
			loss.Unless = ledger.Nothing
		}
		l.Lost = append(l.Lost, loss)
	}
}

// role tells a job from a tool that the script uses.
func (p *process) role(cmd launcher.Command) fact.Role {
	switch {
	case cmd.Job:
		return fact.Job
	case cmd.Via != "":
		return fact.Program
	case len(cmd.Args) == 0:
		return fact.End
	case p.out != substitution && (isLikeJob(cmd.Args) || cmd.Name() == value.Hole):
		return fact.Program
	}
	return fact.Helper
}

// isLikeJob reports whether a program is Python or a server of models, or has a path that is not the system's. It looks behind a wrapper.
func isLikeJob(args []value.Text) bool {
	for _, word := range args {
		if isPython(word) || jobProgram().MatchString(word.String()) && !systemProgram().MatchString(word.String()) {
			return true
		}
		if !isWrapper(args[0]) || hasWord(args[:1], "xargs", "flock") || utilities[word.String()] {
			break
		}
	}
	return false
}

var (
	jobProgram    = lazy.Regexp(`^([^-].*/|/|(vllm|sglang|trtllm-serve|text-generation-launcher)$)`)
	systemProgram = lazy.Regexp(`^/((usr/)?s?bin|etc/init\.d|opt/rocm/bin)/[^/]*$`)
	// pythonChore matches a Python that installs something, or is given its code and no file.
	pythonChore = lazy.Regexp(`^\S*python\S* (-c?|(-\S+ )*(pip|venv))( |$)`)
)

func isPython(word value.Text) bool { return strings.HasPrefix(files.Base(word), "python") }

// task returns the base name of a program, or of the script that Python runs.
func task(args []value.Text) string {
	if i := slices.IndexFunc(args, func(word value.Text) bool { return !isPython(word) && !options.Is(word) }); i >= 0 {
		return files.Base(args[i])
	}
	return ""
}
