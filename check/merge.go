package check

import (
	"slices"
	"sync"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/policy"
)

// merge gives r what the sources have to say, but for what is allowed, and says whether that fails the check.
// Each source is held to its own policy, whoever else reads the same files.
func (r *Result) merge() {
	run, said, survey := r.run, merged{index: map[identity]int{}}, sync.OnceValue(r.run.survey)
	run.sift()
	r.Failed = r.Unreadable != nil
	for _, s := range run.jobs() {
		allowed := slices.Concat(s.Policy.Allow, run.opts.Allow)
		for _, f := range slices.DeleteFunc(s.findings, allowed.Silences) {
			if f.Edits != nil {
				survey().Hold(run.Full(f.File), &f)
			}
			said.add(f, run.Full(f.File), s)
			r.Failed = r.Failed || f.Severity.Reaches(finding.Severity(run.opts.choices(s.Policy).FailOn))
		}
	}
	finding.Sort(said.all)
	for _, f := range said.all {
		out := Finding{
			Severity: Severity(f.Severity), Code: string(f.Code), Name: f.Name, Message: f.Text(), Fix: f.Fix,
			File: f.File, Line: f.Line, Column: f.Column, EndLine: f.EndLine, EndColumn: f.EndColumn, details: f,
		}
		for _, e := range f.Edits {
			out.Edits = append(out.Edits, Edit{e.Start, e.End, e.Text})
		}
		if f.Unlisted {
			r.unlisted = append(r.unlisted, out)
		} else {
			r.Findings = append(r.Findings, out)
		}
	}
}

// sift drops the findings that a comment allows, and those that are not worth telling of a file among many.
// It adds a note for each comment that is of no use.
func (r *run) sift() {
	jobs, comments, included := r.jobs(), policy.Comments{}, map[string]bool{}
	for _, s := range jobs {
		for i, f := range s.in.Files {
			comments.Add(f, s.in.Assignments)
			included[r.Full(f.Name)] = included[r.Full(f.Name)] || i > 0
		}
	}
	taken := sync.OnceValue(r.takenFromOthers)
	for _, s := range jobs {
		idle := s.in.IdleGaps()
		s.findings = slices.DeleteFunc(s.findings, func(f finding.Finding) bool {
			isIdle := f.Code == finding.Unresolved && f.Kind == finding.Kind(idle[f.At])
			mayServeOthers := f.Kind == finding.Kind(fact.ProjectFile) || f.Kind == finding.Kind(fact.AfterLaunch) && f.File == s.Name
			isTaken := mayServeOthers && taken()[finding.Pos{File: r.Full(f.File), Line: f.Line}]
			return comments.Silences(f) || isTaken || s.leavesToCallers(f, included[r.Full(s.Name)]) ||
				!s.named && (isIdle || f.File != s.Name && r.Excluded(f.File))
		})
	}
	for _, s := range jobs {
		if r.opts.Launch == "" {
			s.findings = append(s.findings, comments.Unused(s.Name)...)
		}
	}
}

// takenFromOthers returns the lines from which a launch of another file gets a value. So a .env that
// Compose gives to no service may still serve a script, and so may what a sourced file exports after its last program.
func (r *run) takenFromOthers() map[finding.Pos]bool {
	taken := map[finding.Pos]bool{}
	for _, s := range r.jobs() {
		for _, launch := range s.in.Launches {
			for _, v := range launch.Env {
				if v.At.File != s.Name {
					taken[finding.Pos{File: r.Full(v.At.File), Line: v.At.Line}] = true
				}
			}
		}
	}
	return taken
}

// leavesToCallers reports whether a finding is dropped from a file that is meant to be sourced: "not exported" and an
// unknown value, if a caller is being checked too, which shared says; in a folder, also "not exported" if it runs nothing.
func (s *source) leavesToCallers(f finding.Finding, shared bool) bool {
	unexported, runsNothing := f.Code == finding.NotForwarded && f.Kind == finding.Kind(fact.NotExported), len(s.in.Launches) == 1
	given := f.Code == finding.Unresolved && f.Name != ""
	return (shared && (given || unexported) || unexported && runsNothing && !s.named) && s.in.Main().Role == fact.End
}

// merged keeps once what several sources say of one place.
type merged struct {
	all   []finding.Finding
	from  []*source
	index map[identity]int
}

type identity struct {
	finding.Pos
	finding.Cause
}

func (m *merged) add(f finding.Finding, fullPath string, s *source) {
	id := identity{finding.Pos{File: fullPath, Line: f.Line}, f.Cause()}
	if f.Name != "" && (f.Code == finding.NotForwarded || f.Code == finding.Unresolved) {
		id.Kind, id.Value = "", "" // each job may have a reason of its own
	}
	i, known := m.index[id]
	if !known || m.from[i] == s {
		m.index[id], m.all, m.from = len(m.all), append(m.all, f), append(m.from, s)
	} else if kept := &m.all[i]; !kept.Severity.Reaches(f.Severity) {
		*kept, m.from[i] = f, s
	} else if len(f.Related) > 0 && !slices.Contains(kept.Related, f.Related[0]) {
		kept.Related = append(slices.Clip(kept.Related), f.Related[0])
		kept.Likewise++
	}
}
