package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/launcher"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/state"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

// checkSaved records a way of saving a file that a shell chokes on.
func (s *session) checkSaved(f *fact.File) {
	start := f.Start()
	if f.Mark != "" {
		s.ledger.Flaw(fact.Flaw{Kind: fact.ByteOrderMark, At: start})
	}
	if f.BareCR {
		s.ledger.Flaw(fact.Flaw{Kind: fact.BareCR, At: start})
	}
	if i := strings.Index(f.Text, "\r\n"); i >= 0 {
		s.ledger.Flaw(fact.Flaw{Kind: fact.CRLF, At: f.Whole().Slice(i, i+1).At()})
	}
}

// notSet records a line that was meant to set a name, and reports whether that is like a setting's.
func (s *session) notSet(why fact.FlawKind, name value.Text, subject string) bool {
	if s.ledger.LikeSetting(name.String()) {
		s.ledger.Flaw(fact.Flaw{Kind: why, Name: name.String(), At: name.At(), Subject: subject})
	}
	return s.ledger.LikeSetting(name.String())
}

// checkDollar records a word such as $N=v.
func (p *process) checkDollar(word *syntax.Word) {
	if m := dollarName().FindStringSubmatchIndex(p.src.Code(word)); m != nil {
		if name := p.src.Written(word).Slice(m[2], m[3]); p.ledger.IsSetting(name.String()) {
			p.notSet(fact.DollarName, name, "")
		}
	}
}

var dollarName = lazy.Regexp(`^\$\{?(\w+)\}?=`)

// checkSplitName records the last words, if they would be the name of a setting with _ for each space.
func (s *session) checkSplitName(words []value.Text) bool {
	const longestName = 8 // in words
	for words = words[max(len(words)-longestName, 0):]; len(words) > 1; words = words[1:] {
		if whole := value.Concat(words, "_").String(); s.ledger.MayBeSetting(whole) && s.ledger.IsSetting(whole) {
			s.ledger.Flaw(fact.Flaw{Kind: fact.SplitName, Name: words[0].String(), At: words[0].At(), Subject: whole})
			return true
		}
	}
	return false
}

// checkRestOfValue records the b of "export N=a b", unless that is a variable of the script's. It may also be one
// from outside, so a word like PATH or http_proxy lowers the warning to a note, and one like mlx5_1 does not.
func (d *declarer) checkRestOfValue(arg value.Text) {
	name, word := d.assigned, arg.String()
	isName := syntax.ValidName(word)
	d.after++
	switch {
	case d.command != "export" || !d.ledger.IsSetting(name.String()) || !arg.Known() || strings.TrimSpace(word) == "":
	case launcher.Knows([]value.Text{arg}), d.after > 1 && !isName:
		d.notSet(fact.CommandAsNames, name, "")
		d.assigned = nil
	case d.after > 1:
	case isName && (d.ledger.Follows(word) || d.vars.Knows(word)):
	case isName && !strings.HasSuffix(d.vars.Get(name.String()).Values[0].Text().String(), ",") &&
		(word == strings.ToUpper(word) || !strings.ContainsAny(word, "0123456789")):
		d.ledger.Gap(fact.WordAfterValue, name.At(), value.Reason{Cause: value.Outside, Subject: name.String()})
	default:
		d.ledger.Flaw(fact.Flaw{Kind: fact.CutAtSpace, Name: name.String(), At: name.At()})
		d.assigned = nil
	}
}

// isValueWithoutSign records the b of "export N b", and reports whether that is surely a value: it can be no name,
// or is one of N's choices. Another word in lower case draws a note. Any other is taken for a variable from outside.
func (d *declarer) isValueWithoutSign(word string) bool {
	if len(d.bare) == 0 {
		return false
	}
	name := d.bare[len(d.bare)-1]
	id := name.String()
	isOpen := d.command == "export" && d.ledger.IsSetting(id) && !d.vars.Get(id).May(state.Defined) && !d.vars.Knows(word)
	if !syntax.ValidName(word) || isOpen && d.ledger.IsChoice(id, word) {
		d.notSet(fact.MissingSign, name, "")
		return true
	}
	if isOpen && word == strings.ToLower(word) {
		d.ledger.NotUnderstood(name)
	}
	return false
}

// checkSetForExport records "set N=v". In csh it makes a variable, which setenv may pass on.
func (p *process) checkSetForExport(arg value.Text) {
	if name, t, assigns := arg.Cut("="); assigns && p.ledger.IsSetting(name.String()) && p.m.IsLive() &&
		!strings.Contains(p.src.Text.String(), "setenv") {
		b := p.vars.Bind(name.With(value.Borrowed), state.Holding(t, state.Defined))
		p.ledger.Lose(name.String(), b, fact.SetCommand)
	}
}

// checkSetenv records that command of csh, in a script whose first line names another shell.
func (p *process) checkSetenv(args []value.Text) {
	first, _, _ := strings.Cut(p.src.Text.String(), "\n")
	if len(args) > 0 && strings.HasPrefix(first, "#!") && !strings.Contains(first, "csh") {
		p.notSet(fact.CshCommand, args[0], "")
	}
}

// checkUnrun records a second command after the code of -c, which only becomes its $0.
func (p *process) checkUnrun(words []value.Text) {
	if len(words) > 1 && p.ledger.Mentions(words[0]) && strings.Contains(words[1].String(), " ") &&
		!usesArguments().MatchString(words[0].String()) {
		p.ledger.Flaw(fact.Flaw{Kind: fact.UnrunCommand, At: words[1].At()})
	}
}

var usesArguments = lazy.Regexp(`\$\{?[\d@*]`)

// checkContinuation records a backslash that escapes a blank, where it was meant to join the next line.
func (p *process) checkContinuation(c *syntax.CallExpr) {
	if last := c.Args[len(c.Args)-1]; p.src.Code(last) == `\ ` {
		p.ledger.Flaw(fact.Flaw{Kind: fact.BlankAfterBackslash, At: p.src.At(last)})
	}
}

// isMisspelledAssignment records a command that was meant to set a variable.
func (s *session) isMisspelledAssignment(args []value.Text) bool {
	if name, _, assigns := args[0].Cut("="); assigns || len(args) == 1 {
		return assigns && s.notSet(fact.TakenForProgram, name, "")
	}
	rest, _, assigns := args[1].Cut("=")
	if assigns && rest.Size() == 0 {
		return s.notSet(fact.SpacedAssignment, args[0], "")
	}
	return assigns && s.checkSplitName([]value.Text{args[0], rest})
}

// checkArguments records a flaw for each of some words that is a setting with its value, and returns the others.
func (s *session) checkArguments(why fact.FlawKind, program value.Text, args []value.Text) []value.Text {
	return slices.DeleteFunc(slices.Clone(args), func(arg value.Text) bool {
		name, _, assigns := arg.Cut("=")
		return assigns && s.notSet(why, name, value.Shown(program.String()))
	})
}
