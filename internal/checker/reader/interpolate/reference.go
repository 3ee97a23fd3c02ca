package interpolate

import (
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// NameChars are the characters of a variable's name.
const NameChars = "_0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

// Scope says how the references of one value are expanded.
type Scope struct {
	// For is the variable that gets the value, if one does. Its Text is not used.
	For    Entry
	Lookup Lookup
	// Escape is that of a Dockerfile, whose values also have quotes. If it is 0, $$ stands for $.
	Escape byte
	// Lenient makes a hole of a ${ that is not closed, which is otherwise an error.
	Lenient bool
}

// Expand expands $X, ${X}, ${X:-default} and the like, and claims the names that they read.
func (x *Expander) Expand(t value.Text, in Scope) value.Text {
	return x.scan(t, in, func(s *scanner) value.Text { return s.word(0) })
}

// ExpandKubernetes expands $(X) and $$. A reference to what is not set stays as it is.
func (x *Expander) ExpandKubernetes(t value.Text, in Scope) value.Text {
	return x.scan(t, in, (*scanner).kubernetes)
}

func (x *Expander) scan(t value.Text, in Scope, read func(*scanner) value.Text) value.Text {
	if x.err != nil || t.Size() == 0 || in.Escape == 0 && !strings.Contains(t.String(), "$") {
		return t
	}
	s := &scanner{x: x, Scope: in, Cursor: t.Cursor(), whole: strings.Trim(t.String(), `"`)}
	return Placed(read(s), t.At())
}

type scanner struct {
	Scope
	*value.Cursor
	x     *Expander
	whole string // the value, without quotes around it
	added int    // bytes that references have added
}

// word reads to the end of the text or, within a reference, past its brace.
func (s *scanner) word(depth int) value.Text {
	start := s.Here()
	if depth > maxDepth {
		s.x.Fail(value.Limit, "100 levels of references in one value", start)
	}
	var out value.Text
	var quote byte
	for s.Rest() != "" && s.x.err == nil {
		switch c := s.Rest()[0]; {
		case quote != 0 && c == quote, quote == 0 && s.Escape != 0 && (c == '"' || c == '\''):
			quote ^= c
			s.Take(1)
		case quote == '\'':
			out = append(out, s.Until("'")...)
		case c == '}' && depth > 0 && quote == 0:
			s.Take(1)
			return out
		case s.atEscape(quote):
			out = append(out, escaped(s.Take(2))...)
		case c == '$':
			out = append(out, s.reference(depth)...)
		default:
			out = append(out, s.plain(depth)...)
		}
	}
	switch {
	case quote != 0:
		s.x.Fail(value.Syntax, "a quote is not closed", start)
	case depth > 0 && s.Lenient:
		s.Take(len(s.Rest()))
		return nil
	case depth > 0:
		s.x.Fail(value.Syntax, "a ${ is not closed", start)
	}
	return out
}

// plain takes one byte, and those after it that mean nothing.
func (s *scanner) plain(depth int) value.Text {
	special := "$"
	if s.Escape != 0 {
		special += `"'` + string(s.Escape)
	}
	if depth > 0 {
		special += "}"
	}
	if i := strings.IndexAny(s.Rest()[1:], special); i >= 0 {
		return s.Take(1 + i)
	}
	return s.Take(len(s.Rest()))
}

func (s *scanner) atEscape(quote byte) bool {
	rest := s.Rest()
	if s.Escape == 0 {
		return strings.HasPrefix(rest, "$$")
	}
	return len(rest) > 1 && rest[0] == s.Escape && (quote == 0 || rest[1] == '"' || rest[1] == '$' || rest[1] == s.Escape)
}

// escaped returns the second of two bytes. It is not verbatim, since an edit would leave the first behind.
func escaped(pair value.Text) value.Text {
	if !pair.Known() {
		return pair.From(1)
	}
	return value.Computed(pair.String()[1:], pair.At())
}

// reference reads a dollar sign and what belongs to it.
func (s *scanner) reference(depth int) value.Text {
	source := s.Rest()
	dollar := s.Take(1)
	braced := s.Accept("{")
	if next := s.Rest()[:min(1, len(s.Rest()))]; !braced {
		switch {
		case s.Escape != 0 && strings.ContainsAny(next, "$@*#?-!"):
			s.Take(1)
			return value.Unknown(value.Reason{Cause: value.Dialect, Subject: "$" + next, At: dollar.At()})
		case !IsName(next), s.Escape == 0 && next[0] <= '9':
			return dollar
		}
	}
	name := s.While(NameChars)
	operator, word := "", value.Text(nil)
	if braced && !s.Accept("}") {
		operator = s.operator()
		word = s.word(depth + 1)
	}
	source = source[:len(source)-len(s.Rest())]
	if braced && !strings.HasSuffix(source, "}") {
		return value.Unknown(value.Reason{Cause: value.Syntax, Subject: "a ${ is not closed", At: dollar.At()})
	}
	if strings.Trim(operator, ":-=?") != "" {
		source = "" // such an operator does not pass the value on
	}
	text, set := s.read(name, source)
	if !set {
		text = value.Unknown(value.Reason{Cause: value.Outside, Subject: name.String(), At: dollar.At()})
	}
	empty := !set || strings.HasPrefix(operator, ":") && text.Size() == 0
	switch strings.TrimPrefix(operator, ":") {
	case "-", "=": // a .env file may be meant for a shell too
		if empty {
			return word.With(value.Default)
		}
		if source == s.whole && word.Size() > 0 && word.Known() && s.x.IsSetting(s.For.Name) { // another run may need it
			s.x.Record(Entry{Name: s.For.Name, At: s.For.At, Text: word.With(value.Default)}, fact.Straight)
		}
		return text
	case "+":
		if empty {
			return nil
		}
		if text.Known() {
			return word
		}
	case "?":
		if !set || !empty {
			return text
		}
	case "":
		if operator == "" {
			return text
		}
	}
	return value.Unknown(value.Reason{Cause: value.Operation, Subject: name.String(), At: dollar.At()})
}

// operator takes what follows the name in braces: a character, after a colon or not.
func (s *scanner) operator() string {
	operator := ""
	if s.Accept(":") {
		operator = ":"
	}
	if !strings.HasPrefix(s.Rest(), "}") {
		operator += s.Take(1).String()
	}
	return operator
}

// read returns the value of a name, for the reference whose source is given.
func (s *scanner) read(name value.Text, source string) (value.Text, bool) {
	own := name.String() == s.For.Name
	if own && source == s.whole {
		s.x.ClaimAll(name, fact.PassesOn)
	} else {
		s.x.ClaimAll(name, fact.Reads)
	}
	text, set := s.Lookup(name.String())
	s.added += text.Size()
	if s.added > maxValue {
		s.x.Fail(value.Limit, "1 MiB for what one value expands to", s.Here())
	}
	if !s.x.Spend(text.Size()+ItemSize*len(text), s.Here()) {
		return nil, set
	}
	if !own {
		text = text.With(value.Borrowed)
	}
	return text, set
}

func (s *scanner) kubernetes() value.Text {
	var out value.Text
	for s.Rest() != "" && s.x.err == nil {
		if s.atEscape(0) {
			out = append(out, escaped(s.Take(2))...)
			continue
		}
		if !strings.HasPrefix(s.Rest(), "$(") {
			out = append(out, s.plain(0)...)
			continue
		}
		end := strings.IndexByte(s.Rest(), ')')
		if end < 0 {
			return append(out, s.Take(len(s.Rest()))...)
		}
		text := s.Take(end + 1)
		name := text.Slice(len("$("), end)
		if strings.Trim(name.String(), NameChars+".-") == "" { // what is left is for a shell
			if found, set := s.read(name, text.String()); set {
				text = found
			}
		}
		out = append(out, text...)
	}
	return out
}

// IsName reports whether text is a variable's name.
func IsName(text string) bool { return text != "" && strings.TrimLeft(text, NameChars) == "" }
