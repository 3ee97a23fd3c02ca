// Package budget bounds the work that is spent on one script.
package budget

import (
	"fmt"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

const (
	// MaxNesting bounds the depth of syntax, and that of calls and launchers.
	MaxNesting = 500
	// MaxSteps is the budget of a file. A step takes about 0.3 µs, and keeps up to 50 bytes.
	MaxSteps = 10_000_000
	// Allowance is the work after which a loop, with all that is within it, is no longer followed round by round.
	Allowance = 100_000
	// Parse is the cost of parsing a short string, or of looking for a file.
	Parse = 200
)

// Budget counts steps and levels. Past a limit it unwinds the interpreter, up to [Catch].
type Budget struct {
	spent, depth int
	at           value.Span
	// repeats counts the loops and other repetitions that are running, and
	// repeatStart is what was spent before the outermost.
	repeats, repeatStart int
}

// New returns what is left of a budget for the code at a span.
func New(spent int, at value.Span) *Budget { return &Budget{spent: spent, at: at} }

// TooDeep is the error for code that passes MaxNesting.
func TooDeep(at value.Span) *fact.Error {
	return &fact.Error{Reason: value.Reason{Cause: value.Limit, Subject: fmt.Sprintf("%d levels", MaxNesting), At: at}}
}

type exhausted struct{ err *fact.Error }

// Catch turns a passed limit into an error, if it is deferred.
func Catch(err *error) {
	switch p := recover().(type) {
	case nil:
	case exhausted:
		*err = p.err
	default:
		panic(p)
	}
}

// Spend counts steps.
func (b *Budget) Spend(steps int) {
	b.spent += steps
	if b.spent > MaxSteps {
		why := value.Reason{Cause: value.Limit, Subject: fmt.Sprintf("%d steps", MaxSteps), At: b.at}
		panic(exhausted{&fact.Error{Reason: why}})
	}
}

// Spent returns the steps so far.
func (b *Budget) Spent() int { return b.spent }

// Nest counts one level, until the function that it returns is called.
func (b *Budget) Nest() func() {
	b.depth++
	if b.depth > MaxNesting {
		panic(exhausted{TooDeep(b.at)})
	}
	return func() { b.depth-- }
}

// Repeat counts a repetition, until the function that it returns is called.
func (b *Budget) Repeat() func() {
	if b.repeats == 0 {
		b.repeatStart = b.spent
	}
	b.repeats++
	return func() { b.repeats-- }
}

// Tight tells repetitions to give up precision while there are steps to spare.
func (b *Budget) Tight() bool {
	return b.repeats > 0 && b.spent-b.repeatStart > Allowance || b.spent > MaxSteps/2
}
