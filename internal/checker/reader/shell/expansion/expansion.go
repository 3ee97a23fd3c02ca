// Package expansion works out the words, the arithmetic and the tests of a command, in one trial.
// mvdan's package expand serves only for known operands, since it cannot say that a part of a word is unknown.
package expansion

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/pattern"
	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/environ"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/ledger"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/script"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/state"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Shell is the process whose words are expanded.
type Shell interface {
	// Substitute returns the output of the statements in $(...) or <(...).
	Substitute(list []*syntax.Stmt, at value.Span) value.Text
	// Special returns a variable that the shell or a scheduler sets by itself.
	Special(name string, at value.Span) (value.Text, bool)
	// Exists reports whether a path leads to one of our files.
	Exists(name value.Text) bool
	// IgnoresCase reports whether an option may have changed how patterns match.
	IgnoresCase() bool
}

// Expander expands the words of one script in one process.
type Expander struct {
	Machine *state.Machine
	Ledger  *ledger.Ledger
	Vars    *environ.Variables
	Script  *script.Script
	Shell   Shell
}

const (
	maxBraces  = 256  // words from one
	maxOperand = 1024 // bytes of a pattern or its subject
)

func (e *Expander) reason(cause value.Cause, subject string, n syntax.Node) value.Reason {
	return value.Reason{Cause: cause, Subject: subject, At: e.Script.At(n)}
}

// quoting is the context of a part of a word.
type quoting int

const (
	bare     quoting = iota
	operand          // bare inside ${X:-...}, where even literal text is split
	double           // in double quotes
	document         // in a here-document
)

// Fields expands the words of a command.
func (e *Expander) Fields(words ...*syntax.Word) []value.Text {
	f := fields{separators: " \t\n"}
	if ifs := state.Pick(e.Machine, e.Vars.Get("IFS")); ifs.Has(environ.Defined) && ifs.Text().Known() {
		f.separators = ifs.Text().String()
	}
	for _, word := range words {
		for _, w := range e.Braces(word) {
			e.parts(&f, w.Parts, bare)
			if e.Script.EndsInCR(word) && e.Ledger.Mentions(f.current) && strings.Contains(f.current.String(), "=") {
				f.add(e.CR(word))
			}
			f.end()
		}
	}
	e.Machine.Spend(f.size/16 + f.pieces)
	return f.done
}

// CR returns the carriage return that ends a node.
func (e *Expander) CR(n syntax.Node) value.Text {
	at := e.Script.At(n)
	at.Start = at.End
	return value.Computed("\r", at)
}

// Braces returns the words that brace expansion makes of one.
func (e *Expander) Braces(word *syntax.Word) []*syntax.Word {
	if !strings.Contains(e.Script.Code(word), "{") {
		return []*syntax.Word{word}
	}
	split := &syntax.Word{Parts: slices.Clone(word.Parts)}
	if !syntax.SplitBraces(split) {
		return []*syntax.Word{word}
	}
	var all []*syntax.Word
	for one, err := range expand.BracesSeq(nil, split) {
		e.Machine.Spend(1)
		if err != nil || len(all) > maxBraces { // a pattern, which is unknown, stands for the rest
			rest := &syntax.ExtGlob{OpPos: word.Pos(), Pattern: &syntax.Lit{ValuePos: word.Pos(), ValueEnd: word.End()}}
			return append(all, &syntax.Word{Parts: []syntax.WordPart{rest}})
		}
		for i, part := range one.Parts {
			if lit, ok := part.(*syntax.Lit); ok { // these have lost their places
				one.Parts[i] = &syntax.Lit{ValuePos: word.Pos(), ValueEnd: word.End(), Value: lit.Value}
			}
		}
		all = append(all, one)
	}
	if len(all) == 1 {
		return []*syntax.Word{word}
	}
	return all
}

// Word expands one that is not split, such as the value of an assignment. It may be nil.
func (e *Expander) Word(word *syntax.Word) value.Text { return e.unsplit(word, bare) }

