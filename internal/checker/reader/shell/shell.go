package shell

import (
	"cmp"
	"slices"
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
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// Read is the [fact.Reader] for scripts. One that launches nothing, such as a
// file to be sourced, has the environment at its end for its launch.
func Read(r *fact.Recorder, f *fact.File) error {
	return interpret(r, r.Tree, f.Whole(), nil, func(p *process) error {
		p.checkSaved(f)
		return p.runMain(f.Whole(), f.Name)
	})
}

// Embedded is Read for code that another language holds. It starts with the variables env,
// which are all that are known, and not only the followed ones.
func Embedded(r *fact.Recorder, code value.Text, env []fact.Variable) error {
	if strings.Contains(code.String(), "\r\n") { // these line ends are the other language's
		code = value.Concat(code.Split("\r", ""), "")
	}
	return interpret(r, r.Tree, code, env, func(p *process) error { return p.runMain(code, "") })
}

// Command records the launches of a container's command, or else the container's own launch. The command
// starts with the variables env. It runs among other files than ours, so none is opened.
// It fails only at a limit.
func Command(r *fact.Recorder, argv []value.Text, env []fact.Variable, own fact.Launch) error {
	first := len(r.Launches)
	if len(argv) > 0 && !options.Is(argv[0]) { // options are those of the image's entrypoint
		err := interpret(r, nil, argv[0], env, func(p *process) error {
			p.each(func() { p.start(launcher.Command{Args: argv, Env: p.vars.Env(), At: argv[0].At()}) })
			return nil
		})
		if err != nil {
			return err
		}
	}
	if len(r.Launches) > first {
		within(own, r.Launches[first:])
		return nil
	}
	own.Env = slices.DeleteFunc(slices.Clone(env), func(v fact.Variable) bool { return !r.Follows(v.Name) })
	r.Launches = append(r.Launches, own)
	return nil
}

// within makes launches those of a container. The last that is no helper has the container's role, or else the last.
func within(container fact.Launch, launches []fact.Launch) {
	main := &launches[len(launches)-1]
	for i := range launches {
		l := &launches[i]
		l.Sealed = l.Sealed || container.Sealed && len(l.Via) == 0
		l.Via, l.Open = append([]string{container.Label() + ":"}, l.Via...), cmp.Or(l.Open, container.Open)
		l.ManyHosts = l.ManyHosts || container.ManyHosts
		if l.Role != fact.Helper {
			main, l.Role = l, container.Role
		}
	}
	main.Role = container.Role
	if main.Job == 0 {
		main.Job, main.Part = container.Job, container.Part
	}
}

// interpret gives run the first process for some code, and commits the facts if all goes well.
func interpret(r *fact.Recorder, tree *textfile.Tree, code value.Text, env []fact.Variable, run func(*process) error) (err error) {
	m := state.NewMachine(r.Steps)
	defer func() {
		r.Steps = m.Steps
		switch passed := recover().(type) {
		case nil:
		case *fact.Error:
			passed.At, err = code.At(), passed
		default:
			panic(passed)
		}
	}()
	m.Spend(state.Parse + len(env))
	s := &session{
		m: m, ledger: ledger.New(r, m), files: files.New(r, tree, m, code.At().File),
		memory:  &launcher.Memory{Containers: map[string]environ.Env{}},
		sources: map[string]*source{}, sites: map[*syntax.Stmt]*site{},
	}
	if err = run(s.newProcess(environ.Of(s.ledger, env))); err == nil {
		s.ledger.Commit(code.At().File)
	}
	return err
}

// runMain runs the code that is being checked, as its scheduler would start it.
func (p *process) runMain(code value.Text, file string) error {
	src, err := p.parse(code, file)
	if err != nil {
		return err
	}
	p.sources[file] = src
	env := p.vars.Inherited
	p.each(func() { env = p.host().Submitted(launcher.Command{Env: p.vars.Inherited, At: code.At()}, code) })
	job := p.newProcess(env)
	job.name = file
	job.runScript(src, true)
	job.end(code)
	job.runUnvisited()
	return nil
}

// end deals with what is set when the main script ends. A file with no #! line that
// starts no launcher may be sourced, and so leaves its values to its caller.
func (p *process) end(code value.Text) {
	p.toEnd()
	p.m.Reach = state.Live
	anyProgram, leavesValues := p.ledger.HasProgram(0), false
	isJob := anyProgram && strings.HasPrefix(code.String(), "#!") ||
		slices.ContainsFunc(p.ledger.Launches, func(l ledger.Launch) bool { return l.Launched })
	for _, name := range p.ledger.Names() {
		for _, b := range p.vars.Get(name).Values {
			p.ledger.Note(name, b.At, ledger.Lasts)
			switch {
			case !b.Has(state.Defined) || p.ledger.Was(name, b.At, ledger.Used) || !p.vars.Cell(name).Changed():
			case b.Has(state.Exported) && !isJob:
				leavesValues = true
			case b.Has(state.Exported):
				p.ledger.Lose(name, b, fact.AfterLaunch)
			case !p.ledger.Was(name, b.At, ledger.Read): // or else the script has used it in some other way
				p.ledger.Lose(name, b, fact.NotExported)
			}
		}
	}
	if !anyProgram || leavesValues {
		at := cmp.Or(code.From(len(strings.TrimRight(code.String(), "\r\n"))-1).At(), code.At())
		at.Start = at.End
		p.launch(launcher.Command{Env: p.vars.Env(), At: at})
		end := &p.ledger.Launches[p.ledger.Mark()-1]
		end.Program, end.Lost = "end of the script", nil
	}
}

// toEnd takes a process to the state in which it ends, and reports whether it has one.
// If the end of its code is not reached, that is the state at its last exit.
func (p *process) toEnd() bool {
	if !p.m.IsLive() && p.atExit != nil {
		for _, name := range p.ledger.Names() {
			p.vars.Cell(name).Put(cmp.Or(p.atExit[name], environ.Unset))
		}
		p.m.Reach = state.Live
	}
	return p.m.IsLive()
}

// runUnvisited runs, as unreachable code, the statements with settings in them that control never came
// to: functions that nothing calls, and what follows an exit.
func (p *process) runUnvisited() {
	p.out, p.frames = unknownCaller, nil
	for len(p.ran) > 0 { // that code may source more
		src := p.ran[0]
		p.ran = p.ran[1:]
		p.enter(src, func() { syntax.Walk(src.Tree, p.runIfUnvisited) })
	}
}

func (p *process) runIfUnvisited(n syntax.Node) (descend bool) {
	st, _ := n.(*syntax.Stmt)
	decl, isFunction := n.(*syntax.FuncDecl)
	if isFunction {
		st = decl.Body
	}
	if st == nil {
		return true
	}
	if s := p.site(p.src, st); s.visited || !s.mentions {
		return s.mentions
	}
	defer p.m.Fork().Back()
	p.m.Reach = state.Unreachable
	if isFunction {
		f := &function{body: st, src: p.src}
		p.summarize(f)
		if !f.mustRun { // it launches nothing itself
			p.ledger.Uncalled = append(p.ledger.Uncalled, p.src.At(st))
		}
		p.vars.Cell("@").Put(environ.Outside)
		p.runFunction(f)
	} else {
		p.statement(st)
	}
	return true
}
