// Package expansion works out the words, the arithmetic and the tests of a command, in one trial.
// mvdan's package expand serves only for known operands, since it cannot say that a part of a word is unknown.
package expansion

import (
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/pattern"
	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/environ"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/files"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/ledger"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/script"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/state"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

// Shell is the process whose words are expanded.
type Shell interface {
	// Substitute returns the output of the statements in $(...) or <(...).
	Substitute(list []*syntax.Stmt, at value.Span) value.Text
	// Special returns a variable that the shell or a scheduler sets by itself, or nil.
	Special(name string, at value.Span) value.Text
}

// Expander expands the words of one script in one process.
type Expander struct {
	Machine *state.Machine
	Ledger  *ledger.Ledger
	Files   *files.Files
	Vars    *environ.Variables
	Script  *script.Script
	Shell   Shell
}

const (
	maxBraces  = 256  // words from one
	maxOperand = 1024 // bytes of a pattern or its subject
)

func (e *Expander) unknown(cause value.Cause, subject string, n syntax.Node) value.Text {
	return value.Unknown(cause.Of(subject, e.Script.At(n)))
}

// quoting is the context of a part of a word.
type quoting int

const (
	bare     quoting = iota
	operand          // bare inside ${X:-...}, where even literal text is split
	double           // in double quotes
	document         // in a here-document
)

// fields gathers the words that an expansion gives.
type fields struct {
	done       []value.Text
	current    value.Text
	open       bool         // current is a field, even if it is empty
	separators string       // empty where nothing is split
	traits     value.Traits // for all that is added
	cost       int
}

func (f *fields) add(t value.Text, traits value.Traits) {
	f.open, f.current = true, slices.Grow(f.current, len(t))
	for _, p := range t {
		p.Traits |= traits | f.traits
		if p.S != "" {
			f.current, f.cost = append(f.current, p), f.cost+1+len(p.S)/16
		}
	}
}

func (f *fields) end() {
	if f.open {
		f.done, f.current, f.open, f.cost = append(f.done, slices.Clip(f.current)), nil, false, f.cost+1
	}
}

// split adds the result of an expansion, which is split unless it is in quotes.
func (f *fields) split(t value.Text, q quoting, traits value.Traits) {
	if q >= double {
		f.add(t, traits|value.Quoted)
		return
	}
	for rest := t.Cursor(); rest.Rest() != ""; {
		word := rest.Until(f.separators)
		if word == nil {
			rest.Take(1)
			f.end()
			continue
		}
		if word[0].S == value.Hole { // now it may be several
			word[0].Traits &^= value.Quoted
		}
		f.add(word, traits)
	}
}

// Fields expands the words of a command.
func (e *Expander) Fields(words ...*syntax.Word) []value.Text {
	f := fields{separators: e.separators()}
	for _, word := range words {
		for _, w := range e.Braces(word) {
			e.parts(&f, w.Parts, bare)
			if cr := e.Script.CR(word); cr != nil && e.Ledger.Mentions(f.current) && strings.Contains(f.current.String(), "=") {
				f.add(cr, 0)
			}
			f.end()
		}
	}
	e.Machine.Spend(f.cost)
	return f.done
}

func (e *Expander) separators() string {
	if ifs := e.Vars.Cell("IFS").Pick(); ifs.Has(state.Defined) && ifs.Text().Known() {
		return ifs.Text().String()
	}
	return " \t\n"
}

// Braces returns the words that brace expansion makes of one.
func (e *Expander) Braces(word *syntax.Word) (all []*syntax.Word) {
	if !strings.Contains(e.Script.Code(word), "{") {
		return []*syntax.Word{word}
	}
	placed := func(s string) *syntax.Lit { return &syntax.Lit{ValuePos: word.Pos(), ValueEnd: word.End(), Value: s} }
	split := &syntax.Word{Parts: slices.Clone(word.Parts)}
	syntax.SplitBraces(split)
	for one, err := range expand.BracesSeq(nil, split) {
		e.Machine.Spend(1)
		if err != nil || len(all) > maxBraces { // a pattern, which is unknown, stands for the rest
			return append(all, wordOf(&syntax.ExtGlob{OpPos: word.Pos(), Pattern: placed("")}))
		}
		for i, part := range one.Parts {
			if lit, ok := part.(*syntax.Lit); ok { // these have lost their places
				one.Parts[i] = placed(lit.Value)
			}
		}
		all = append(all, one)
	}
	if len(all) == 1 {
		return []*syntax.Word{word}
	}
	return all
}

func wordOf(part syntax.WordPart) *syntax.Word { return &syntax.Word{Parts: []syntax.WordPart{part}} }

// Word expands one that is not split, such as the value of an assignment. It may be nil.
func (e *Expander) Word(word *syntax.Word) value.Text { return e.unsplit(word, bare) }

func (e *Expander) unsplit(word *syntax.Word, q quoting) value.Text {
	var f fields
	if word != nil {
		e.parts(&f, word.Parts, q)
	}
	e.Machine.Spend(f.cost)
	if f.done == nil {
		return slices.Clip(f.current)
	}
	f.end()
	return value.Concat(f.done, " ")
}

// Document expands a here-document.
func (e *Expander) Document(r *syntax.Redirect) value.Text {
	var t value.Text
	if r.Hdoc != nil && strings.ContainsAny(e.Script.Code(r.Word), `'"\`) {
		t = e.Script.Decoded(r.Hdoc.Lit(), r.Hdoc, 0)
	} else {
		t = e.unsplit(r.Hdoc, document)
	}
	if r.Op == syntax.DashHdoc {
		t = without(t, indent())
	}
	return append(value.Computed("", e.Script.At(r.Word)), t...)
}

var (
	indent = lazy.Regexp(`(?m)^\t`)
	// escapes matches a backslash with the character that it makes plain.
	escapes = [...]func() *regexp.Regexp{
		bare: lazy.Regexp(`\\.`), operand: lazy.Regexp(`\\.`), double: lazy.Regexp("\\\\[$`\\\\\"]"), document: lazy.Regexp("\\\\[$`\\\\]"),
	}
)

