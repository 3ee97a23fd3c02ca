package check

import (
	"slices"
	"sync"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/policy"
)

// report is a finding, and the source that gave it.
type report struct {
	finding.Finding
	from *source
}

// reports returns what each source has to say, but for what is allowed. Each source is
// held to its own policy, whoever else reads the same files.
func (r *run) reports() []report {
	var comments policy.Ledger
	included, survey := map[string]bool{}, sync.OnceValue(r.survey)
	for _, s := range r.sources {
		comments.Add(s.comments)
		for _, name := range s.includes {
			included[r.walker.Full(name)] = true
		}
	}
	var all []report
	add := func(f finding.Finding, s *source) {
		if len(f.Edits) > 0 {
			r.holdBack(&f, survey())
		}
		// Both are asked, since each remembers whether it was of use.
		byFlag, byPolicy := policy.Silences(r.allowed, f), policy.Silences(s.policy.Allow, f)
		if !byFlag && !byPolicy {
			all = append(all, report{Finding: f, from: s})
		}
	}
	for _, s := range r.sources {
		shared := included[r.walker.Full(s.name)]
		for _, f := range s.findings {
			if !comments.Silences(f) && !s.leavesToCallers(f, shared) && (f.File == s.name || s.named || !r.walker.Excluded(f.File)) {
				add(f, s)
			}
		}
	}
	for _, s := range r.sources {
		for _, c := range s.comments {
			if c.File == s.name && !comments.Used(c) && r.Launch == "" {
				add(c.Unused(), s)
			}
		}
	}
	return all
}

// leavesToCallers reports whether f is about what a sourced file is given, or about what
// becomes of its values. shared means that a caller is being checked too.
func (s *source) leavesToCallers(f finding.Finding, shared bool) bool {
	unexported := f.Code == finding.NotForwarded && len(f.Related) == 0
	return s.sourced && (shared && f.Code == finding.Unresolved && f.Name != "" || unexported && (shared || s.idle && !s.named))
}

// merge keeps once what several sources say of one place.
func (r *run) merge(reports []report) []report {
	type identity struct {
		finding.Pos
		finding.Cause
	}
	var all []report
	index := map[identity]int{}
	for _, rep := range reports {
		id := identity{finding.Pos{File: r.walker.Full(rep.File), Line: rep.Line}, rep.Cause()}
		if rep.Name != "" && (rep.Code == finding.NotForwarded || rep.Code == finding.Unresolved) {
			id.Kind, id.Value = "", "" // each job may have a reason of its own
		}
		i, known := index[id]
		if !known || all[i].from == rep.from {
			index[id], all = len(all), append(all, rep)
			continue
		}
		kept := &all[i]
		switch {
		case !kept.Severity.Reaches(rep.Severity):
			*kept = rep
		case len(rep.Related) > 0 && !slices.Contains(kept.Related, rep.Related[0]):
			kept.Related = append(slices.Clip(kept.Related), rep.Related[0])
			kept.Likewise++
		}
	}
	return all
}
