package place

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/quote"
)

// excerpt returns a line with these texts for the setting's name and literal. Of its other words only the
// language's own stay, and each character of the rest is [finding.Hidden]. It is empty if the line has neither.
func (s setting) excerpt(line value.Span, name, literal string) string {
	const longest = 40_000
	if s.traits.Has(value.Borrowed) {
		s.literal = value.Span{}
	}
	if !line.Holds(s.name) && !line.Holds(s.literal) || line.End-line.Start > longest {
		return ""
	}
	text, at := "", line.Start
	for i, kept := range []value.Span{s.name, s.literal} {
		if line.Holds(kept) && kept.Start >= at {
			text, at = text+onlySyntax(s.Text[at:kept.Start])+[]string{name, literal}[i], kept.End
		}
	}
	return text + onlySyntax(s.Text[at:line.End])
}

var keywords = []string{"export", "ENV", "ARG", "name", "value", "setenv", "os", "environ", "env", "e", "x"}

// onlySyntax hides all of a text, unless it is what a language itself puts around a name and a value.
func onlySyntax(text string) string {
	isMark := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for word := range strings.FieldsFuncSeq(text, isMark) {
		if !slices.Contains(keywords, word) && !strings.Contains(text, "${"+word) {
			return strings.Repeat(finding.Hidden, utf8.RuneCountInString(text))
		}
	}
	return text
}

// plainFix words a finding's advice in no file's language. The verb takes a variable away.
func plainFix(f *finding.Finding, a finding.Advice, verb string) {
	switch {
	case a.Action == finding.Set:
		f.Fix = a.Name + "=" + a.Value
		f.FixLine = quote.Assignment(f.Fix)
	case a.Action == finding.Rename:
		f.Fix = "rename it to " + a.Name
	case a.Action == finding.Add && a.Value != "":
		f.Fix = "add " + quote.Assignment(a.Name+"="+a.Value)
	case a.Action == finding.Add:
		f.Fix = "add " + a.Name + " with the same value"
	case a.Action == finding.Remove:
		f.Fix = verb + f.Name
	}
}

// fix words a finding's advice as the file's own statement, or else as a sentence.
func (s setting) fix(f *finding.Finding) {
	a, verb := f.Advice, "remove "
	if s.Language.Form == language.Shell {
		verb = "unset "
	}
	if a.Action == finding.Rename && s.hasLiteral && !s.traits.Has(value.Borrowed) {
		a.Action, a.Value = finding.Set, s.text(s.literal)
	}
	plainFix(f, a, verb)
	if a.Value == "" || s.name == (value.Span{}) {
		return
	}
	add, newValue := "", quote.Word(a.Value)
	if a.Action == finding.Add {
		add = "add "
	}
	isWord := strings.HasPrefix(s.Text[s.name.End:], "=") && !s.Language.Program
	statement, restated := s.restate(f.Name, a)
	switch isOwn := s.hasLiteral && !s.traits.Has(value.Borrowed|value.Default); {
	case isWord && add != "" && strings.HasPrefix(strings.TrimLeft(s.before(s.name), " \t"), "export "):
		f.Fix = "add export " + quote.Assignment(a.Name+"="+a.Value)
	case isWord && (isOwn || a.Name != f.Name || s.Language.Kind == language.Record):
	case restated:
		f.Fix, f.FixLine = add+statement, ""
	case add != "":
		f.Fix = "add " + a.Name + " with the value " + newValue
	case a.Name != f.Name:
		f.Fix, f.FixLine = "rename it to "+a.Name+", with the value "+newValue, ""
	default: // to paste NAME=value over it would drop a loop or an override
		f.FixLine = "make its value come to " + newValue
		if s.hasLiteral {
			f.FixLine = "write " + newValue + " in place of " + quote.Word(s.text(s.literal))
		}
		if !isWord {
			f.Fix = f.FixLine
		}
	}
}

// restate returns the line of the literal as the advice would have it, if that line holds nothing but the setting.
func (s setting) restate(name string, a finding.Advice) (statement string, ok bool) {
	if !s.hasLiteral || s.traits.Has(value.Borrowed) || s.text(s.name) != name || s.name.Line != s.literal.Line && a.Name != name {
		return "", false
	}
	text, fits := s.spell(a.Value)
	statement = strings.TrimSpace(s.excerpt(s.line(s.literal.Line), a.Name, text))
	return strings.TrimPrefix(statement, "export "), fits && statement != "" && !strings.Contains(statement, finding.Hidden)
}
