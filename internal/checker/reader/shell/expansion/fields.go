package expansion

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// fields gathers the words that an expansion gives.
type fields struct {
	done         []value.Text
	current      value.Text
	open         bool   // current is a field, even if it is empty
	separators   string // empty where nothing is split
	size, pieces int
	traits       value.Traits // for all that is added
}

func (f *fields) add(t value.Text) {
	f.open, f.current = true, slices.Grow(f.current, len(t))
	for _, p := range t {
		if p.S != "" {
			p.Traits |= f.traits
			f.current, f.size = append(f.current, p), f.size+len(p.S)
			f.pieces++
		}
	}
}

func (f *fields) end() {
	if f.open {
		f.done, f.current, f.open = append(f.done, slices.Clip(f.current)), nil, false
		f.size++
	}
}

// with gives traits to all that add adds.
func (f *fields) with(traits value.Traits, add func()) {
	outer := f.traits
	f.traits |= traits
	add()
	f.traits = outer
}

func (f *fields) addLiteral(t value.Text, q quoting) {
	escapes := strings.Contains(t.String(), `\`)
	if escapes {
		t = unescape(t, q)
	}
	if q == operand && !escapes || q == double {
		f.addExpansion(t, q, 0)
	} else {
		f.add(t)
	}
}

// addExpansion adds the result of an expansion, which is split unless it is in quotes.
func (f *fields) addExpansion(t value.Text, q quoting, traits value.Traits) {
	if q >= double {
		f.with(traits|value.Quoted, func() { f.add(t) })
		return
	}
	f.with(traits, func() {
		for _, p := range t {
			if p.S == value.Hole {
				p.Traits &^= value.Quoted
			}
			rest := value.Text{p}
			for i := strings.IndexAny(p.S, f.separators); i >= 0; i = strings.IndexAny(rest.String(), f.separators) {
				if i > 0 {
					f.add(rest.Slice(0, i))
				}
				f.end()
				rest = rest.From(i + 1)
			}
			if rest.Size() > 0 {
				f.add(rest)
			}
		}
	})
}

func unescape(t value.Text, q quoting) value.Text {
	s, i, escaped := t.String(), 0, false
	return value.Concat(t.Fields(func(c byte) value.Step {
		i++
		escapes := c == '\\' && !escaped && i < len(s) &&
			(q < double || strings.IndexByte("$`\\", s[i]) >= 0 || q == double && s[i] == '"')
		escaped = escapes
		if escapes {
			return value.Drop
		}
		return value.Keep
	}), "")
}
