package scan

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

var (
	// These match the comma that ends an item, as in N=8G,ALL. Before the first, a list may have commas of its own.
	afterList   = pattern(`,($|[A-Z_][A-Z0-9_]*\b|\w+=)`)
	afterScalar = pattern(`,($|[A-Za-z_])`)
	// wordGoesOn matches what follows a part of a word, as in N=8"$UNIT", N="8"G and "N=8" + unit.
	wordGoesOn = pattern(`^(\\*["'](\s*\+|[$\w])|[$\w])`)
	// fieldEnds matches what may follow the quote of a field, unless that is only the start of an expression.
	fieldEnds = pattern(`^\s*($|[-,;)}\]#/\\"'>])`)
	// padding matches what may precede a field, with YAML's tag or anchor.
	padding = pattern(`^[ \t]*((!!str|&\S+) +)?`)
	// afterField matches the comment, the comma and the spaces that may follow one.
	afterField = pattern(`,?[\s\p{Z}]*((^|\s)#.*)?$`)
	// expression matches a field that is one of YAML's other nodes, or arithmetic, or a number in groups.
	expression = pattern(`^((null|~|None|\d+(_\d+)+)?$|[*|>[!:]|\d\S* .*[*+/<])`)
	literal    = pattern(`^-?\d[^\s*+/<]*$`)
)

// word reads a value that ends as a shell's word does.
func (s *site) word(start int) {
	rest := s.from(start)
	text, nextItem := rest[:extent(rest, " \t\"'\\;&|)}]`<>")], afterScalar()
	if kind := s.variable.Type; kind == "" || kind == "string" || strings.HasSuffix(kind, "list") {
		nextItem = afterList()
	}
	if at := nextItem.FindStringIndex(text); at != nil && extent(text, ",") <= at[0] {
		text = text[:at[0]]
	}
	after := rest[len(text):]
	endsString := s.in == quoted && s.end+len(s.tail) == start // as in "N=" + v
	switch {
	case quoteAt(rest) != "" && !endsString:
		after = s.quoted(start)
	case text == "":
		computed(s, start)
	case s.in != "": // the word may end a sentence
		s.set(start, start+len(strings.TrimSuffix(text, ".")))
	default:
		s.set(start, start+len(text))
	}
	if wordGoesOn().MatchString(after) {
		computed(s, start)
	}
}

// field reads a value that ends with its line or its item.
func (s *site) field(start int) {
	start += len(padding().FindString(s.from(start)))
	rest, stops := s.from(start), "\"'\\;)}]`"
	s.Keyed = true
	if quoteAt(rest) != "" {
		if !fieldEnds().MatchString(s.quoted(start)) {
			computed(s, start)
		}
		return
	}
	if s.inProgram || s.quote != "" || strings.ContainsAny(s.before, "{[(") { // there a comma ends the item
		stops += ","
	}
	text := rest[:extent(rest, stops)]
	continued := rest[len(text):] == `\` && s.lang.Make
	text = text[:afterField().FindStringIndex(text)[0]]
	s.set(start, start+len(text))
	// A name in quotes with a bare value is a program's, even in a patch or a here-document.
	switch isCode := s.inProgram || s.quote != "" && s.lang.Form != language.YAML; {
	case s.Value.String() != text:
	case isCode && s.isOwnValue(text):
		s.Role = Reads
	case continued, expression().MatchString(text), isCode && !literal().MatchString(text):
		computed(s, start)
	}
}

// quoted reads a value in quotes, and returns the rest of its line.
func (s *site) quoted(start int) string {
	quote := quoteAt(s.text[start:])
	start += len(quote)
	rest := s.from(start)
	n := extent(rest, quote[:1])
	after, closed := strings.CutPrefix(rest[n:], quote)
	s.set(start, start+n)
	if !closed {
		computed(s, start)
	}
	s.Value = s.Value.With(value.Quoted)
	return after
}

// extent returns the offset of the first of some bytes that is outside brackets.
func extent(text, stops string) int {
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case strings.HasPrefix(text[i:], `\$`):
		case c == '{' || c == '(' || i == 0 && strings.IndexAny(text, "<[`") == 0:
			i += Closing(text[i:]) - 1
		case strings.IndexByte(stops, c) >= 0:
			return i
		}
	}
	return len(text)
}

