package rules

import (
	"cmp"
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// SecretText is the Text of a subject that is a secret.
const SecretText = "[secret]"

// Full returns all the text of s, to be parsed or compared. It is never shown.
func (s Subject) Full() string { return cmp.Or(s.Whole, s.Text) }

// hidden returns s with none of its text, and whether it needs that. Empty text is no secret, and often the fault.
func hidden(s Subject) (Subject, bool) {
	switch {
	case s.Text == "" || !s.Declared.Secret && !holdsSecret(s):
		return s, false
	case s.Declared.Name != "" && !s.Declared.Secret: // it is judged as any text that was cut
		s.Text, s.Whole = value.Elision, s.Text
	default:
		s.Text, s.Whole, s.Declared.Secret = SecretText, s.Text, true // so that no refusal quotes it
	}
	return s, true
}

func holdsSecret(s Subject) bool {
	return slices.ContainsFunc(s.Pieces, func(p value.Piece) bool { return p.Has(value.Secret) })
}
