package diff

import (
	"fmt"
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/audit"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
)

// maxEarlier bounds the launches of a file that are compared before its main one.
const maxEarlier = 200

// AddEarlier makes a strict comparison of job files cover the launches before their main
// ones: the first with the first, and so on.
func (r *Result) AddEarlier(files []audit.Source, o rocshmem.Options) {
	all := make([][]fact.Launch, len(files))
	for i, in := range files {
		all[i] = in.Major()
		if len(all[i]) != len(all[0]) {
			r.Findings = append(r.Findings, finding.Finding{
				Severity: finding.Error, Code: finding.Mismatch, Pos: finding.PosOf(in.Main().At),
				Message: fmt.Sprintf("the launches cannot be paired: %s has %d, but %s has %d", files[0].Name, len(all[0]), in.Name, len(all[i])),
			})
			return
		}
	}
	for n := range len(all[0]) - 1 {
		if n == maxEarlier {
			r.Findings = append(r.Findings, unread("", finding.PosOf(all[0][n].At), "past the limit of %d, launches are not compared", maxEarlier))
			break
		}
		c := New(o)
		for i, in := range files {
			c.AddJob(in.Name, &fact.Facts{Launches: all[i][n : n+1]})
		}
		one := c.Result(true)
		for _, d := range one.Differences {
			if !slices.ContainsFunc(r.Differences, func(known Difference) bool { return known.Name == d.Name }) {
				r.Differences = append(r.Differences, d)
			}
		}
		r.Findings = append(r.Findings, one.Findings...)
	}
	r.Findings = finding.Tidy(r.Findings)
}
