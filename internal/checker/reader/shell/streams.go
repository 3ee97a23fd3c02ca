package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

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
	piped *state.Set[files.Content]
}

var (
	nothing = state.Only(files.Content{})
	opaque  = state.Only(files.Content{Opaque: true})
)

// capture returns what body adds to start.
func (p *process) capture(out sink, start *state.Set[files.Content], body func()) *state.Set[files.Content] {
	if p.depth == len(p.captures) {
		p.captures = append(p.captures, state.NewSharedCell(p.m, nothing))
	}
	outer, cell := p.streams, p.captures[p.depth]
	p.out, p.depth, p.substituting = out, p.depth+1, p.substituting || out == substitution
	cell.Put(start)
	body()
	output := cell.Get()
	cell.Put(nothing)
	p.streams = outer
	return output
}

func (p *process) write(more files.Content) {
	const maxOutputs = 8
	if p.out != substitution && p.out != captured {
		return
	}
	cell := p.captures[p.depth-1]
	switch before := cell.Get(); {
	case before == opaque:
	case more.Opaque || len(before.Values) > maxOutputs || before.Any(files.IsOpaque):
		cell.Put(opaque)
	default:
		p.m.Spend(len(before.Values) * (1 + len(before.Values[0].Text)/4))
		cell.Put(before.Map(func(c files.Content) files.Content { return c.Append(more) }))
	}
}

// print takes a command's output.
func (p *process) print(t value.Text) {
	p.write(files.Content{Text: t, Taint: p.m.Taint})
	p.show(t)
}

func (p *process) printUnknown() { p.write(files.Content{Opaque: true}) }

// show accounts for the mentions in text that is printed in some form.
func (p *process) show(t value.Text) {
	switch p.out {
	case terminal:
		p.ledger.Print(t)
	case captured, elsewhere:
		p.ledger.Hand(t)
	case unknownCaller:
		p.ledger.HandPerhaps(t)
	}
}

// Substitute implements [expansion.Shell].
func (p *process) Substitute(list []*syntax.Stmt, at value.Span) value.Text {
	output := p.capture(substitution, nothing, func() { p.subshellAt(at, func() { p.statements(list) }) })
	unknown := value.Unknown(value.Reason{Cause: value.Command, Subject: script.Substitution(list), At: at})
	if output.Any(files.IsOpaque) {
		return unknown
	}
	c := state.Pick(p.m, output)
	if c.Opaque {
		return unknown
	}
	// In $(cd "$dir" && pwd), the hole stands for the empty output too.
	if i := slices.IndexFunc(output.Values, func(c files.Content) bool { return !c.Text.Known() }); i >= 0 && c.Text == nil {
		c = output.Values[i]
	}
	p.m.Taint = p.m.Taint.With(c.Taint)
	return c.Text.TrimRight("\n")
}

// redirection is what the redirections of one command come to.
type redirection struct {
	input      value.Text // nil if it is not known
	toTerminal bool
	file       value.Text // that gets the output
	folder     files.Place
	appends    bool
}

func (p *process) redirection(all []*syntax.Redirect) (d redirection) {
	e := p.expander()
	for _, r := range all {
		switch r.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			d.input = e.Document(r)
		case syntax.WordHdoc:
			d.input = slices.Concat(e.Word(r.Word), value.Computed("\n", p.src.At(r.Word)))
		case syntax.RdrIn:
			d.input = p.scriptText(e.Word(r.Word))
		case syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.DplOut, syntax.RdrAll, syntax.AppAll:
			target := e.Word(r.Word)
			switch name := target.String(); {
			case r.N != nil && r.N.Value != "1", name == "/dev/stdout":
			case r.Op == syntax.DplOut && name == "2", name == "/dev/null", name == "/dev/stderr", name == "/dev/tty":
				d.toTerminal, d.file = true, nil
			default:
				d.toTerminal, d.file, d.folder = false, append(value.Text{}, target...), p.folder()
				d.appends = r.Op == syntax.AppOut || r.Op == syntax.AppAll
			}
		}
	}
	return d
}

func (p *process) redirect(d redirection, body func()) {
	switch {
	case d.file != nil:
		start := nothing
		if d.appends {
			start = p.files.Before(d.folder, d.file)
		}
		p.files.Spoil(d.folder, d.file) // for a jump out of body
		p.files.Write(d.folder, d.file, p.capture(captured, start, body))
	case d.toTerminal:
		outer := p.out
		p.out = terminal
		body()
		p.out = outer
	default:
		body()
	}
}

// redirected runs one trial of a simple command, which is given its input.
func (p *process) redirected(all []*syntax.Redirect, body func(input value.Text)) {
	d := p.redirection(all)
	p.redirect(d, func() { body(d.input) })
}

// redirectedAsWhole is redirected for a compound command, which is not run again for each name that its file may have.
func (p *process) redirectedAsWhole(all []*syntax.Redirect, body func()) {
	var d redirection
	if len(all) > 0 {
		p.m.Each(state.Trials{Coarse: new(true)}, func() { d = p.redirection(all) })
		p.ledger.Hand(d.input)
	}
	p.redirect(d, body)
}

// redirectShell is an exec with no command.
func (p *process) redirectShell(all []*syntax.Redirect) {
	d := p.redirection(all)
	if d.toTerminal || d.file != nil {
		p.printUnknown() // a capture that is under way may get it back
		p.out = terminal
	}
	if d.file != nil {
		p.files.Spoil(d.folder, d.file)
		p.out = elsewhere
	}
}

func (p *process) takePiped() *state.Set[files.Content] {
	piped := p.piped
	p.piped = nil
	return piped
}

func (p *process) pipeline(c *syntax.BinaryCmd) {
	stages := []*syntax.Stmt{c.Y, c.X} // from the last
	for {
		inner, ok := stages[len(stages)-1].Cmd.(*syntax.BinaryCmd)
		if !ok || inner.Op != syntax.Pipe && inner.Op != syntax.PipeAll {
			break
		}
		stages = append(stages[:len(stages)-1], inner.Y, inner.X)
	}
	var piped *state.Set[files.Content]
	run := func(st *syntax.Stmt) {
		p.piped = piped
		p.statement(st)
		p.piped = nil
	}
	for _, st := range slices.Backward(stages[1:]) {
		piped = p.capture(captured, nothing, func() { p.subshell(st, func() { run(st) }) })
	}
	if p.lastPipe { // the last stage may run in this shell
		p.perhaps(p.because(value.Branch, c), func() { run(c.Y) })
	} else {
		p.subshell(c.Y, func() { run(c.Y) })
	}
	p.m.Status = state.Maybe
}
