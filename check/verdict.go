package check

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/policy"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// verdict is what is kept of one source, once it is judged.
type verdict struct {
	findings []finding.Finding
	comments []policy.Comment
	includes []string        // the other files that it has read
	texts    []textfile.File // of the files that have edits
	launch   job.Launch
	options  rules.Options
	mentions bool // it or one of those has any
	// sourced means that it launches nothing, and so is there to be sourced.
	sourced bool
}

func (r *run) judge(s *source, j job.Job) {
	if s.launch, s.err = j.Pick(r.Launch); s.err != nil {
		return
	}
	if r.Launch != "" {
		j = j.Only(s.launch)
	}
	s.sourced = s.launch.AtEnd
	s.options = rules.Choose(r.choices().Or(s.policy.Choices).Library(), j, r.host)
	s.findings = rules.Job(j, s.options)
	for i, f := range j.Files {
		s.comments, s.mentions = append(s.comments, policy.Comments(f)...), s.mentions || len(f.Mentions) > 0
		if i > 0 {
			s.includes = append(s.includes, f.Name)
		}
		if slices.ContainsFunc(s.findings, func(found finding.Finding) bool { return found.File == f.Name && len(found.Edits) > 0 }) {
			f.Tree = nil
			s.texts = append(s.texts, f.File)
		}
	}
	for i := range s.findings {
		s.findings[i].Source = strings.Clone(s.findings[i].Source) // or it would keep the whole file
	}
}

// report is a finding, and the source that gave it.
type report struct {
	finding.Finding
	from *source
	more int // sources that give it in other words
}

// merge returns the findings of all sources, with each of a shared file once.
func (r *run) merge() []report {
	included := map[string]bool{}
	for _, s := range r.sources {
		for _, name := range s.includes {
			included[name] = true
		}
	}
	var all []report
	index := map[identity]int{}
	for _, s := range r.sources {
		shared := included[path.Clean(s.name)]
		for _, f := range s.findings {
			// What a sourced file is given, and what becomes of its values, is for its callers to show.
			if s.sourced && (shared && f.Code == finding.Unresolved && f.Name != "" || (shared || !s.named) && f.Code == finding.NotForwarded && len(f.Related) == 0) {
				continue
			}
			if f.File != s.name && !s.named && r.walker.Excluded(f.File) {
				continue
			}
			id := identify(f)
			switch i, known := index[id]; {
			case !known || all[i].from == s:
				index[id], all = len(all), append(all, report{Finding: f, from: s})
			case slices.Index(severities, f.Severity) < slices.Index(severities, all[i].Severity):
				all[i] = report{Finding: f, from: s}
			case len(f.Related) > 0 && !slices.Contains(all[i].Related, f.Related[0]):
				all[i].Related = append(slices.Clip(all[i].Related), f.Related[0])
				all[i].more++
			}
		}
	}
	for i, rep := range all {
		if rep.more > 0 {
			all[i].Message += fmt.Sprintf(" (and likewise in %s)", finding.Plural(rep.more, "more job"))
		}
	}
	return all
}

// identity is what stays the same when several sources read one file.
type identity struct {
	finding.Pos
	code        finding.Code
	name, value string
}

func identify(f finding.Finding) identity {
	id := identity{finding.Pos{File: path.Clean(f.File), Line: f.Line}, f.Code, f.Name, f.Value}
	if f.Name == "" {
		id.value = f.Message
	}
	return id
}

// silence drops what is allowed, and adds a note for each comment that allows nothing.
func (r *run) silence(all []report) []report {
	comments, used := map[string][]policy.Comment{}, map[policy.Comment]bool{}
	for _, s := range r.sources {
		for _, c := range s.comments {
			if _, known := used[c]; !known {
				comments[c.File], used[c] = append(comments[c.File], c), false
			}
		}
	}
	// A finding that is merged or dropped still makes its comment a used one.
	silenced := func(f finding.Finding) (is bool) {
		for _, c := range comments[f.File] {
			if c.Silences(f) {
				used[c], is = true, true
			}
		}
		return is
	}
	for _, s := range r.sources {
		for _, f := range s.findings {
			silenced(f)
		}
	}
	for _, s := range r.sources {
		for _, c := range s.comments {
			if c.File == s.name && !used[c] && r.Launch == "" {
				all = append(all, report{Finding: c.Unused(), from: s})
			}
		}
	}
	return slices.DeleteFunc(all, func(rep report) bool {
		byFlag, byPolicy := policy.Silences(r.allowed, rep.Finding), policy.Silences(rep.from.policy.Allow, rep.Finding)
		return byFlag || byPolicy || silenced(rep.Finding)
	})
}
