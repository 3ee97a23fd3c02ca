package shell

import (
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/launcher"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/state"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

const (
	maxRecursion = 16     // calls of a function within itself
	maxCost      = 30_000 // the steps after which a function without mustRun is no longer run
	maxLogCost   = 300    // the same for one that can only print to a person
)

// function is one definition. A cell holds its number among the session's.
type function struct {
	body *syntax.Stmt
	src  *source

	active int // calls that are running
	cost   int // of all calls so far
	// These sum up what it can do, with the functions that it calls, by its syntax alone. Assigns is nil until then.
	assigns  map[string]bool // but for its locals
	exits    bool            // its last command is exit, so that it may be there to stop a value
	mentions bool            // a setting
	mustRun  bool            // it may launch something, or change what assigns does not list, so its cost is no reason to skip it
	escapes  bool            // its arguments may get to a file or a program
}

// function returns the cell of one. Like bash, it keeps functions among the variables, so that they can be exported.
func (p *process) function(name string) *state.Cell { return p.vars.Cell(name + "()") }

// define runs a definition.
func (p *process) define(c *syntax.FuncDecl) {
	s := p.site(p.src, c.Body)
	if s.function == 0 {
		p.functions = append(p.functions, &function{body: c.Body, src: p.src})
		s.function = len(p.functions)
	}
	p.function(c.Name.Value).Set(state.Binding{Number: s.function, Attributes: state.Defined})
}

// callFunction runs one, unless it has no setting, and is either unreachable, or costly and without mustRun.
// Then its variables become unknown.
func (p *process) callFunction(f *function, cmd launcher.Command) {
	p.ledger.Escape(cmd.Input)
	p.summarize(f)
	why := value.Command.Of(value.Shown(cmd.Name()), cmd.At)
	tooDeep := f.active >= maxRecursion || f.active > 0 && p.m.OverBudget()
	isGiven := slices.ContainsFunc(cmd.Args, p.ledger.Mentions)
	isLog := f.cost > maxLogCost && len(f.assigns) == 0 && !f.escapes && !p.keepsOutput() && (p.out == terminal || !isGiven)
	isCostly := isLog || (tooDeep || f.cost > maxCost) && !isGiven
	isIdle := !p.m.IsLive() && p.out != substitution && !isGiven
	switch {
	case !f.mentions && !f.exits && (isCostly && !f.mustRun || isIdle):
		for _, name := range slices.Sorted(maps.Keys(f.assigns)) {
			p.vars.Set(value.Computed(name, cmd.At), value.Unknown(why))
		}
		p.print(nil, cmd.Args[1:]...)
	case tooDeep:
		why.Cause = value.Limit
		p.unread(fact.DeepRecursion, cmd.At, why)
	default:
		if f.active > 0 {
			defer p.m.Repeat(p.m.Steps)()
		}
		steps := p.m.Steps
		defer p.withArguments(cmd.Args[1:])()
		f.active++
		p.runFunction(f)
		f.active--
		f.cost += p.m.Steps - steps
	}
}

// withArguments replaces $@, until the function that it returns is called.
func (p *process) withArguments(args []value.Text) func() {
	outer := p.vars.Cell("@").Saved()
	p.vars.SetArguments(args...)
	return func() { p.vars.Cell("@").Put(outer) }
}

func (p *process) runFunction(f *function) {
	outer := p.locals
	p.locals = map[*state.Cell]*state.Set{}
	p.enter(f.src, func() { p.catching("return", p.because(value.Branch, f.body), func() { p.statement(f.body) }) })
	for cell, hidden := range p.locals {
		cell.Put(hidden)
	}
	p.locals = outer
}

// makeLocal hides a variable until the function in hand returns. The new one is exported if the old one is.
func (p *process) makeLocal(cell *state.Cell) {
	if p.locals != nil && p.locals[cell] == nil {
		var local state.Binding
		p.locals[cell] = cell.Saved()
		if cell.Get().May(state.Exported) {
			local.Attributes = state.Exported
		}
		cell.Set(local)
	}
}

var names = lazy.Regexp(`\b[A-Za-z_]\w*`)

// summarize fills in what a function can do. A variable is its own if it is local outside all branches.
func (p *process) summarize(f *function) {
	if f.assigns != nil {
		return
	}
	f.assigns, f.mentions = map[string]bool{}, p.site(f.src, f.body).mentions
	for n := range syntax.Preorder(f.body) {
		var assigning string // code in which any name may be assigned
		switch n := n.(type) {
		case *syntax.Assign:
			assigning, _, _ = strings.Cut(f.src.Code(n), "=")
			f.mustRun = f.mustRun || n.Name == nil && !slices.Contains([]string{"-a", "-A", "-i", "-r", "-g"}, assigning)
		case *syntax.WordIter:
			assigning = n.Name.Value
		case *syntax.BinaryArithm, *syntax.UnaryArithm:
			assigning = f.src.Code(n)
		case *syntax.ParamExp:
			f.mustRun = f.mustRun || n.Exp != nil && strings.HasSuffix(n.Exp.Op.String(), "=")
		case *syntax.Redirect:
			f.escapes = f.escapes || n.Op != syntax.DplOut && n.Word.Lit() != "/dev/null"
		case *syntax.BinaryCmd:
			f.escapes = f.escapes || n.Op == syntax.Pipe
		case *syntax.FuncDecl, *syntax.LetClause:
			f.mustRun = true
		case *syntax.CallExpr:
			if len(n.Args) > 0 {
				p.addCall(f, n.Args[0].Lit(), f.src.Code(n))
			}
		}
		for _, name := range names().FindAllString(assigning, -1) {
			f.assigns[name] = true
		}
	}
	if block, ok := f.body.Cmd.(*syntax.Block); ok {
		for _, st := range block.Stmts {
			if d, ok := st.Cmd.(*syntax.DeclClause); ok && d.Variant.Value == "local" {
				for _, a := range d.Args {
					name, _, _ := strings.Cut(f.src.Code(a), "=")
					delete(f.assigns, name)
				}
			}
		}
	}
}

func (p *process) addCall(f *function, name, code string) {
	f.exits = name == "exit"
	for _, b := range p.function(name).Get().Values {
		if b.Number > 0 {
			inner := p.functions[b.Number-1]
			p.summarize(inner)
			f.mentions, f.mustRun, f.escapes = f.mentions || inner.mentions, f.mustRun || inner.mustRun, f.escapes || inner.escapes
			maps.Copy(f.assigns, inner.assigns)
		} else if !harmless().MatchString(code) {
			f.mustRun = f.mustRun || !utilities[name] || name == "printf" // with -v
			f.escapes = f.escapes || strings.Contains(code, "$")
		}
	}
}

// harmless matches the builtins that neither assign nor keep their arguments.
var harmless = lazy.Regexp(`^((:|true|false|test|\[|break|continue|shift|return|exit|echo)(\s|$)|printf [^-])`)