// Document expands a here-document.
func (e *Expander) Document(r *syntax.Redirect) value.Text {
	t := value.Computed("", e.Script.At(r.Word))
	switch {
	case r.Hdoc == nil:
	case strings.ContainsAny(e.Script.Code(r.Word), `'"\`):
		for _, part := range r.Hdoc.Parts {
			if lit, ok := part.(*syntax.Lit); ok {
				t = append(t, e.Script.Literal(lit)...)
			}
		}
	default:
		t = append(t, e.unsplit(r.Hdoc, document)...)
	}
	startsLine := true
	return append(t[:1:1], value.Concat(t.Fields(func(c byte) value.Step {
		if startsLine && c == '\t' && r.Op == syntax.DashHdoc {
			return value.Drop
		}
		startsLine = c == '\n'
		return value.Keep
	}), "")...)
}

func (e *Expander) unsplit(word *syntax.Word, q quoting) value.Text {
	if word == nil {
		return nil
	}
	var f fields
	e.parts(&f, word.Parts, q)
	f.end()
	e.Machine.Spend(f.size/16 + f.pieces)
	if len(f.done) == 1 {
		return f.done[0]
	}
	return value.Concat(f.done, " ")
}

func (e *Expander) parts(f *fields, parts []syntax.WordPart, q quoting) {
	for i, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			t := e.Script.Literal(part)
			if i == 0 && q == bare && (part.Value == "~" || strings.HasPrefix(part.Value, "~/")) {
				f.add(value.Unknown(e.reason(value.Outside, "HOME", part)).With(value.Quoted))
				t = t.From(1)
			}
			f.addLiteral(t, q)
		case *syntax.SglQuoted:
			f.add(e.singleQuoted(part))
		case *syntax.DblQuoted:
			if len(part.Parts) == 0 {
				f.add(nil)
			}
			e.parts(f, part.Parts, double)
		case *syntax.ParamExp:
			e.parameter(f, part, q)
		case *syntax.ArithmExp:
			f.add(e.Arithmetic(part.X).Text(e.Script.At(part)))
		case *syntax.CmdSubst:
			f.addExpansion(e.Shell.Substitute(part.Stmts, e.Script.At(part)), q, value.Borrowed)
		case *syntax.ProcSubst:
			e.Ledger.Hand(e.Shell.Substitute(part.Stmts, e.Script.At(part)))
			f.add(value.Unknown(e.reason(value.Command, script.Substitution(part.Stmts), part)))
		default:
			f.add(value.Unknown(e.reason(value.FileNames, "", part)))
		}
		if f.size > 4*environ.MaxSize || f.pieces > 64*environ.MaxItems {
			*f = fields{separators: f.separators}
			f.add(value.Unknown(e.reason(value.TooLarge, "", part)))
		}
	}
}

func (e *Expander) singleQuoted(q *syntax.SglQuoted) value.Text {
	if !q.Dollar {
		return e.Script.Quoted(q).With(value.Quoted)
	}
	s, _, _ := expand.Format(&expand.Config{}, q.Value, nil) // without arguments it cannot fail
	s, _, _ = strings.Cut(s, "\x00")
	return e.Script.Computed(s, q)
}

// pattern expands a word in which only what is unquoted is special.
func (e *Expander) pattern(word *syntax.Word) (glob string, known bool) {
	if word == nil {
		return "", true
	}
	var b strings.Builder
	for _, part := range word.Parts {
		t := e.Word(&syntax.Word{Parts: []syntax.WordPart{part}})
		if !t.Known() {
			return "", false
		}
		switch part := part.(type) {
		case *syntax.Lit:
			b.WriteString(e.Script.Literal(part).String())
		case *syntax.SglQuoted, *syntax.DblQuoted:
			b.WriteString(pattern.QuoteMeta(t.String(), 0))
		default:
			b.WriteString(t.String())
		}
	}
	return b.String(), b.Len() <= maxOperand
}
