// Package options reads the options of a command whose words may have holes.
package options

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/environ"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Grammar says which of a program's options take a value.
type Grammar struct {
	Short  string   // the letters that take one
	Valued []string // the long names that take one
	Flags  []string // the long names that take none, or only one after an =
	Pairs  []string // the names that take two, unless the first has an =
	// Guess says whether a long option that is in no list takes the first of the
	// words that follow it. Without Guess it takes none.
	Guess func(g Grammar, following []value.Text) bool
	// OneDash means that -np is one name, and not the letters n and p.
	OneDash bool
	// Abbreviated means that the start of a long name stands for it.
	Abbreviated bool
	// Exact means that an unknown word is an operand, and never options.
	Exact bool
}

// Option is one option of a command.
type Option struct {
	Name  string     // without dashes
	Value value.Text // NAME=value for a pair
}

// List holds the options of one command, in order.
type List []Option

// Has reports whether one of the names is given, and not as NAME=false.
func (l List) Has(names ...string) bool {
	return slices.ContainsFunc(l, func(o Option) bool { return slices.Contains(names, o.Name) && o.Value.String() != "false" })
}

// Values returns the value of each option that has one of the names.
func (l List) Values(names ...string) []value.Text {
	var values []value.Text
	for _, o := range l {
		if slices.Contains(names, o.Name) {
			values = append(values, o.Value)
		}
	}
	return values
}

// Last returns the last of Values.
func (l List) Last(names ...string) (value.Text, bool) {
	values := l.Values(names...)
	if len(values) == 0 {
		return nil, false
	}
	return values[len(values)-1], true
}

// Scanned is a command, up to its first operand.
type Scanned struct {
	List
	Rest []value.Text
	// Hidden says why some unknown words may be more options.
	Hidden value.Reason
	// RestMayBeValue means that Rest follows an unknown option, which may take its first word.
	RestMayBeValue bool
}

// Knows reports whether a long name is in one of the lists.
func (g Grammar) Knows(name string) bool {
	return slices.Contains(g.Valued, name) || slices.Contains(g.Flags, name) || slices.Contains(g.Pairs, name)
}

// Scan reads options up to the first operand.
func (g Grammar) Scan(args []value.Text) Scanned {
	s := Scanned{Rest: args}
	for len(s.Rest) > 0 {
		switch first := s.Rest[0].String(); {
		case first == "--":
			s.take()
			return s
		case !g.Exact && MayStart(s.Rest):
			s.Hidden = s.take().Reason()
		case len(first) < 2 || first[0] != '-':
			return s
		case first[1] == '-' || g.OneDash:
			s.long(g)
		default:
			s.letters(g)
		}
	}
	return s
}

// MayStart reports whether the first word is unknown, and may be options. The
// last word is the operand, and so is one in quotes that no option follows.
func MayStart(args []value.Text) bool {
	if len(args) < 2 || args[0].String() != value.Hole {
		return false
	}
	return environ.MayBeWords(args[0]) || Is(args[1]) && environ.MayBeWords(value.Unknown(args[0].Reason()))
}

// Is reports whether a word starts with a dash.
func Is(t value.Text) bool { return strings.HasPrefix(t.String(), "-") }

func (s *Scanned) take() (t value.Text) {
	if len(s.Rest) > 0 {
		t, s.Rest, s.RestMayBeValue = s.Rest[0], s.Rest[1:], false
	}
	return t
}

func (s *Scanned) long(g Grammar) {
	name, inline, hasInline := s.take().Cut("=")
	o := Option{Name: strings.TrimLeft(name.String(), "-"), Value: inline}
	if g.Abbreviated && o.Name != "" && !g.Knows(o.Name) {
		all := slices.Concat(g.Valued, g.Flags)
		if i := slices.IndexFunc(all, func(full string) bool { return strings.HasPrefix(full, o.Name) }); i >= 0 {
			o.Name = all[i]
		}
	}
	isPair, guessed := slices.Contains(g.Pairs, o.Name), g.Guess != nil && !g.Knows(o.Name)
	switch {
	case hasInline:
	case isPair || slices.Contains(g.Valued, o.Name) || guessed && g.Guess(g, s.Rest):
		o.Value = s.take()
	case guessed:
		s.RestMayBeValue = len(s.Rest) > 1
	}
	if isPair && !strings.Contains(o.Value.String(), "=") {
		o.Value = value.Concat([]value.Text{o.Value, s.take()}, "=")
	}
	s.List = append(s.List, o)
}

func (s *Scanned) letters(g Grammar) {
	t := s.take()
	letters := t.String()
	for i := 1; i < len(letters); i++ {
		o := Option{Name: letters[i : i+1]}
		switch {
		case !strings.Contains(g.Short, o.Name):
			s.List = append(s.List, o)
			continue
		case i+1 == len(letters):
			o.Value = s.take()
		case letters[i+1] == '=':
			o.Value = t.From(i + 2)
		default:
			o.Value = t.From(i + 1)
		}
		s.List = append(s.List, o)
		return
	}
}
