// Package python reads what a Python program puts in its environment.
//
// It is no interpreter: it takes no branch, runs no loop and calls no function. Each statement is
// read once, the module's first and then those of each function. A name or a key of a dict stands
// for its reaching definitions, which are the assignments that may be the last before a line. Numbers
// and strings are folded, and all else is unknown.
//
// What is not followed is never taken for harmless. A dict that gets to such code has escaped, and
// its values are unresolved. A string that gets there is left unclaimed, for the scanner to judge.
// A value that a test may stop on its way is guarded, so that it is no error. A callee is known by
// its import, and never by the look of its name.
package python

import (
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Read is the [fact.Reader] of Python. It gives a launch for the program's own environment, and
// one for each dict that is passed as env=.
func Read(recorder *fact.Recorder, f *fact.File) error {
	x := interpolate.New(recorder)
	r := &reader{
		x: x, outline: readOutline(&lexer{x: x, rest: f.Text, here: interpolate.Start(f)}),
		claims: map[value.Span]fact.Claim{}, escaped: map[value.Span]bool{}, lastRead: map[string]value.Span{},
	}
	r.environ = &dict{inherits: true, scope: r.scopes[0], at: interpolate.Start(f)}
	for _, s := range r.scopes {
		for _, st := range s.statements {
			if x.Err() == nil {
				r.block = st.block
				r.statement(st)
			}
		}
	}
	if x.Err() == nil {
		r.finish()
	}
	return x.Err()
}

// stepSize is what a small step of work counts for, in the budget's bytes.
const stepSize = 16

type reader struct {
	x *interpolate.Expander
	*outline
	at    value.Span // of the statement in hand
	block *block     // of the code in hand
	// lastRead holds the last statement that read each name.
	lastRead map[string]value.Span
	// showing means that the strings in hand are a message for a person.
	showing bool
	depth   int // of the expression in hand
	// discarded is the arguments of the call that is a statement by itself, or zero.
	discarded value.Span

	environ   *dict // os.environ
	stores    []*store
	passes    []pass
	starts    []start
	startsJob bool // one of the starts may be more than a tool
	// claims holds what is known of stretches of strings. It counts only for those that have not escaped.
	claims  map[value.Span]fact.Claim
	escaped map[value.Span]bool
}

// claim says what the mentions in the strings of an operand are.
func (r *reader) claim(o operand, c fact.Claim) {
	r.eachStretch(o, func(at value.Span) { r.claims[at] = max(r.claims[at], c) })
}

// escape records that an operand gets to code which is not followed.
func (r *reader) escape(o operand, at value.Span) {
	r.escapeDicts(o, at)
	r.eachStretch(o, func(at value.Span) { r.escaped[at] = true })
}

func (r *reader) escapeDicts(o operand, at value.Span) {
	r.eachWithin(o, func(o operand) {
		if o.dict != nil && o.dict != r.environ && o.dict.escaped == (value.Span{}) {
			o.dict.escaped = at
		}
	})
}

func (r *reader) eachStretch(o operand, visit func(value.Span)) {
	r.eachWithin(o, func(o operand) {
		for _, s := range o.options {
			for _, p := range s.text {
				if p.Has(value.Verbatim) && r.x.Spend(stepSize, p.At) {
					visit(p.At)
				}
			}
		}
	})
}

// eachWithin visits an operand, and the items of its lists.
func (r *reader) eachWithin(o operand, visit func(operand)) {
	for stack := []operand{o}; len(stack) > 0 && r.x.Spend(stepSize, r.at); {
		o := stack[len(stack)-1]
		visit(o)
		stack = append(stack[:len(stack)-1], o.items...)
	}
}
