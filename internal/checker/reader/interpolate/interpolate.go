// Package interpolate expands the references to variables in container files.
//
// In the Text of an unresolved result, $(NAME) stands for each unknown part, so
// that the rest of a script can still be read.
package interpolate

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
)

const (
	maxValue = 1 << 20  // bytes that references may add to one value
	maxTotal = 64 << 20 // bytes that one file may produce
	maxDepth = 100
	varCost  = 64 // of copying a variable, in bytes
)

// ErrNotClosed is the error for a reference that lacks its closing brace.
var ErrNotClosed = errors.New("a ${ is not closed")

// Lookup returns a variable, and whether the file sets it.
type Lookup func(name string) (job.Var, bool)

// Expander expands the values of one file, within one budget.
type Expander struct{ spent int }

// Copy charges the budget for n variables that are handed on.
func (e *Expander) Copy(n int, pos finding.Pos) error { return at(pos, e.spend(n*varCost)) }

func (e *Expander) spend(n int) error {
	if e.spent += n; e.spent > maxTotal {
		return fmt.Errorf("the file's variables expand to more than the limit of %d MiB", maxTotal>>20)
	}
	return nil
}

// Compose expands $X, ${X}, ${X:-default} and the like, and $$.
func (e *Expander) Compose(v job.Value, lookup Lookup) (job.Var, error) {
	s := scanner{Expander: e, rest: v.Text, pos: v.Pos, lookup: lookup}
	r, err := s.word(0)
	return r.variable(v.Pos), at(v.Pos, err)
}

// Dockerfile expands the same references, and removes quotes and escapes.
func (e *Expander) Dockerfile(v job.Value, escape byte, lookup Lookup) (job.Var, error) {
	s := scanner{Expander: e, rest: v.Text, pos: v.Pos, lookup: lookup, escape: escape}
	r, err := s.word(0)
	return r.variable(v.Pos), at(v.Pos, err)
}

// Kubernetes expands $(X) and $$. A reference to what is not set stays as it is.
func (e *Expander) Kubernetes(v job.Value, lookup Lookup) (job.Var, error) {
	var r result
	last := strings.LastIndexByte(v.Text, ')')
	for i := 0; i < len(v.Text); i++ {
		switch rest := v.Text[i:]; {
		case strings.HasPrefix(rest, "$$"):
			r.text = append(r.text, '$')
			i++
		case strings.HasPrefix(rest, "$(") && i < last:
			name, _, _ := strings.Cut(rest[2:], ")")
			i += len(name) + 2
			part := job.Var{Value: job.Value{Text: "$(" + name + ")"}}
			if found, ok := lookup(name); ok {
				part = valueOf(name, found, v.Pos)
			}
			if err := e.add(&r, part); err != nil {
				return job.Var{}, at(v.Pos, err)
			}
		default:
			r.text = append(r.text, rest[0])
		}
	}
	return r.variable(v.Pos), nil
}

func at(pos finding.Pos, err error) error {
	if err == nil {
		return nil
	}
	return &job.Error{Pos: pos, Err: err}
}

type result struct {
	text    []byte
	added   int
	unknown job.Var // the first such part
	tail    int     // where the last such part ends in text
}

func (e *Expander) add(r *result, part job.Var) error {
	if r.added += len(part.Text); r.added > maxValue {
		return fmt.Errorf("a value expands to more than the limit of %d MiB", maxValue>>20)
	}
	if r.text = append(r.text, part.Text...); r.unknown.Unresolved == "" {
		r.unknown = part
	}
	if part.Unresolved != "" {
		r.tail = len(r.text) - len(part.Tail)
	}
	return e.spend(len(part.Text))
}

func (r result) variable(pos finding.Pos) job.Var {
	v := job.Var{Value: job.Value{Text: string(r.text), Pos: pos}, Unresolved: r.unknown.Unresolved}
	if v.Unresolved != "" {
		v.Tail = v.Text[r.tail:]
	}
	if v.Text == r.unknown.Text {
		v.Maybe = r.unknown.Maybe
	}
	return v
}

// valueOf returns what a reference at a place stands for.
func valueOf(name string, v job.Var, here finding.Pos) job.Var {
	if v.Unresolved == "" || v.Pos.Line == 0 {
		return v
	}
	part := unknown(name, "depends on $"+name+", whose value at "+v.Pos.From(here)+" is not known")
	part.Maybe = v.Maybe
	return part
}

