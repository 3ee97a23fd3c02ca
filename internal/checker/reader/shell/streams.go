package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/environ"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/files"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/script"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/state"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// sink is where a command's output goes.
type sink uint8

const (
	terminal      sink = iota
	substitution       // $(...)
	captured           // a file or a pipe, so it may be a job
	elsewhere          // the same, after exec; what it holds is not kept
	unknownCaller      // of code that this script never runs
)

// streams holds the standard streams of a process.
type streams struct {
	out   sink
	depth int // how many of the session's captures are in use
	// substituting means that the output ends up in $(...) or <(...), perhaps through pipes.
	substituting bool
	// piped is the output of the stage before, until the next command takes it.
	piped *state.Set
}

// capture returns what body adds to start.
func (p *process) capture(out sink, start *state.Set, body func()) *state.Set {
	if p.depth == len(p.captures) {
		p.captures = append(p.captures, p.m.Cell(files.Empty))
	}
	outer, cell := p.streams, p.captures[p.depth]
	p.out, p.depth, p.substituting, cell.Shared = out, p.depth+1, p.substituting || out == substitution, true
	cell.Put(start)
	body()
	defer cell.Put(files.Empty)
	p.streams = outer
	return cell.Get()
}

// keepsOutput reports whether output is being captured, and may yet be known.
func (p *process) keepsOutput() bool {
	return (p.out == substitution || p.out == captured) && p.captures[p.depth-1].Saved() != files.Opaque
}

// write adds to the output that is being captured, if any is. Nil is a text that is not known.
func (p *process) write(t value.Text) {
	const maxOutputs = 8
	if !p.keepsOutput() {
		return
	}
	cell := p.captures[p.depth-1]
	before := cell.Get()
	first := before.Values[0].Text()
	if t == nil || !before.Must(state.Complete) || len(before.Values) > maxOutputs ||
		len(first) > environ.MaxPieces || first.Size() > environ.MaxSize {
		cell.Put(files.Opaque)
		return
	}
	cell.Put(before.Map(func(b *state.Binding) {
		p.m.Spend(1 + len(b.Text())/4)
		b.Items = []value.Text{slices.Concat(b.Text(), t)}
	}))
}

func (p *process) printUnknown() { p.write(nil) }

// print takes a command's output. If that is nil, it is not known, but is made from some words.
func (p *process) print(output value.Text, words ...value.Text) {
	p.write(output)
	if output == nil {
		output = value.Concat(words, " ")
	}
	switch {
	case !p.m.IsLive() && !p.inUnreachable && output.Has(value.Default): // a trial that only checks an unused default
	case p.out == terminal:
		p.ledger.Show(output)
	case p.out == captured || p.out == elsewhere:
		p.ledger.Write(output)
	case p.out == unknownCaller:
		p.ledger.MayEscape(output)
	}
}

// output returns what a subshell prints in this trial, if that is known.
func (p *process) output(at value.Span, body func()) (value.Text, bool) {
	all := p.capture(substitution, files.Empty, func() { p.subshell(at, body) })
	if !all.Must(state.Complete) {
		return nil, false
	}
	if all.Any(func(b state.Binding) bool { return !b.Text().Known() }) { // in $(cd "$dir" && pwd), the hole stands for no output too
		all = all.Without(func(b state.Binding) bool { return b.Text() == nil })
	}
	b := p.m.Pick(all)
	return b.Text(), b.Has(state.Complete)
}

// Substitute implements [expansion.Shell].
func (p *process) Substitute(list []*syntax.Stmt, at value.Span) value.Text {
	if t, known := p.output(at, func() { p.statements(list) }); known {
		return t.TrimRight("\n")
	}
	return value.Unknown(value.Command.Of(script.Substitution(list), at))
}

// redirection is what the redirections of one command come to.
type redirection struct {
	input      value.Text // nil if it is not known
	toTerminal bool
	file       *files.Target // that gets the output
	start      *state.Set    // what the file holds before
}

func (p *process) redirection(all []*syntax.Redirect) (d redirection) {
	for _, r := range all {
		switch r.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			d.input = p.expand.Document(r)
		case syntax.WordHdoc:
			d.input = slices.Concat(p.expand.Word(r.Word), value.Computed("\n", p.src.At(r.Word)))
		case syntax.RdrIn:
			d.input = p.codeText(p.expand.Word(r.Word))
		case syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.DplOut, syntax.RdrAll, syntax.AppAll:
			target := p.expand.Word(r.Word)
			switch name := target.String(); {
			case r.N != nil && r.N.Value != "1", name == "/dev/stdout":
			case slices.Contains([]string{"2", "/dev/null", "/dev/stderr", "/dev/tty"}, name):
				d.toTerminal, d.file = true, nil
			default:
				d.file, d.start = p.files.Target(target), files.Empty
				if r.Op == syntax.AppOut || r.Op == syntax.AppAll {
					d.start = d.file.Content()
				}
				d.file.Write(files.Opaque) // until the command has ended
			}
		}
	}
	return d
}

func (p *process) redirect(d redirection, body func()) {
	switch outer := p.out; {
	case d.file != nil:
		d.file.Write(p.capture(captured, d.start, body))
	case d.toTerminal:
		p.out = terminal
		body()
		p.out = outer
	default:
		body()
	}
}

// redirectShell is an exec with no command. A capture that is under way may get the output back.
func (p *process) redirectShell(d redirection) {
	p.printUnknown()
	if d.file != nil {
		p.out = elsewhere
	} else if d.toTerminal {
		p.out = terminal
	}
}

func (p *process) pipeline(c *syntax.BinaryCmd) {
	at := p.src.At(c)
	p.piped = p.capture(captured, files.Empty, func() { p.subshell(at, func() { p.statement(c.X) }) })
	p.subshell(at, func() { p.statement(c.Y) })
	p.piped = nil
	p.m.SetStatus(state.Maybe)
}
