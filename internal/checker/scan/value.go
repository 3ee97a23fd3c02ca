package scan

import (
	"regexp"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// fallbacks match a reference with a default: the name, and then the default.
var fallbacks = []*regexp.Regexp{
	regexp.MustCompile(`^\\?\$+\{(\w+):?[-=](.*)\}$`),                         // a shell's, and Compose's
	regexp.MustCompile(`^\$\(or \$[({](\w+)[)}], ?([^,()]*)\)$`),              // Make's
	regexp.MustCompile(`^\$?\{(?:oc\.)?env:(\w+)[,:] ?(["']?[\w.]+["']?)\}$`), // OmegaConf's and tox's
	regexp.MustCompile(`^\$?\{\{-? *([^{}]*?) *(?:\| *default[ (]|\|\|) *(["'][\w.,^-]+["']|\d\w*)\)?` + // Helm's, Jinja's and GitHub's
		filters + ` *-?\}\}$`),
}

// filters are those of templates that leave a literal as it is.
const filters = `(?: *\| *(?:s?quote|string|toString|trim|int|int64))*`

// set gives the mention the value that stands in a range.
func (s *site) set(from, to int) {
	text := s.text[from:to]
	s.Role = Sets
	if at := fallback(text); at != nil {
		start, end := from+at[4], from+at[5]
		if quote := quoteAt(s.text[start:end]); end-start >= 2*len(quote) && strings.HasSuffix(s.text[start:end], quote) {
			start, end = start+len(quote), end-len(quote)
		}
		s.set(start, end)
		s.Value, s.Override = s.Value.With(value.Default), plainName(text[at[2]:at[3]])
		switch {
		case start < end:
		case s.Override == s.Name:
			s.Role = Reads
		default:
			s.computed(from, to)
		}
		return
	}
	if n, ok := arithmetic(text); ok {
		s.Value = value.Computed(n, s.span(from, to))
		return
	}
	s.Value = s.withHoles(from, to)
	if len(s.Value) == 1 && !s.Value.Known() && s.isOwnValue(text) {
		s.Role = Reads
	}
}

func fallback(text string) []int {
	open := strings.IndexAny(text, "{(")
	if open < 0 || open+closing(text[open:]) < len(text) || strings.Contains(text, "include ") { // which may convert it
		return nil
	}
	for _, pattern := range fallbacks {
		if at := pattern.FindStringSubmatchIndex(text); at != nil {
			return at
		}
	}
	return nil
}

// isOwnValue reports whether a reference is to the variable itself, as in N=$N and N: ${{ env.N }}.
func (s *site) isOwnValue(reference string) bool {
	head, tail, found := strings.Cut(reference, s.Name)
	return found && lastWord(head) == "" && !strings.Contains(head, "((") &&
		(strings.Trim(tail, ` "'\])}`) == "" || strings.HasPrefix(strings.TrimPrefix(tail, ":"), "?"))
}

// hole matches the start of something that is filled in: a reference, a placeholder or a format's verb.
var hole = regexp.MustCompile("\\\\?\\$+\\w*|[{<`]|^\\[|%(\\(\\w+\\))?\\w*%?|@\\w*@?|\\.\\.\\.|^__\\w+__")

// withHoles returns a range with a hole for each thing in it that is filled in.
func (s *site) withHoles(from, to int) value.Text {
	var out value.Text
	for {
		at := hole.FindStringIndex(s.text[from:to])
		if at == nil {
			break
		}
		start, end := from+at[0], from+at[1]
		if last := s.text[end-1]; last == '$' && startsWithAny(s.text[end:to], "{(") {
			end += closing(s.text[end:to])
		} else if strings.IndexByte("{<`[", last) >= 0 {
			end += closing(s.text[end-1:to]) - 1
		}
		why := value.Reason{Cause: value.Template, At: s.span(start, end)}
		if startsWithAny(s.text[start:], "\\$`") || s.Quoting == language.Required && startsWithAny(s.text[start:], "%") {
			why.Cause = value.Expression
		}
		if from < start {
			out = append(out, s.slice(from, start)...)
		}
		out, from = append(out, value.Unknown(why)...), end
	}
	if from < to || out == nil {
		out = append(out, s.slice(from, to)...)
	}
	return out
}

// computed gives the mention a value that the code in a range works out.
func (s *site) computed(from, to int) {
	s.Role, s.Value = Sets, value.Unknown(value.Reason{Cause: value.Expression, At: s.span(from, to)})
}

var constant = regexp.MustCompile(`^\\?\$+\(\(([\d +*<()-]{1,80})\)\)$`)

// arithmetic works out $((...)) if it has only numbers.
func arithmetic(text string) (string, bool) {
	inner := constant.FindStringSubmatch(text)
	if inner == nil || strings.Contains(text, "++") || strings.Contains(text, "--") {
		return "", false
	}
	expr, err := syntax.NewParser().Arithmetic(strings.NewReader(inner[1]))
	if err != nil || expr == nil {
		return "", false
	}
	n, err := expand.Arithm(&expand.Config{}, expr)
	return strconv.Itoa(n), err == nil
}
