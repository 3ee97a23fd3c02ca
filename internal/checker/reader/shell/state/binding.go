package state

import (
	"cmp"
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Binding is one value of a cell. The zero Binding is that of a variable which is unset.
type Binding struct {
	Items []value.Text // one for a string
	Keys  []value.Text // of an associative array, beside Items
	// Number stands for what is no text, and is never unknown: a status, or which function or file this is.
	Number int
	At     value.Span // of the name that was assigned
	Born   int        // by the machine's clock
	Taint
	Attributes

	guard guard // when it holds, among the others of its set
}

// Taint passes from the values that a command reads to those that it assigns.
type Taint struct {
	Default bool          // a default had a part in it, which a user may override
	Doubt   *value.Reason // the unread code that may have changed it
}

func (t *Taint) add(u Taint) { *t = Taint{t.Default || u.Default, cmp.Or(t.Doubt, u.Doubt)} }

// Attributes are those of declare, and what else is known of a binding.
type Attributes uint16

// The attributes.
const (
	Defined Attributes = 1 << iota
	Exported
	// Outside means that the script never set it. It is taken for unset where the script
	// gives a default, and for unknown where it gives none.
	Outside
	Associative
	Integer
	ReadOnly
	Recased   // by declare -l or -u
	Reference // by declare -n; its text is the name that it stands for
	Followed  // its name is the catalog's, so equal values from different places are kept apart
	Respelled // by rocshmem-env
	Complete  // its text is all that was written to a file or a pipe

	Delivered = Defined | Exported // a child process gets it
)

// Has reports whether a includes all of some attributes.
func (a Attributes) Has(some Attributes) bool { return a&some == some }

// Holding returns the binding of a string.
func Holding(t value.Text, a Attributes) Binding {
	return Binding{Items: []value.Text{t}, Attributes: a}
}

// Clear makes b that of a variable which the script never set.
func (b *Binding) Clear() { *b = Binding{Attributes: Outside, guard: b.guard} }

// Text returns what $name gives.
func (b Binding) Text() value.Text {
	if len(b.Items) == 0 {
		return nil
	}
	return b.Items[0]
}

// MayBeWords reports whether t is unknown as a whole, and may be any number of words.
func MayBeWords(t value.Text) bool {
	return len(t) == 1 && !t.Known() && !t.Has(value.Quoted) && !t.Is(value.InTree, value.FromStart, value.HostName)
}

// Counted reports whether the number of some words is known.
func Counted(words []value.Text) bool { return !slices.ContainsFunc(words, MayBeWords) }

// same reports whether two bindings say the same. Two holes do, unless they stand for different paths.
func (b Binding) same(other Binding) bool {
	sameText := func(t, u value.Text) bool {
		return t.Equal(u) && MayBeWords(t) == MayBeWords(u) &&
			(t.Size() == 0 || !t[0].IsPlace() && !u[0].IsPlace() || t.Reason().Subject == u.Reason().Subject)
	}
	return b.Attributes == other.Attributes && b.Number == other.Number && (!b.Has(Followed) || b.At == other.At) &&
		slices.EqualFunc(b.Items, other.Items, sameText) && slices.EqualFunc(b.Keys, other.Keys, sameText)
}

// Top returns a binding that stands for all of these, and for any other. A child process gets it if it gets any of them.
func Top(all []Binding, why value.Reason) (top Binding) {
	for _, b := range all {
		// One reason serves for a value that is widened again and again.
		if earlier := b.Text().Reason(); earlier.Cause == why.Cause {
			why = earlier
		}
		if b.Has(Defined) {
			top.At, top.Born = b.At, b.Born
		}
		top.Number = b.Number
		top.Attributes |= Defined | b.Attributes&(Exported|Followed)
	}
	top.Items = []value.Text{value.Unknown(why)}
	return top
}

// size ranks bindings for widening, which keeps the largest. It is 0 if nothing of b is known.
func (b Binding) size() int {
	if len(b.Items) == 1 && !slices.ContainsFunc(b.Text(), func(p value.Piece) bool { return p.S > value.Hole }) {
		return 0
	}
	return max(len(b.Items), len(b.Text()))
}
