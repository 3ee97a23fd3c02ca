package shell

import (
	"strings"
)

// grammar says which of a program's options take a value. Lists have spaces
// around each name.
type grammar struct {
	short  string // the letters that take one
	valued string // the long names that take one
	flags  string // if not empty: the only long names that take none
	pairs  string // the names that take two, unless the first has an =
	// oneDash means that -np is one name, and not the letters n and p.
	oneDash bool
	// exact means that an unknown word is an operand, and never options.
	exact bool
}

type option struct {
	name  string
	value text // NAME=value for a pair
	at    text // the whole word
}

type options []option

func (all options) has(names string) bool {
	for _, o := range all {
		if among(o.name, names) && o.value.String() != "false" {
			return true
		}
	}
	return false
}

func (all options) values(names string) []text {
	var values []text
	for _, o := range all {
		if among(o.name, names) {
			values = append(values, o.value)
		}
	}
	return values
}

// scan reads options up to the first operand. If some are unknown words, hidden
// says why.
func (g grammar) scan(args []text) (all options, rest []text, hidden string) {
	take := func() (t text) {
		if len(args) > 0 {
			t, args = args[0], args[1:]
		}
		return t
	}
	for len(args) > 0 {
		word := args[0].String()
		switch {
		case word == "--":
			return all, args[1:], hidden
		case !g.exact && holdsOptions(args):
			hidden = take().why()
		case len(word) < 2 || word[0] != '-':
			return all, args, hidden
		case word[1] == '-' || g.oneDash:
			all = append(all, g.long(take(), take))
			if g.oneDash && len(args) > 1 && args[0].size() > 0 && strings.Trim(args[0].String(), "0123456789") == "" {
				take() // of an option that is not listed: no program is a number
			}
		default:
			all = append(all, g.letters(take(), take)...)
		}
	}
	return all, nil, hidden
}

// holdsOptions reports whether the first word is unknown, and may be options. The
// last word is the operand, and so is one in quotes that no option follows.
func holdsOptions(args []text) bool {
	if len(args) < 2 || args[0].String() != hole {
		return false
	}
	return args[0].mayBeWords() || strings.HasPrefix(args[1].String(), "-") && args[0][0].kind == plain
}

func (g grammar) long(word text, take func() text) option {
	name, value, inline := word.cut("=")
	o := option{name: strings.TrimLeft(name.String(), "-"), value: value, at: word}
	pair := among(o.name, g.pairs)
	if !inline && (pair || among(o.name, g.valued) || g.flags != "" && !among(o.name, g.flags)) {
		o.value = take()
	}
	if pair && !strings.Contains(o.value.String(), "=") {
		o.value = join([]text{o.value, take()}, "=")
	}
	return o
}

func (g grammar) letters(word text, take func() text) options {
	var all options
	s := word.String()
	for i := 1; i < len(s); i++ {
		o := option{name: s[i : i+1], at: word}
		if !strings.Contains(g.short, o.name) {
			all = append(all, o)
			continue
		}
		if o.value = word.from(i + 1); i+1 == len(s) {
			o.value = take()
		} else if s[i+1] == '=' {
			o.value = word.from(i + 2)
		}
		return append(all, o)
	}
	return all
}
