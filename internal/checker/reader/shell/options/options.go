// Package options reads the options of a command whose words may have holes.
package options

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/state"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Grammar says which of a program's options take a value. Long names are set apart by white space.
type Grammar struct {
	Short  string // the letters that take one
	Valued string // the long names that take one
	Flags  string // the long names that take none, or only one after an =
	Pairs  string // the long names that take two, unless the first has an =
	// IsCommand decides about a long option that is in no list: it takes the next word, unless that
	// would swallow the command. Without IsCommand it takes none.
	IsCommand func(word value.Text) bool

	Image       bool // an image stands between the options and the command
	OneDash     bool // -np is one name, and not the letters n and p
	Abbreviated bool // the start of a long name stands for it
	Exact       bool // an unknown word is an operand, and never options
}

// Option is one option of a command.
type Option struct {
	Name  string     // without dashes
	Value value.Text // NAME=value for a pair
}

// List holds the options of one command, in order.
type List []Option

// Only returns those that have one of some names.
func (l List) Only(names ...string) (some List) {
	for _, o := range l {
		if slices.Contains(names, o.Name) {
			some = append(some, o)
		}
	}
	return some
}

// Values returns the value of each option that has one of the names.
func (l List) Values(names ...string) (values []value.Text) {
	for _, o := range l.Only(names...) {
		values = append(values, o.Value)
	}
	return values
}

// Last returns the last of Values.
func (l List) Last(names ...string) (value.Text, bool) {
	if some := l.Only(names...); some != nil {
		return some[len(some)-1].Value, true
	}
	return nil, false
}

// Value is Last for an option whose absence counts as empty.
func (l List) Value(names ...string) value.Text {
	t, _ := l.Last(names...)
	return t
}

// Has reports whether one of the names is given, and not as NAME=false.
func (l List) Has(names ...string) bool {
	t, given := l.Last(names...)
	return given && t.String() != "false"
}

// Scanned is a command, up to its first operand.
type Scanned struct {
	List
	Rest   []value.Text
	Hidden value.Reason // why some unknown words may be more options
	// Guessed means that an unknown word or option may have been the command, and Rest only its arguments.
	Guessed bool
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
			s.Hidden, s.Guessed = s.take().Reason(), true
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
	return state.MayBeWords(args[0]) || Is(args[1]) && state.MayBeWords(value.Unknown(args[0].Reason()))
}

// Is reports whether a word starts with a dash.
func Is(t value.Text) bool { return strings.HasPrefix(t.String(), "-") }

func (s *Scanned) take() (t value.Text) {
	if len(s.Rest) > 0 {
		t, s.Rest = s.Rest[0], s.Rest[1:]
	}
	return t
}

func (s *Scanned) long(g Grammar) {
	name, inline, hasInline := s.take().Cut("=")
	o := Option{Name: strings.TrimLeft(name.String(), "-"), Value: inline}
	in := func(names string) bool { return slices.Contains(strings.Fields(names), o.Name) }
	if g.Abbreviated && o.Name != "" && !in(g.Valued) && !in(g.Flags) {
		all := strings.Fields(g.Valued + " " + g.Flags)
		if i := slices.IndexFunc(all, func(full string) bool { return strings.HasPrefix(full, o.Name) }); i >= 0 {
			o.Name = all[i]
		}
	}
	switch {
	case hasInline || in(g.Flags):
	case in(g.Valued) || in(g.Pairs):
		o.Value = s.take()
	case g.mayTake(s.Rest):
		o.Value, s.Guessed = s.take(), true
	}
	if in(g.Pairs) && !strings.Contains(o.Value.String(), "=") {
		o.Value = value.Concat([]value.Text{o.Value, s.take()}, "=")
	}
	s.List = append(s.List, o)
}

// mayTake reports whether an option that is in no list takes the first of the words that follow it.
func (g Grammar) mayTake(words []value.Text) bool {
	if g.IsCommand == nil || len(words) == 0 || Is(words[0]) {
		return false
	}
	if g.Image {
		return len(words) == 1 || Is(words[1]) || !g.IsCommand(words[1])
	}
	return !g.IsCommand(words[0])
}

func (s *Scanned) letters(g Grammar) {
	for rest := s.take().From(1).Cursor(); rest.Rest() != ""; {
		o := Option{Name: rest.Take(1).String()}
		if takesValue := strings.Contains(g.Short, o.Name); takesValue && rest.Rest() == "" {
			o.Value = s.take()
		} else if takesValue {
			rest.Accept("=")
			o.Value = rest.Take(len(rest.Rest()))
		}
		s.List = append(s.List, o)
	}
}
