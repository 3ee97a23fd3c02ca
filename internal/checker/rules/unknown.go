package rules

import (
	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/text/quote"
)

// unknown finds a name that looks like a setting's, and is none.
func (j Judge) unknown(s Subject) []finding.Finding {
	name := j.Catalog.Identify(s.Name)
	if name.Kind != catalog.Unknown {
		return nil
	}
	v := Verdict{Severity: finding.Warning, Code: finding.Unknown, Kind: "no such name"}
	owner, hint := "known", ""
	if name.Owner != "" {
		owner = name.Owner
	}
	switch {
	case name.Meant != "":
		hint = "; did you mean " + name.Meant + "?"
	case quote.Shell(s.Name) == s.Name:
		v.Advice.Action = finding.Remove
	}
	if name.Slip {
		v.Severity, v.Advice = finding.Error, finding.Advice{Action: finding.Rename, Name: name.Meant}
	}
	return []finding.Finding{s.AboutName(v, "%s is not a %s variable, so nothing reads it%s", quote.Word(s.Name), owner, hint)}
}
