// Package value holds the checker's one type of abstract value: what is known of a string
// without running the file that makes it.
//
// A [Text] is one string, made of pieces. A piece is either known, with the bytes of the file
// that it came from, or a hole, with the reason that it is not known. A [Value] is each Text that
// a variable may have at some point. Whatever has a hole or several alternatives is "unresolved".
package value

import "slices"

// Value is all that a variable may be. The zero Value is that of a variable which is surely not set.
type Value struct {
	// Texts are its alternatives. Two may have the same string, if they were written in different places.
	Texts []Text
	// MayBeUnset means that one more alternative is to have no value.
	MayBeUnset bool
	// Why says what picks among the alternatives, if there are several.
	Why Reason
}

// Of returns the value that is surely t.
func Of(t Text) Value { return Value{Texts: []Text{t}} }

// IsSet reports whether the variable may be set.
func (v Value) IsSet() bool { return len(v.Texts) > 0 }

// Resolved returns the one string that v is, if all of its alternatives are known and equal.
func (v Value) Resolved() (Text, bool) {
	if !v.IsSet() || v.MayBeUnset {
		return nil, false
	}
	first := v.Texts[0]
	return first, !slices.ContainsFunc(v.Texts, func(t Text) bool { return !t.Known() || !t.Equal(first) })
}

// Checkable reports whether every alternative is known, so that all of them can be checked.
func (v Value) Checkable() bool {
	return !slices.ContainsFunc(v.Texts, func(t Text) bool { return !t.Known() })
}

// Reason says why v is unresolved: the reason of its first hole, or else what picks among its alternatives.
func (v Value) Reason() Reason {
	for _, t := range v.Texts {
		if !t.Known() {
			return t.Reason()
		}
	}
	return v.Why
}

// Join returns the value that is either v or w, for a reason.
func (v Value) Join(w Value, why Reason) Value {
	joined := Value{Texts: slices.Clip(v.Texts), MayBeUnset: v.MayBeUnset || w.MayBeUnset || v.IsSet() != w.IsSet(), Why: why}
	for _, t := range w.Texts {
		if !slices.ContainsFunc(v.Texts, func(u Text) bool { return slices.EqualFunc(t, u, Piece.Same) }) {
			joined.Texts = append(joined.Texts, t)
		}
	}
	if v.Why != (Reason{}) {
		joined.Why = v.Why
	}
	return joined
}
