package rules

import (
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// maxFindings is how many of one severity a source gives.
const maxFindings = 1000

// Limit lists at most maxFindings of each severity, and a note for the rest. Of those, it keeps the
// ones that have edits, as unlisted.
func Limit(all []finding.Finding) []finding.Finding {
	counts := map[finding.Severity]int{}
	var kept []finding.Finding
	for _, f := range all {
		counts[f.Severity]++
		f.Unlisted = counts[f.Severity] > maxFindings
		if !f.Unlisted || len(f.Edits) > 0 {
			kept = append(kept, f)
		}
	}
	for _, severity := range finding.Severities {
		if n := counts[severity] - maxFindings; n > 0 {
			last := kept[len(kept)-1]
			note := Unchecked("left out", "", value.Span{File: last.File, Line: last.Line}, "left out: "+finding.Plural(n, "more "+string(severity)))
			note.Value = string(severity)
			kept = append(kept, note)
		}
	}
	return kept
}
