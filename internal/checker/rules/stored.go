package rules

import (
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
)

// OfStored returns a finding that a saved JSON document holds, at its line of that document.
func OfStored(s fact.Stored) finding.Finding {
	f := finding.Finding{
		Severity: finding.Severity(s.Severity), Code: finding.Code(s.Code), Kind: "stored", Name: s.Name,
		Pos: finding.PosOf(s.At), At: s.At, Message: s.Message, Fix: s.Fix, Value: s.Message,
	}
	if !slices.Contains(finding.Severities, f.Severity) {
		f.Severity = finding.Error
	}
	if s.From.File != "" {
		f.Related = []finding.Pos{finding.PosOf(s.From)}
	}
	return f
}
