package rules

import (
	"cmp"
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// SecretText is the Text of a subject that is a secret, or holds one.
const SecretText = "[secret]"

// Full returns all the text of s, to be parsed or compared. It is never shown.
func (s Subject) Full() string { return cmp.Or(s.Whole, s.Text) }

// hidden returns s with none of its text, and whether it needs that. Empty text is no secret, and often the fault.
func hidden(s Subject) (Subject, bool) {
	if s.Text == "" || !s.Declared.Secret && !slices.ContainsFunc(s.Pieces, func(p value.Piece) bool { return p.Has(value.Secret) }) {
		return s, false
	}
	s.Text, s.Whole, s.Declared.Secret = SecretText, s.Text, true // so that no refusal quotes it
	return s, true
}