// without drops the first byte of each match of a pattern.
func without(t value.Text, mark *regexp.Regexp) (kept value.Text) {
	for rest := t.Cursor(); rest.Rest() != ""; {
		before, match := rest.Match(mark)
		kept = append(append(kept, before...), match.From(1)...)
	}
	return kept
}

func (e *Expander) parts(f *fields, parts []syntax.WordPart, q quoting) {
	for i, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			t := e.Script.Literal(part)
			if i == 0 && q == bare && strings.HasPrefix(part.Value+"/", "~/") {
				t = append(e.unknown(value.Outside, "HOME", part).With(value.Quoted), t.From(1)...)
			}
			isEscaped := strings.Contains(part.Value, `\`)
			if isEscaped {
				t = without(t, escapes[q]())
			}
			if q == operand && !isEscaped || q == double {
				f.split(t, q, 0)
			} else {
				f.add(t, 0)
			}
		case *syntax.SglQuoted:
			if part.Dollar {
				s, _, _ := expand.Format(&expand.Config{}, part.Value, nil) // without arguments it cannot fail
				s, _, _ = strings.Cut(s, "\x00")
				f.add(e.Script.Computed(s, part), 0)
			} else {
				f.add(e.Script.Decoded(part.Value, part, len("'")), value.Quoted)
			}
		case *syntax.DblQuoted:
			f.open = f.open || len(part.Parts) == 0
			e.parts(f, part.Parts, double)
		case *syntax.ParamExp:
			e.parameter(f, part, q)
		case *syntax.ArithmExp:
			f.add(e.arithmetic(part.X).text(e.Script.At(part)), 0)
		case *syntax.CmdSubst:
			f.split(e.Shell.Substitute(part.Stmts, e.Script.At(part)), q, value.Borrowed)
		case *syntax.ProcSubst:
			e.Ledger.Escape(e.Shell.Substitute(part.Stmts, e.Script.At(part)))
			f.add(e.unknown(value.Command, script.Substitution(part.Stmts), part), 0)
		default:
			f.add(e.unknown(value.FileNames, "", part), 0)
		}
		if f.cost > environ.MaxSize/2 {
			*f = fields{separators: f.separators, cost: f.cost / 2}
			f.add(e.unknown(value.TooLarge, "", part), 0)
		}
	}
}

// pattern expands a word in which only what is unquoted is special. It has a hole if it is not known.
func (e *Expander) pattern(word *syntax.Word) (glob string) {
	for i := 0; word != nil && i < len(word.Parts); i++ {
		switch part := word.Parts[i].(type) {
		case *syntax.Lit:
			glob += e.Script.Literal(part).String()
		case *syntax.SglQuoted, *syntax.DblQuoted:
			glob += pattern.QuoteMeta(e.Word(wordOf(part)).String(), 0)
		default:
			glob += e.Word(wordOf(part)).String()
		}
		if len(glob) > maxOperand {
			return value.Hole
		}
	}
	return glob
}
