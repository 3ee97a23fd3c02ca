package check

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/audit"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/mention"
	"github.com/rocshmem-go/rocshmem/internal/checker/place"
	"github.com/rocshmem-go/rocshmem/internal/checker/policy"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/checker/safety"
)

// verdict is what is kept of one source, once it is judged.
type verdict struct {
	findings []finding.Finding
	comments []policy.Comment
	includes []string      // the other files that it has read
	files    []safety.File // that it has read, its own first
	launch   fact.Launch
	options  rocshmem.Options
	mentions bool // it or one of those has any
	// sourced means that it launches nothing, and so is there to be sourced.
	sourced bool
	idle    bool // it runs no program at all
}

func (r *run) judge(s *source, in audit.Source) error {
	launch, err := in.Pick(r.Launch)
	if err != nil {
		return err
	}
	if r.Launch != "" {
		in.Facts = in.Only(launch)
	}
	s.launch, s.sourced, s.idle = in.WithDoubts(launch), launch.Role == fact.End, len(in.Launches) == 1
	s.options = rocshmem.Choose(r.choices().Or(s.policy.Choices).Library(), in.Facts, r.host)
	s.findings = in.WithAllEdits(s.options)
	if parts := s.options.Comparator().Parts(in.Facts); parts != nil {
		place.Findings(parts, in.Files, in.Catalog)
		s.findings = finding.Tidy(append(s.findings, parts...))
	}
	for i, f := range in.Files {
		s.comments, s.mentions = append(s.comments, policy.Comments(f, in.Assignments)...), s.mentions || len(f.Mentions) > 0
		if i > 0 {
			s.includes = append(s.includes, f.Name)
		}
		f.Tree = nil
		file := safety.File{File: job.File{File: f.File, Mentions: mention.Scan(f.Name, f.Text)}, Named: i == 0 && s.named, Sourced: i > 0, Followed: in.Followed() == nil}
		for _, a := range in.Assignments {
			if !a.Path.IsFollowed() && a.At.File == f.Name && file.Followed && i == 0 {
				file.Unfollowed = append(file.Unfollowed, job.Var{Name: a.Name, Value: job.Value{Pos: finding.PosOf(a.Value.Texts[0].At())}})
			}
		}
		s.files = append(s.files, file)
	}
	if !s.mentions && s.names != nil { // of a caller, only the files that it could not follow matter
		lines := strings.Split(in.Files[0].Unix(), "\n")
		s.findings = slices.DeleteFunc(s.findings, func(f finding.Finding) bool {
			return f.File != s.name || f.Line < 1 || f.Line > len(lines) || !slices.ContainsFunc(s.leads, func(name string) bool { return strings.Contains(lines[f.Line-1], name) })
		})
	}
	return nil
}
