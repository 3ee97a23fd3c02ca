package word

import (
	"slices"
	"strings"
)

// Grammar says which of a program's options take a value. Lists have spaces
// around each name.
type Grammar struct {
	Short  string // the letters that take one
	Valued string // the long names that take one
	Flags  string // the long names that take none, or only one after an =
	Pairs  string // the names that take two, unless the first has an =
	// Guess says whether a long option that is in no list takes the first of the
	// words that follow it. Without Guess it takes none.
	Guess func(g Grammar, following []Text) bool
	// OneDash means that -np is one name, and not the letters n and p.
	OneDash bool
	// Abbreviated means that the start of a long name stands for it.
	Abbreviated bool
	// Exact means that an unknown word is an operand, and never options.
	Exact bool
}

// Option is one option of a command.
type Option struct {
	Name  string // without dashes
	Value Text   // NAME=value for a pair
}

// Options are those of one command, in order.
type Options []Option

// Has reports whether one of the names is given, and not as NAME=false.
func (all Options) Has(names string) bool {
	for _, o := range all {
		if Among(o.Name, names) && o.Value.String() != "false" {
			return true
		}
	}
	return false
}

// Values returns the value of each option that has one of the names.
func (all Options) Values(names string) []Text {
	var values []Text
	for _, o := range all {
		if Among(o.Name, names) {
			values = append(values, o.Value)
		}
	}
	return values
}

// Last returns the last of Values.
func (all Options) Last(names string) (Text, bool) {
	values := all.Values(names)
	if len(values) == 0 {
		return nil, false
	}
	return values[len(values)-1], true
}

// Knows reports whether a long name is in one of the lists.
func (g Grammar) Knows(name string) bool {
	return Among(name, g.Valued) || Among(name, g.Flags) || Among(name, g.Pairs)
}

// Scan reads options up to the first operand. If some are unknown words, hidden
// says why.
func (g Grammar) Scan(args []Text) (all Options, rest []Text, hidden string) {
	s := scanner{g, args}
	for len(s.args) > 0 {
		switch first := s.args[0].String(); {
		case first == "--":
			return all, s.args[1:], hidden
		case !g.Exact && HoldsOptions(s.args):
			hidden = s.take().Why()
		case len(first) < 2 || first[0] != '-':
			return all, s.args, hidden
		case first[1] == '-' || g.OneDash:
			all = append(all, s.long())
		default:
			all = append(all, s.letters()...)
		}
	}
	return all, nil, hidden
}

// HoldsOptions reports whether the first word is unknown, and may be options. The
// last word is the operand, and so is one in quotes that no option follows.
func HoldsOptions(args []Text) bool {
	if len(args) < 2 || args[0].String() != Hole {
		return false
	}
	return args[0].MayBeWords() || strings.HasPrefix(args[1].String(), "-") && args[0][0].Kind == Plain
}

type scanner struct {
	Grammar
	args []Text
}

func (s *scanner) take() (t Text) {
	if len(s.args) > 0 {
		t, s.args = s.args[0], s.args[1:]
	}
	return t
}

func (s *scanner) long() Option {
	name, value, inline := s.take().Cut("=")
	o := Option{Name: strings.TrimLeft(name.String(), "-"), Value: value}
	if s.Abbreviated && o.Name != "" && !s.Knows(o.Name) {
		if _, after, found := strings.Cut(s.Valued+s.Flags, " "+o.Name); found {
			o.Name += after[:max(strings.IndexByte(after, ' '), 0)]
		}
	}
	pair := Among(o.Name, s.Pairs)
	if !inline && (pair || Among(o.Name, s.Valued) || s.Guess != nil && !s.Knows(o.Name) && s.Guess(s.Grammar, s.args)) {
		o.Value = s.take()
	} else if !inline && s.Guess != nil && !s.Knows(o.Name) && len(s.args) > 1 && len(s.args[0]) > 0 {
		s.args = slices.Concat([]Text{slices.Clone(s.args[0])}, s.args[1:])
		s.args[0][0].MayBeValue = true
	}
	if pair && !strings.Contains(o.Value.String(), "=") {
		o.Value = Join([]Text{o.Value, s.take()}, "=")
	}
	return o
}

func (s *scanner) letters() Options {
	var all Options
	t := s.take()
	letters := t.String()
	for i := 1; i < len(letters); i++ {
		o := Option{Name: letters[i : i+1]}
		if !strings.Contains(s.Short, o.Name) {
			all = append(all, o)
			continue
		}
		if o.Value = t.From(i + 1); i+1 == len(letters) {
			o.Value = s.take()
		} else if letters[i+1] == '=' {
			o.Value = t.From(i + 2)
		}
		return append(all, o)
	}
	return all
}
