package rules

import (
	"errors"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
)

// Invalid finds a value that its variable refuses.
func Invalid(s Subject) []finding.Finding {
	if s.Unresolved || s.Declared.Name == "" {
		return nil
	}
	text := s.Text
	if s.Declared.Secret { // its refusal quotes nothing
		text = s.Full()
	}
	_, err := s.Declared.Canonical(text)
	refusal, refused := errors.AsType[*envvar.Error](err)
	if !refused {
		return nil
	}
	v := Verdict{Severity: finding.Error, Code: finding.Invalid, Kind: "refused", Advice: finding.Advice{Action: finding.Remove}}
	if meant := Repair(s.Declared, s.Text); meant != "" && !s.Declared.Secret {
		v.Advice = finding.Advice{Action: finding.Set, Name: s.Name, Value: meant}
	}
	return []finding.Finding{s.AboutValue(v, "%s=%q %v", s.Name, s.Text, refusal.Err)}
}
