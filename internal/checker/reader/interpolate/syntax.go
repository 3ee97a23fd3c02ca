package interpolate

import (
	"regexp"
	"strconv"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

// Syntax matches the marks in the values of a format, which are all that is not plain text. The name of a
// mark's group says what it stands for. One with no group is plain, unless it closes a quote or a reference.
type Syntax func() *regexp.Regexp

const (
	reference     = `\$(?P<name>\w+)|\$\{(?P<braced>\w*:?)|\}`
	dollar        = `\$(?P<plain>\$)|`
	control       = `(?P<control>\\[abfnrtv])|`
	template      = `(?s)(?P<template>\{\{.*?(?:\}\}|$))|` // of Helm or Jinja
	unsubstituted = `(?P<unsubstituted>\$\{[^}]*\}?)`
	pod           = template + dollar + `\$\((?P<pod>[\w.-]+)\)`
	dotenv        = dollar + `(?P<shell>\$\(\(.*?(?:\)\)|$)|\$\([^)]*\)?|` + "`[^`]*`?)|" + reference
)

// The syntaxes.
var (
	Compose      = lazy.Regexp(template + dollar + reference)
	ConfigMap    = lazy.Regexp(template + unsubstituted)
	PodCommand   = lazy.Regexp(pod)
	PodEnv       = lazy.Regexp(pod + `|` + unsubstituted)
	GitHub       = lazy.Regexp(`(?s)(?P<template>\$\{\{.*?(?:\}\}|$))`)
	GitLab       = lazy.Regexp(dollar + `(?P<template>\$\{?\w+\}?)`)
	Dotenv       = lazy.Regexp(dotenv)
	DotenvDouble = lazy.Regexp(control + "\\\\(?P<plain>[\\\\\"`$])|" + dotenv)
	DotenvSingle = lazy.Regexp(`\\(?P<plain>')`)
	ShellSingle  = lazy.Regexp(`'\\(?P<plain>')'`)
	JSON         = lazy.Regexp(control + `(?P<control>\\u[[:xdigit:]]{4})|\\(?P<plain>.)`)
	Dockerfile   = lazy.Regexp(`\\(?P<plain>.?)|'(?P<verbatim>[^']*)'|(?P<quote>["'])|` + reference)
	inQuotes     = lazy.Regexp(`\\(?P<plain>["$\\])|"|` + reference)
)

// placeholders are filled in by a tool that we do not run.
var placeholders = map[string]value.Cause{
	"template": value.Template, "unsubstituted": value.Unsubstituted, "shell": value.ShellOnly,
}

// lone matches a value that is one reference, and whose default is plain or one more.
var lone = lazy.Regexp(`^"?\$(\w+|\(\w+\)|\{\w+(:?[-=?]([^$}]*|\$\w+|\$\{[^$}]*\}))?\})"?$`)

// Expand replaces the marks in the text of an entry, and claims the names that they read.
// The entry needs no name, and a syntax with no references needs no lookup.
func (x *Expander) Expand(e Entry, syntax Syntax, lookup func(name string) value.Text) Entry {
	if written := e.Text.String(); syntax().MatchString(written) {
		s := scanner{x, e.Text.Cursor(), syntax, lookup, e, lone().MatchString(written)}
		e.Text = Placed(s.until(nil, "", syntax, 0), e.Text.At())
	}
	return e
}

// Text is Expand for a text that is no variable's.
func (x *Expander) Text(t value.Text, syntax Syntax, lookup func(name string) value.Text) value.Text {
	return x.Expand(Entry{Text: t}, syntax, lookup).Text
}

// Unclosed records that what starts at a place has no end, and returns a hole for it.
func (x *Expander) Unclosed(end string, at value.Span) value.Text {
	return value.Unknown(x.Gap(fact.BrokenValue, at, value.Syntax.Of("a closing "+end+" is missing", at)))
}

type scanner struct {
	*Expander
	*value.Cursor
	syntax Syntax
	lookup func(name string) value.Text
	of     Entry
	isLone bool // its text is one reference
}

// until reads past the end of what a mark has opened. With none given, it reads all.
func (s *scanner) until(opened value.Text, end string, syntax Syntax, depth int) (out value.Text) {
	if depth > 100 {
		s.Fail(value.Limit, "100 levels of references in one value", opened.At())
	}
	for s.Rest() != "" && s.err == nil {
		before, mark, groups := s.Groups(syntax())
		out = append(out, before...)
		if mark.String() == end {
			return out
		}
		for kind, inner := range groups {
			mark = s.meaning(kind, mark, inner, depth+1)
		}
		out = append(out, mark...)
	}
	if opened != nil {
		return s.Unclosed(end, opened.At())
	}
	return out
}

// meaning returns what a mark stands for, given the name and the text of its group.
func (s *scanner) meaning(kind string, mark, inner value.Text, depth int) value.Text {
	switch at := mark.At(); kind {
	case "plain": // it is not verbatim, so that no edit leaves half of the mark behind
		return value.Computed(inner.String(), at)
	case "control":
		character, _ := strconv.Unquote(`"` + inner.String() + `"`)
		return value.Computed(character, at)
	case "verbatim":
		return inner
	case "quote":
		return s.until(mark, inner.String(), inQuotes, depth)
	case "name":
		return s.read(inner, value.Outside)
	case "pod":
		return s.read(inner, value.NoEntry)
	case "braced":
		return s.braced(inner, s.until(mark, "}", s.syntax, depth))
	default:
		s.ClaimText(mark, fact.Reads)
		return value.Unknown(placeholders[kind].At(at))
	}
}

// braced works out ${X:-word} and the like, given the "X:" and the "-word".
func (s *scanner) braced(head, rest value.Text) value.Text {
	name, _, colon := head.Cut(":")
	text, sign, word := s.read(name, value.Outside), rest.Slice(0, 1).String(), rest.From(1)
	isEmpty := s.lookup(name.String()) == nil || colon && text.Size() == 0
	switch hasDefault := sign == "-" || sign == "="; { // a .env file may be meant for a shell too
	case hasDefault && isEmpty:
		return word.With(value.Default)
	case hasDefault:
		if s.isLone && word.Size() > 0 && word.Known() && s.IsSetting(s.of.Name) { // another run may need the default
			s.Record(Entry{s.of.Name, s.of.At, word.With(value.Default)}, fact.Straight)
		}
		return text
	case sign == "+" && isEmpty:
		return nil
	case sign == "+" && text.Known():
		return word
	case sign == value.Hole:
		return rest
	case !text.Known(), sign == "" && !colon, sign == "?" && !isEmpty:
		return text
	}
	return value.Unknown(value.Operator.Of(name.String(), head.At()))
}

// read returns the text of a name, or a hole with a cause if it is not set.
func (s *scanner) read(name value.Text, unset value.Cause) value.Text {
	isOwn := name.String() == s.of.Name
	if isOwn && s.isLone {
		s.ClaimText(name, fact.PassesOn)
	} else {
		s.ClaimText(name, fact.Reads)
	}
	switch text := s.lookup(name.String()); {
	case text == nil:
		return value.Unknown(unset.Of(name.String(), name.At()))
	case isOwn:
		return s.Copy(text, name.At())
	default:
		return s.Copy(text, name.At()).With(value.Borrowed)
	}
}
