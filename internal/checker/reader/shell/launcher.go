package shell

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/environ"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/launcher"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/options"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/state"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// service is the [launcher.Shell] of a process.
type service struct{ *process }

func (p *process) host() *launcher.Host {
	return &launcher.Host{
		Shell: service{p}, Machine: p.m, Ledger: p.ledger, Vars: p.vars, Memory: p.memory,
		Files: p.files,
	}
}

// follow has a launcher deal with cmd.
func (p *process) follow(cmd launcher.Command) {
	h := p.host()
	for i, word := range append(slices.Clip(cmd.Args[1:]), cmd.Input) {
		if slices.ContainsFunc(word, func(p value.Piece) bool { return p.Is(value.OwnExport) }) {
			cmd.Env = cmd.Env.Respelled()
		}
		if mayHoldVariables(word) {
			h.Listed = p.ledger.Listed
			isValue := options.Is(cmd.Args[i]) && !strings.Contains(cmd.Args[i].String(), "=") // of the word before
			if !isValue && state.MayBeWords(word) {
				cmd.UnknownWords = word.Reason()
			}
		}
	}
	cmd.UnknownWords = cmp.Or(h.Listed, cmd.UnknownWords)
	h.Follow(cmd)
	p.printUnknown()
}

// mayHoldVariables reports whether a text has a hole that the script may have made from its variables.
func mayHoldVariables(t value.Text) bool {
	return slices.ContainsFunc(t, func(p value.Piece) bool {
		return p.Why != nil && !p.IsPlace() && !p.Is(value.Outside) && !p.Is(value.Argument)
	})
}

func (s service) Start(parts ...launcher.Command) {
	job := s.m.Steps // no other job of the source has this number
	for i, part := range parts {
		first := s.ledger.Mark()
		s.start(part)
		// Of a script's launches, the last is the rank.
		if made := s.ledger.Launches[first:]; len(parts) > 1 && len(made) > 0 && made[len(made)-1].Job == 0 {
			made[len(made)-1].Job, made[len(made)-1].Part = job, cmp.Or(part.Part, "part "+strconv.Itoa(i+1))
		}
	}
}

func (s service) Run(cmd launcher.Command, code value.Text) { s.runString(cmd, code, nil, nil) }

func (s service) Output(name value.Text, env environ.Env) (value.Text, value.Reason) {
	src, why := s.parseFile(name)
	if src == nil {
		return nil, why
	}
	defer s.ledger.Drop(s.ledger.Mark())
	child := s.newProcess(env)
	child.name, child.depth = src.file, s.depth
	if !src.running {
		if t, known := child.output(name.At(), func() { child.runFile(src) }); known {
			return t.With(value.Borrowed), value.Reason{}
		}
	}
	return nil, value.Command.Of("whose output it passes on", name.At())
}