// Closing returns the length of the bracket with which a text starts, up to the one that closes it, or else 1.
func Closing(text string) int {
	kind := strings.IndexByte("({[<`", text[0])
	if kind < 0 {
		return 1
	}
	n := 1
	for depth := 1; depth > 0 && n < len(text); n++ {
		switch text[n] {
		case ")}]>`"[kind]:
			depth--
		case text[0]:
			depth++
		}
	}
	return n
}

// filters are those of templates that leave a literal as it is.
const filters = `(?: *\| *(?:s?quote|string|toString|trim|int|int64))*`

var (
	// fallbacks match a reference with a default: the name, and then the default.
	fallbacks = []func() *regexp.Regexp{
		pattern(`^\\?\$+\{(\w+):?[-=](.*[^"'\\].*)\}$`),                // a shell's, and Compose's
		pattern(`^\$\(or \$[({](\w+)[)}], ?([^,()]+)\)$`),              // Make's
		pattern(`^\$?\{(?:oc\.)?env:(\w+)[,:] ?(["']?[\w.]+["']?)\}$`), // OmegaConf's and tox's
		pattern(`^\$?\{\{-? *([\w.()-]+) *(?:\| *default[ (]|\|\|) *` + // Helm's, Jinja's and GitHub's
			`(["'][\w.,^-]+["']|\d\w*)\)?` + filters + ` *-?\}\}$`),
	}
	// hole matches something that is filled in, up to its bracket: a reference, a placeholder or a format's verb.
	hole = pattern("\\\\?\\$+([{(]|\\w*)|[{<`]|^\\[|%(\\(\\w+\\))?\\w*%?|@\\w*@?|\\.\\.(\\.|$)|\\.\\*|^__\\w+__")
)

// set gives the mention the value that stands in a range.
func (s *site) set(from, to int) {
	text := s.text[from:to]
	s.Role, s.Value = Sets, s.withHoles(from, to)
	if text == "" {
		s.Value = value.Computed("", s.At)
	}
	if len(s.Value) > 1 || s.Value.Known() {
		return
	}
	for _, fallback := range fallbacks {
		if at := fallback().FindStringSubmatchIndex(text); at != nil {
			s.set(from+at[4], from+at[5])
			if quoteAt(text[at[4]:]) != "" {
				s.quoted(from + at[4])
			}
			s.Value, s.Override = s.Value.With(value.Default), text[at[2]:at[3]]
			return
		}
	}
	if s.isOwnValue(text) {
		s.Role = Reads
	}
}

// onlyTaken matches what follows the name in a reference that takes its value as it is.
var onlyTaken = pattern(`^([ "'\\\])}:-]*$|:?\?)`)

// isOwnValue reports whether a reference is to the variable itself, as in N=$N, N=${N:?} and N: ${{ env.N }}.
func (s *site) isOwnValue(reference string) bool {
	head, tail, found := strings.Cut(reference, s.Name)
	return found && lastWord(head) == "" && !strings.Contains(head, "((") && onlyTaken().MatchString(tail)
}

// withHoles returns a range with a hole for each thing in it that is filled in.
func (s *site) withHoles(from, to int) value.Text {
	at := hole().FindStringIndex(s.text[from:to])
	if at == nil {
		return s.pieces.Slice(from, to)
	}
	start, last := from+at[0], from+at[1]-1
	end, cause := last+Closing(s.text[last:to]), value.Template
	if strings.ContainsAny(s.text[start:][:1], "\\$`") || s.lang.Program && s.text[start] == '%' {
		cause = value.Expression
	}
	return slices.Concat(s.pieces.Slice(from, start), value.Unknown(cause.At(s.pieces.Slice(start, end).At())), s.withHoles(end, to))
}

// computed gives the mention a value that some code works out.
func computed(s *site, _ int) { s.Role, s.Value = Sets, value.Unknown(value.Expression.At(s.At)) }
