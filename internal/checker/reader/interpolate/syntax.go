package interpolate

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// NameChars are the characters of a variable's name.
const NameChars = "_0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

// Syntax lists what is not plain text in the values of a format. The first mark that matches counts.
type Syntax []Mark

// Mark is a stretch of a value that stands for other text.
type Mark struct {
	start string
	read  func(s *scanner, start value.Text) value.Text // takes the rest of it
}

// The references to variables.
var (
	// Reference is $X, ${X}, ${X:-default} and the like.
	Reference = Mark{"$", (*scanner).reference}
	// PodReference is the $(X) of Kubernetes.
	PodReference = Mark{"$(", (*scanner).podReference}
)

// Sequence stands for a fixed text, as $$ does for $. That is not verbatim, so no edit leaves half of it behind.
func Sequence(written, meant string) Mark {
	return Mark{written, func(_ *scanner, start value.Text) value.Text { return value.Computed(meant, start.At()) }}
}

// Quote stands for the text up to the next such sign, which has its own marks.
func Quote(sign string, inside ...Mark) Mark {
	return Mark{sign, func(s *scanner, start value.Text) value.Text {
		if text, closed := s.until(sign, inside); closed {
			return text
		}
		return s.x.Unclosed("a quote", start)
	}}
}

// Placeholder is filled in by a tool that we do not run, and so becomes a hole.
func Placeholder(open, end string, cause value.Cause) Mark {
	return Mark{open, func(s *scanner, start value.Text) value.Text {
		inner, _, _ := strings.Cut(s.Rest(), end)
		whole := slices.Concat(start, s.Take(len(inner)+len(end)))
		s.x.ClaimAll(whole, fact.Reads)
		return hole(cause, "", whole)
	}}
}

// Unclosed records that what starts at a place does not end, and returns a hole for it.
func (x *Expander) Unclosed(what string, start value.Text) value.Text {
	text := hole(value.Syntax, what+" is not closed", start)
	x.Gap(fact.BrokenValue, start.At(), text.Reason())
	return text
}

func hole(cause value.Cause, subject string, at value.Text) value.Text {
	return value.Unknown(cause.Of(subject, at.At()))
}

// Expand replaces the marks in the text of an entry, and claims the names that they read.
// The entry needs no name, and a syntax with no references needs no lookup.
func (x *Expander) Expand(e Entry, syntax Syntax, lookup func(name string) value.Text) Entry {
	written := e.Text.String()
	if _, mark := syntax.find(written, ""); mark != nil {
		s := scanner{Cursor: e.Text.Cursor(), x: x, syntax: syntax, lookup: lookup, of: e}
		s.whole = strings.Trim(written, `"`)
		text, _ := s.until("", syntax)
		e.Text = Placed(text, e.Text.At())
	}
	return e
}

// find returns the first mark that precedes end, and the size of the plain text before either.
func (syntax Syntax) find(text, end string) (int, *Mark) {
	for i := range len(text) {
		if end != "" && text[i] == end[0] {
			return i, nil
		}
		for j := range syntax {
			if start := syntax[j].start; text[i] == start[0] && strings.HasPrefix(text[i:], start) {
				return i, &syntax[j]
			}
		}
	}
	return len(text), nil
}

type scanner struct {
	*value.Cursor
	x      *Expander
	syntax Syntax
	lookup func(name string) value.Text
	of     Entry
	whole  string // its text, without quotes around it
	depth  int
}

// until reads past a closing character, and reports whether there was one. With none given, it reads all.
func (s *scanner) until(end string, syntax Syntax) (out value.Text, closed bool) {
	s.depth++
	defer func() { s.depth-- }()
	if s.depth > 100 {
		s.x.Fail(value.Limit, "100 levels of references in one value", s.Here())
	}
	for s.x.err == nil {
		plain, mark := syntax.find(s.Rest(), end)
		out = append(out, s.Take(plain)...)
		if mark == nil {
			break
		}
		out = append(out, mark.read(s, s.Take(len(mark.start)))...)
	}
	return out, s.Accept(end)
}

func (s *scanner) reference(dollar value.Text) value.Text {
	source := s.Rest()
	braced := s.Accept("{")
	name := s.While(NameChars)
	if !braced && name == nil {
		return dollar
	}
	var colon bool
	var operator, word value.Text
	if braced {
		colon = s.Accept(":")
		rest, closed := s.until("}", s.syntax)
		if !closed {
			return s.x.Unclosed("a ${", dollar)
		}
		operator, word = rest.Slice(0, 1), rest.From(1)
	}
	sign := operator.String()
	isAll := s.whole == "$"+source[:len(source)-len(s.Rest())] && strings.Trim(sign, "-=?") == ""
	text := s.read(name, isAll)
	isEmpty := text == nil || colon && text.Size() == 0
	switch hasDefault := sign == "-" || sign == "="; { // a .env file may be meant for a shell too
	case hasDefault && isEmpty:
		return word.With(value.Default)
	case hasDefault:
		if isAll && word.Size() > 0 && word.Known() && s.x.IsSetting(s.of.Name) { // another run may need the default
			s.x.Record(Entry{Name: s.of.Name, At: s.of.At, Text: word.With(value.Default)}, fact.Straight)
		}
		return text
	case sign == "+" && isEmpty:
		return nil
	case text == nil:
		return hole(value.Outside, name.String(), dollar)
	case sign == "+" && text.Known():
		return word
	case sign == "" && !colon, sign == "?" && !isEmpty:
		return text
	}
	return hole(value.Operation, name.String(), dollar)
}

func (s *scanner) podReference(start value.Text) value.Text {
	name := s.While(NameChars + ".-")
	if name == nil || !s.Accept(")") { // it is for a shell
		return append(start, name...)
	}
	if text := s.read(name, s.whole == "$("+name.String()+")"); text != nil {
		return text
	}
	return hole(value.NoEntry, name.String(), start)
}

// read returns the text of a name, or nil if it is not set. isAll means that the reference is all of the value.
func (s *scanner) read(name value.Text, isAll bool) value.Text {
	isOwn := name.String() == s.of.Name
	if isOwn && isAll {
		s.x.ClaimAll(name, fact.PassesOn)
	} else {
		s.x.ClaimAll(name, fact.Reads)
	}
	text := s.lookup(name.String())
	if !s.x.Spend(text.Size()+ItemSize*len(text), s.Here()) || text == nil || isOwn {
		return text
	}
	return text.With(value.Borrowed)
}
