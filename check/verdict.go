package check

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/policy"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/checker/safety"
)

// verdict is what is kept of one source, once it is judged.
type verdict struct {
	findings []finding.Finding
	comments []policy.Comment
	includes []string      // the other files that it has read
	files    []safety.File // that it has read, its own first
	launch   job.Launch
	options  rules.Options
	mentions bool // it or one of those has any
	// sourced means that it launches nothing, and so is there to be sourced.
	sourced bool
	idle    bool // it runs no program at all
}

func (r *run) judge(s *source, j job.Job) {
	if s.launch, s.err = j.Pick(r.Launch); s.err != nil {
		return
	}
	if r.Launch != "" {
		j = j.Only(s.launch)
	}
	s.sourced, s.idle = s.launch.AtEnd, len(j.Launches) == 1
	s.options = rules.Choose(r.choices().Or(s.policy.Choices).Library(), j, r.host)
	s.findings = rules.WithAllEdits(j, s.options)
	for i, f := range j.Files {
		s.comments, s.mentions = append(s.comments, policy.Comments(f)...), s.mentions || len(f.Mentions) > 0
		if i > 0 {
			s.includes = append(s.includes, f.Name)
		}
		f.Tree = nil
		file := safety.File{File: f, Named: i == 0 && s.named, Sourced: i > 0, Followed: j.Lost == nil}
		for _, v := range j.Aside {
			if v.Unfollowed && v.Pos.File == f.Name && file.Followed && i == 0 {
				file.Unfollowed = append(file.Unfollowed, v)
			}
		}
		s.files = append(s.files, file)
	}
	if !s.mentions && s.names != nil && len(j.Files) > 0 { // of a caller, only the files that it could not follow matter
		lines := strings.Split(j.Files[0].Unix(), "\n")
		s.findings = slices.DeleteFunc(s.findings, func(f finding.Finding) bool {
			return f.File != s.name || f.Line < 1 || f.Line > len(lines) || !slices.ContainsFunc(s.leads, func(name string) bool { return strings.Contains(lines[f.Line-1], name) })
		})
	}
	copies := map[string]string{} // a slice would keep the whole file, and a long line may have many findings
	for i, f := range s.findings {
		if _, has := copies[f.Source]; !has {
			copies[f.Source] = strings.Clone(f.Source)
		}
		s.findings[i].Source = copies[f.Source]
	}
}
