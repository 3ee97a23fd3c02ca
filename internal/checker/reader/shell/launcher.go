package shell

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/environ"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/files"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/launcher"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/options"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// service is the [launcher.Shell] of a process.
type service struct{ *process }

func (p *process) host() *launcher.Host {
	return &launcher.Host{
		Shell: service{p}, Machine: p.m, Ledger: p.ledger, Vars: p.vars, Memory: p.memory,
		Files: p.files, Folder: p.folder,
	}
}

// follow has a launcher deal with cmd.
func (p *process) follow(cmd launcher.Command) {
	h := p.host()
	var unseen value.Reason
	for i := 1; i < len(cmd.Args); i++ {
		word, before := cmd.Args[i], cmd.Args[i-1]
		if slices.ContainsFunc(word, func(p value.Piece) bool { return p.Is(value.OwnExport) }) {
			cmd.Env = cmd.Env.Respelled()
		}
		if !slices.ContainsFunc(word, mayHoldVariables) {
			continue
		}
		h.Listed = p.ledger.Listed
		isValue := options.Is(before) && !strings.Contains(before.String(), "=")
		if !isValue && environ.MayBeWords(word) {
			unseen = cmp.Or(unseen, word.Reason())
		}
	}
	if slices.ContainsFunc(cmd.Input, mayHoldVariables) {
		h.Listed = p.ledger.Listed
	}
	cmd.Unseen = cmp.Or(h.Listed, unseen, cmd.Unseen)
	h.Follow(cmd)
	p.printUnknown()
}

// mayHoldVariables reports whether a piece is a hole that the script may have made from its variables.
func mayHoldVariables(p value.Piece) bool {
	return p.S == value.Hole && !files.IsPlace(p) && !p.Is(value.Outside) && !p.Is(value.Argument)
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
	child := s.newProcess(env, s.folder())
	child.name, child.depth = src.file, s.depth
	if !src.running {
		if t, known := child.output(name.At(), func() { child.runFile(src) }); known {
			return t.With(value.Borrowed), value.Reason{}
		}
	}
	return nil, value.Reason{Cause: value.Command, Subject: "whose output it passes on", At: name.At()}
}
