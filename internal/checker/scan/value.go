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

var (
	// These match the comma that ends an item, as in N=8G,ALL. Before the first, a list may have commas of its own.
	afterList   = pattern(`,($|[A-Z_][A-Z0-9_]*\b|\w+=)`)
	afterScalar = pattern(`,($|[A-Za-z_])`)
	// goesOn matches what follows a quote that does not end a word, as in N=8"$UNIT" and "N=8" + unit.
	goesOn = pattern(`^(\$|\s*\+)`)
	// padding matches what may precede a field, with YAML's tag or anchor.
	padding = pattern(`^[ \t]*((!!str|&\S+) +)?`)
	// afterField matches the comment, the comma and the spaces that may follow one.
	afterField = pattern(`,?[\s\p{Z}]*((^|\s)#.*)?$`)
	// expression matches a field that is one of YAML's other nodes, or arithmetic, or a number in groups.
	expression = pattern(`^((null|~|None|\d+(_\d+)+)?$|[*|>[!]|\d\S* .*[*+/<])`)
	literal    = pattern(`^-?\d[^\s*+/<]*$`)
)

// word reads a value that ends as a shell's word does.
func (s *site) word(start int) {
	rest := s.from(start)
	_, inString := s.inString()
	// In "N=" + v, the quote ends the string that holds the name.
	endsString := s.in == quoted && s.end+len(inString) == start && FirstWord(rest[min(1, len(rest)):]) == ""
	if quote := quoteAt(rest); quote != "" && !endsString {
		if after := s.quoted(start, quote); FirstWord(after) != "" || strings.HasPrefix(after, "$") {
			s.computed()
		}
		return
	}
	text, nextItem := rest[:extent(rest, " \t\"'\\;&|)}]`<>")], afterScalar()
	if kind := s.variable.Type; kind == "" || kind == "string" || strings.HasSuffix(kind, "list") {
		nextItem = afterList()
	}
	if at := nextItem.FindStringIndex(text); at != nil && extent(text, ",") <= at[0] {
		text = text[:at[0]]
	}
	after := rest[len(text):]
	if s.in != "" && startsWithAny(after+" ", ` "'`) && !strings.HasSuffix(text, "..") {
		text = strings.TrimSuffix(text, ".") // of a sentence
	}
	s.set(start, start+len(text))
	next := after[len(quoteAt(after)):]
	if text == "" || next != after && (goesOn().MatchString(next) || FirstWord(next) != "" && s.in != quoted) {
		s.computed()
	}
}

// field reads a value that ends with its line or its item.
func (s *site) field(start int) {
	start += len(padding().FindString(s.from(start)))
	rest := s.from(start)
	if quote := quoteAt(rest); quote != "" {
		if triple := strings.Repeat(quote, 3); strings.HasPrefix(rest, triple) { // of TOML and Python
			quote = triple
		}
		if after := strings.TrimSpace(s.quoted(start, quote)); after != "" && !startsWithAny(after, `,;)}]#/-\"'>`) {
			s.computed() // it is only the start of an expression
		}
		return
	}
	stops := "\"'\\;)}]`"
	if s.inProgram() || s.quote != "" || strings.ContainsAny(s.before, "{[(") { // there a comma ends the item
		stops += ","
	}
	text := rest[:extent(rest, stops)]
	continued := rest[len(text):] == `\` && s.lang.Embeds == language.Recipes
	text = text[:afterField().FindStringIndex(text)[0]]
	if next := valueKey().FindString(s.text[start:]); text == "" && next != "" {
		s.field(start + len(next))
		return
	}
	s.set(start, start+len(text))
	// A name in quotes with a bare value is a program's, even in a patch or a here-document.
	isCode := s.inProgram() || s.quote != "" && s.lang.Form != language.YAML
	switch {
	case s.Value.String() != text:
	case isCode && s.isOwnValue(text):
		s.Role = Reads
	case continued, expression().MatchString(text), isCode && !literal().MatchString(text):
		s.computed()
	}
}

// quoted reads a value in quotes, and returns the rest of its line.
func (s *site) quoted(start int, quote string) string {
	start += len(quote)
	rest := s.from(start)
	n := extent(rest, quote[:1])
	after, closed := strings.CutPrefix(rest[n:], quote)
	if !closed {
		s.computed()
		return ""
	}
	s.set(start, start+n)
	s.Value = s.Value.With(value.Quoted)
	return after
}

// extent returns the offset of the first of some bytes that is outside brackets.
func extent(text, stops string) int {
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case strings.HasPrefix(text[i:], `\$`):
		case c == '{' || c == '(' || i == 0 && startsWithAny(text, "<[`"):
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
	for i, depth := 1, 1; i < len(text); i++ {
		switch text[i] {
		case ")}]>`"[kind]:
			depth--
		case text[0]:
			depth++
		}
		if depth == 0 {
			return i + 1
		}
	}
	return len(text)
}

