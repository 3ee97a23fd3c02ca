package shell

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/budget"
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
	return interpret(r, r.Tree, files.Whole(f), nil, func(p *process) error {
		p.name = f.Name
		p.checkSaved(f)
		return p.runMain(files.Whole(f))
	})
}

// Embedded is Read for code that another language holds. It starts with the variables env,
// which are all that are known, and not only the followed ones.
func Embedded(r *fact.Recorder, code value.Text, env []fact.Variable) error {
	if strings.Contains(code.String(), "\r\n") { // these line ends are the other language's
		code = value.Concat(code.Split("\r", ""), "")
	}
	return interpret(r, r.Tree, code, env, func(p *process) error { return p.runMain(code) })
}

// Command records the launches of a container's command, or else the container's own launch. The command
// starts with the variables env. It runs among other files than ours, so none is opened.
// It fails only if the commands of the file have together taken too many steps.
func Command(r *fact.Recorder, argv []value.Text, env []fact.Variable, own fact.Launch) error {
	first := len(r.Launches)
	if len(argv) > 0 && !options.Is(argv[0]) { // options are those of the image's entrypoint
		err := interpret(r, nil, argv[0], env, func(p *process) error {
			p.each(func() { p.start(launcher.Command{Args: argv, Env: p.env(), At: argv[0].At()}) })
			return nil
		})
		if r.Steps > budget.MaxSteps {
			return err
		}
		if failed, ok := errors.AsType[*fact.Error](err); ok {
			r.Gaps, own.Open = append(r.Gaps, fact.Gap{Kind: fact.WholeCommand, At: argv[0].At(), Why: failed.Reason}), failed.Reason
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

// within makes launches those of a container. One at least has the container's role.
func within(container fact.Launch, launches []fact.Launch) {
	last := len(launches) - 1
	for i, l := range launches {
		if l.Role != fact.Helper {
			last = i
		}
	}
	for i := range launches {
		l := &launches[i]
		l.Sealed = l.Sealed || container.Sealed && len(l.Via) == 0
		l.Via, l.Open = append([]string{container.Label() + ":"}, l.Via...), cmp.Or(l.Open, container.Open)
		l.ManyHosts = l.ManyHosts || container.ManyHosts
		if l.Role != fact.Helper || i == last {
			l.Role = container.Role
		}
	}
	if launches[last].Job == 0 {
		launches[last].Job, launches[last].Part = container.Job, container.Part
	}
}

// interpret gives run the first process for some code, and commits the facts if all goes well.
func interpret(r *fact.Recorder, tree *textfile.Tree, code value.Text, env []fact.Variable, run func(*process) error) (err error) {
	m := state.NewMachine(budget.New(r.Steps, code.At()))
	defer func() { r.Steps = m.Spent() }()
	defer budget.Catch(&err)
	m.Spend(budget.Parse + len(env))
	s := &session{
		m: m, ledger: ledger.New(r, m), files: files.New(r, tree, m, code.At().File), memory: launcher.NewMemory(),
		sources: map[string]*source{}, visited: map[*syntax.Stmt]bool{}, coarse: map[syntax.Node]*bool{},
	}
	if err := run(s.newProcess(environ.Of(s.ledger, env), files.Start)); err != nil {
		return err
	}
	s.ledger.Commit()
	return nil
}

// runMain runs the code that is being checked, as its scheduler would start it.
func (p *process) runMain(code value.Text) error {
	src, err := p.parse(code, p.name)
	if err != nil {
		return err
	}
	p.sources[p.name], src.running = src, true
	env := p.vars.Inherited
	p.each(func() { env = p.host(nil).Submitted(launcher.Command{Env: p.vars.Inherited, At: code.At()}, code) })
	job := p.newProcess(env, files.Start)
	job.name = p.name
	job.lateDirectives(src)
	job.runFile(src)
	job.end(code)
	job.runUnvisited()
	return nil
}

// checkSaved records a way of saving a file that a shell chokes on.
func (s *session) checkSaved(f *fact.File) {
	start := value.Span{File: f.Name, Line: 1}
	if f.Mark != "" {
		s.ledger.Flaw(fact.Flaw{Kind: fact.ByteOrderMark, At: start})
	}
	if f.BareCR {
		s.ledger.Flaw(fact.Flaw{Kind: fact.BareCR, At: start})
	}
	if i := strings.Index(f.Text, "\r\n"); i >= 0 {
		s.ledger.Flaw(fact.Flaw{Kind: fact.CRLF, At: files.Whole(f).Slice(i, i+1).At()})
	}
}
