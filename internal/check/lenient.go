package check

import (
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/finding"
)

// Lenient returns findings as commands other than check count them: only a value
// that cannot be used is an error.
func Lenient(all []finding.Finding) []finding.Finding {
	all = slices.Clone(all)
	for i, f := range all {
		if f.Severity == finding.Error && f.Code != finding.Invalid && f.Code != finding.Conflict {
			all[i].Severity = finding.Warning
		}
	}
	return all
}

// Respelled is Lenient for a command that passes values on in canonical spelling.
func Respelled(all []finding.Finding) []finding.Finding {
	all = Lenient(all)
	for i, f := range all {
		if f.Code == finding.Misread && f.Fix != "" {
			all[i].Message += ", so it is passed on as in the fix"
		}
	}
	return all
}
