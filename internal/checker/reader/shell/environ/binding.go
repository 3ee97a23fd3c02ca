// Package environ holds the variables of a shell, and the environments that they become on their way
// through launchers.
package environ

import (
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/files"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/state"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Binding is one state that a variable can be in. The zero Binding is that of one which is unset.
type Binding struct {
	Items []value.Text // one for a string
	Keys  []value.Text // of an associative array, beside Items
	At    value.Span   // of the name that was assigned
	Born  int          // by the machine's clock
	state.Taint
	Attributes
}

// Attributes are those of declare, and what else is known of a variable.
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
)

// Has reports whether a includes all of some attributes.
func (a Attributes) Has(some Attributes) bool { return a&some == some }

// Set is all that a variable may be.
type Set = state.Set[Binding]

var outside, unset = state.Only(Binding{Attributes: Outside}), state.Only(Binding{})

// Scalar returns the binding of a string.
func Scalar(t value.Text) Binding { return Binding{Items: []value.Text{t}, Attributes: Defined} }

// Export returns the binding of a string that is exported.
func Export(t value.Text) Binding {
	return Binding{Items: []value.Text{t}, Attributes: Defined | Exported}
}

// Text returns what $name gives.
func (b Binding) Text() value.Text {
	if len(b.Items) == 0 {
		return nil
	}
	return b.Items[0]
}

// IsDefined reports whether b has a value.
func IsDefined(b Binding) bool { return b.Has(Defined) }

// IsDelivered reports whether a child process gets b.
func IsDelivered(b Binding) bool { return b.Has(Defined | Exported) }

// MayBeWords reports whether t is unknown as a whole, and may be any number of words.
func MayBeWords(t value.Text) bool {
	return len(t) == 1 && t[0].S == value.Hole && !t[0].Has(value.Quoted) && !isOneWord(t[0])
}

func isOneWord(p value.Piece) bool { return files.IsPlace(p) || p.Is(value.HostName) }

// Counted reports whether the number of some words is known.
func Counted(words []value.Text) bool { return !slices.ContainsFunc(words, MayBeWords) }

func sameText(t, u value.Text) bool {
	switch {
	case len(t) == len(u) && (len(t) == 0 || &t[0] == &u[0]):
		return true
	case !t.Equal(u):
		return false
	case t.Size() > 0 && (isOneWord(t[0]) || isOneWord(u[0])):
		a, b := t[0].Reason(), u[0].Reason()
		return a.Cause == b.Cause && a.Subject == b.Subject
	}
	return MayBeWords(t) == MayBeWords(u)
}

// Unify implements [state.Abstract].
func (b Binding) Unify(other Binding) (Binding, bool) {
	same := b.Attributes == other.Attributes && (!b.Has(Followed) || b.At == other.At) &&
		slices.EqualFunc(b.Items, other.Items, sameText) && slices.EqualFunc(b.Keys, other.Keys, sameText)
	b.Born, b.Taint = min(b.Born, other.Born), b.With(other.Taint)
	return b, same
}

// Top implements [state.Abstract]. A child process gets the result if it gets any of the bindings.
func (Binding) Top(all []Binding, why value.Reason) Binding {
	top := Binding{Attributes: Defined}
	for _, b := range all {
		// One reason serves for a value that is widened again and again.
		if earlier := b.Text().Reason(); earlier.Cause == why.Cause || earlier.Cause == value.TooLarge {
			why = earlier
		}
		if b.Has(Defined) {
			top.At, top.Born = b.At, b.Born
		}
		top.Attributes |= b.Attributes & (Exported | Followed)
	}
	top.Items = []value.Text{value.Unknown(why)}
	return top
}

// Size implements [state.Abstract]. It is 0 if nothing of b is known.
func (b Binding) Size() int {
	if len(b.Items) == 1 && !slices.ContainsFunc(b.Items[0], func(p value.Piece) bool { return p.S > value.Hole }) {
		return 0
	}
	return max(len(b.Items), len(b.Text()))
}
