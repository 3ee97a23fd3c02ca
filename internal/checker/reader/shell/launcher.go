package shell

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/environ"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/files"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/launcher"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/options"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/state"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// service is the [launcher.Shell] for one command.
type service struct {
	p       *process
	at      value.Span
	started bool
	passed  map[value.Span]bool // the pieces of the words that it has started something with
}

func (p *process) host(s launcher.Shell) *launcher.Host {
	return &launcher.Host{Shell: s, Machine: p.m, Ledger: p.ledger, Vars: p.vars, Memory: p.memory}
}

// follow has a launcher deal with cmd.
func (p *process) follow(follow launcher.Launcher, cmd launcher.Command) {
	s := &service{p: p, at: cmd.At, passed: map[value.Span]bool{}}
	h := p.host(s)
	if slices.ContainsFunc(cmd.Args, hasUnknownText) {
		h.Listed = p.ledger.Listed
	}
	cmd.Unseen = cmp.Or(h.Listed, unseenWords(cmd.Args), cmd.Unseen)
	if hasHole(cmd.Args, value.OwnExport) {
		cmd.Env = cmd.Env.Respelled()
	}
	follow(h, cmd)
	// Words that the launcher has taken for its own may hold settings too.
	isPassed := func(piece value.Piece) bool { return s.passed[piece.At] }
	for _, arg := range cmd.Args {
		if !slices.ContainsFunc(arg, isPassed) {
			p.ledger.Hand(arg)
		}
	}
	if !s.started {
		p.ledger.Hand(cmd.Input)
		p.printUnknown()
	}
}

// hasUnknownText reports whether a word has a hole that the script may have made from its variables.
func hasUnknownText(word value.Text) bool {
	return slices.ContainsFunc(word, func(p value.Piece) bool {
		return p.S == value.Hole && !files.IsPlace(p) && p.Why.Cause != value.Outside && p.Why.Cause != value.Argument
	})
}

// unseenWords returns the reason of such a hole, if it stands where any number of options could.
func unseenWords(args []value.Text) value.Reason {
	for i := 1; i < len(args); i++ {
		isValue := options.Is(args[i-1]) && !strings.Contains(args[i-1].String(), "=")
		if !isValue && environ.MayBeWords(args[i]) && hasUnknownText(args[i]) {
			return args[i].Reason()
		}
	}
	return value.Reason{}
}

func (s *service) pass(words ...value.Text) {
	s.started = true
	for _, word := range words {
		for _, piece := range word {
			s.passed[piece.At] = true
		}
	}
}

func (s *service) Start(parts ...launcher.Command) {
	job := s.p.m.Tick()
	for _, part := range parts {
		first := s.p.ledger.Mark()
		s.pass(part.Args...)
		s.p.start(part)
		// Of a script's launches, the last is the rank.
		if made := s.p.ledger.Since(first); len(parts) > 1 && len(made) > 0 && made[len(made)-1].Job == 0 {
			made[len(made)-1].Job, made[len(made)-1].Part = job, part.Part
		}
	}
}

func (s *service) Run(cmd launcher.Command, code value.Text) {
	s.pass(code)
	s.p.runString(cmd, code, func(child *process) { child.vars.SetArguments(nil) })
}

func (s *service) Output(name value.Text, env environ.Env) (value.Text, value.Reason) {
	p := s.p
	src, why := p.parseFile(name)
	if src == nil {
		return nil, why
	}
	why = value.Reason{Cause: value.Command, Subject: "whose output it passes on", At: name.At()}
	if src.running {
		return nil, why
	}
	src.running = true
	first, child := p.ledger.Mark(), p.newProcess(env, p.folder())
	child.name, child.depth = src.file, p.depth
	output := child.capture(substitution, nothing, func() { child.subshellAt(s.at, func() { child.runFile(src) }) })
	src.running = false
	p.ledger.Drop(first)
	if output.Any(files.IsOpaque) {
		return nil, why
	}
	return state.Pick(p.m, output).Text.With(value.Borrowed), value.Reason{}
}

func (s *service) Source(name value.Text, env environ.Env) environ.Env {
	child := s.p.newProcess(env, s.p.folder())
	child.depth = s.p.depth
	var after environ.Env
	s.p.m.Isolate(func() {
		child.vars.ExportAll.Set(state.Exact[bool]{Is: true})
		child.include(launcher.Command{Args: []value.Text{nil, name}, At: s.at})
		after = child.vars.Frozen()
	})
	return after
}

func (s *service) Read(name value.Text) (value.Text, value.Reason) {
	text, why := s.p.files.Read(s.p.folder(), name)
	s.p.m.Spend(text.Size() / 4)
	return text, why
}