// filters are those of templates that leave a literal as it is.
const filters = `(?: *\| *(?:s?quote|string|toString|trim|int|int64))*`

var (
	// fallbacks match a reference with a default: the name, and then the default.
	fallbacks = []func() *regexp.Regexp{
		pattern(`^\\?\$+\{(\w+):?[-=](.*)\}$`),                         // a shell's, and Compose's
		pattern(`^\$\(or \$[({](\w+)[)}], ?([^,()]*)\)$`),              // Make's
		pattern(`^\$?\{(?:oc\.)?env:(\w+)[,:] ?(["']?[\w.]+["']?)\}$`), // OmegaConf's and tox's
		pattern(`^\$?\{\{-? *([\w.()-]+) *(?:\| *default[ (]|\|\|) *` + // Helm's, Jinja's and GitHub's
			`(["'][\w.,^-]+["']|\d\w*)\)?` + filters + ` *-?\}\}$`),
	}
	constant = pattern(`^\\?\$+\(\(([ (]*\d+(?:[ )]*(?:[-+*]|<<)[ (]*\d+)*[ )]*)\)\)$`)
	// hole matches the start of something that is filled in: a reference, a placeholder or a format's verb.
	hole = pattern("\\\\?\\$+[{(]?|[{<`]|^\\[|%(\\(\\w+\\))?\\w*%?|@\\w*@?|\\.\\.\\.|\\.\\*|^__\\w+__")
)

// set gives the mention the value that stands in a range.
func (s *site) set(from, to int) {
	text := s.text[from:to]
	s.Role, s.Value = Sets, s.withHoles(from, to)
	if len(s.Value) > 1 || s.Value.Known() {
		return
	}
	for _, fallback := range fallbacks {
		if at := fallback().FindStringSubmatchIndex(text); at != nil && strings.Trim(text[at[4]:at[5]], `"'\`) != "" {
			if quote := quoteAt(text[at[4]:]); quote != "" {
				s.quoted(from+at[4], quote)
			} else {
				s.set(from+at[4], from+at[5])
			}
			s.Value, s.Override = s.Value.With(value.Default), ownName(text[at[2]:at[3]])
			return
		}
	}
	if inner := constant().FindStringSubmatch(text); inner != nil {
		if expr, err := syntax.NewParser().Arithmetic(strings.NewReader(inner[1])); err == nil {
			n, _ := expand.Arithm(&expand.Config{}, expr) // these operators cannot fail
			s.Value = value.Computed(strconv.Itoa(n), s.Value.At())
		}
	}
	if s.isOwnValue(text) {
		s.Role = Reads
	}
}

// isOwnValue reports whether a reference is to the variable itself, as in N=$N, N=${N:?} and N: ${{ env.N }}.
func (s *site) isOwnValue(reference string) bool {
	head, tail, found := strings.Cut(reference, s.Name)
	return found && lastWord(head) == "" && !strings.Contains(head, "((") &&
		(strings.Trim(tail, ` "'\])}:-`) == "" || strings.HasPrefix(strings.TrimPrefix(tail, ":"), "?"))
}

// withHoles returns a range with a hole for each thing in it that is filled in.
func (s *site) withHoles(from, to int) value.Text {
	if from == to {
		return value.Computed("", s.At)
	}
	at := hole().FindStringIndex(s.text[from:to])
	if at == nil {
		return s.pieces.Slice(from, to)
	}
	start, end := from+at[0], from+at[1]
	if last := s.text[end-1 : to]; startsWithAny(last, "({[<`") {
		end += Closing(last) - 1
	} else if last[0] == '$' {
		end += len(FirstWord(last[1:]))
	}
	why := value.Reason{Cause: value.Template, At: s.pieces.Slice(start, end).At()}
	if startsWithAny(s.text[start:], "\\$`") || s.lang.Quoting == language.Required && s.text[start] == '%' {
		why.Cause = value.Expression
	}
	text := append(s.pieces.Slice(from, start), value.Unknown(why)...)
	if end < to {
		text = append(text, s.withHoles(end, to)...)
	}
	return text
}

// computed gives the mention a value that some code works out.
func (s *site) computed() {
	s.Role, s.Value = Sets, value.Unknown(value.Reason{Cause: value.Expression, At: s.At})
}