// Unset is the value of a variable that may come from outside the file.
func Unset(name string) job.Var { return unknown(name, "depends on $"+name+", which is not set here") }

func unknown(name, why string) job.Var {
	return job.Var{Value: job.Value{Text: "$(" + name + ")"}, Unresolved: why}
}

type scanner struct {
	*Expander
	rest   string
	pos    finding.Pos
	lookup Lookup
	escape byte // 0 in a Compose file, which has no quotes either
}

// word reads to the end of the text or, within a reference, past its brace.
func (s *scanner) word(depth int) (r result, err error) {
	if depth > maxDepth {
		return r, fmt.Errorf("references are nested deeper than the limit of %d", maxDepth)
	}
	var quote byte
	for s.rest != "" && err == nil {
		c := s.rest[0]
		s.rest = s.rest[1:]
		switch {
		case quote != 0 && c == quote:
			quote = 0
		case quote == '\'':
			r.text = append(r.text, c)
		case c == '}' && depth > 0 && quote == 0:
			return r, nil
		case s.escapes(c, quote):
			r.text, s.rest = append(r.text, s.rest[0]), s.rest[1:]
		case c == '$':
			var part job.Var
			if part, err = s.reference(depth); err == nil {
				err = s.add(&r, part)
			}
		case s.escape != 0 && quote == 0 && (c == '"' || c == '\''):
			quote = c
		default:
			r.text = append(r.text, c)
		}
	}
	switch {
	case err != nil:
	case quote != 0:
		err = fmt.Errorf("a %c is not closed", quote)
	case depth > 0:
		err = ErrNotClosed
	}
	return r, err
}

// escapes reports whether c makes the next byte literal.
func (s *scanner) escapes(c, quote byte) bool {
	if s.rest == "" {
		return false
	}
	next := s.rest[0]
	if s.escape == 0 {
		return c == '$' && next == '$'
	}
	return c == s.escape && (quote == 0 || next == '"' || next == '$' || next == c)
}

func (s *scanner) take(prefix string) (ok bool) {
	s.rest, ok = strings.CutPrefix(s.rest, prefix)
	return ok
}

// reference reads what follows a dollar sign.
func (s *scanner) reference(depth int) (job.Var, error) {
	braced := s.take("{")
	name := leadingName(s.rest)
	if !braced && s.escape != 0 && s.rest != "" && strings.IndexByte("$@*#?-!", s.rest[0]) >= 0 {
		name, s.rest = s.rest[:1], s.rest[1:]
		return unknown(name, "holds $"+name+", which builders read differently"), nil
	}
	if !braced && (name == "" || s.escape == 0 && name[0] <= '9') {
		return job.Var{Value: job.Value{Text: "$"}}, nil
	}
	s.rest = s.rest[len(name):]
	v, set := s.lookup(name)
	if v = valueOf(name, v, s.pos); !set {
		v = Unset(name)
	}
	if !braced || s.take("}") {
		return v, nil
	}
	colon, operator := s.take(":"), byte(0)
	if s.rest != "" && s.rest[0] != '}' {
		operator, s.rest = s.rest[0], s.rest[1:]
	}
	if operator == '=' { // a .env file may be meant for a shell too
		operator = '-'
	}
	r, err := s.word(depth + 1)
	word := r.variable(v.Pos)
	open, empty := set && v.Unresolved != "", !set || colon && v.Text == ""
	switch {
	case operator == '-' && empty, operator == '+' && !empty && !open:
		return word, err
	case operator == '+' && empty:
		return job.Var{}, err
	case operator == '-' || operator == '?' && (!empty || !set):
		return v, err
	}
	return unknown(name, cmp.Or(v.Unresolved, "depends on an operation on $"+name)), err
}

func leadingName(text string) string {
	for i := range len(text) {
		if c := text[i]; c != '_' && (c < '0' || c > '9') && (c|0x20 < 'a' || c|0x20 > 'z') {
			return text[:i]
		}
	}
	return text
}

// IsName reports whether text is a variable's name.
func IsName(text string) bool { return text != "" && leadingName(text) == text }
