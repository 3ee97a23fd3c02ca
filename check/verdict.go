package check

import (
	"fmt"
	"path"
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/audit"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/lists"
	"github.com/rocshmem-go/rocshmem/internal/checker/policy"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/checker/safety"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// verdict is what is kept of a source that was read.
type verdict struct {
	in       audit.Source
	findings []finding.Finding
	comments []policy.Comment
	includes []string      // the other files that it has read
	files    []safety.File // that it has read, its own first
	secrets  []finding.Pos // the lines that hold the text of one
	launch   fact.Launch
	options  rocshmem.Options
	mentions bool // it or one of those has any
	// sourced means that it launches nothing, and so is there to be sourced.
	sourced bool
	idle    bool // it runs no program at all
}

// guard turns a fault of ours into an error, since no caller could recover from this goroutine.
func (s *source) guard(err *error) {
	if fault := recover(); fault != nil {
		*err = fmt.Errorf("%s: a fault in the checker: %v", s.name, fault)
	}
}

func (r *run) read(s *source) (err error) {
	defer s.guard(&err)
	f, err := r.fsys.Open(s.name)
	if err != nil {
		return err
	}
	defer f.Close()
	in, err := audit.Read(s.name, f, textfile.NewTree(r.fsys), r.Form, s.catalog)
	if err != nil {
		return err
	}
	if err := r.take(s, in); err != nil {
		return fmt.Errorf("%s: %w", s.name, err)
	}
	return nil
}

// take keeps the facts of a source, and chooses its release as far as it alone can tell.
func (r *run) take(s *source, in audit.Source) error {
	launch, err := in.Pick(r.Launch)
	if err != nil {
		return err
	}
	if r.Launch != "" {
		in.Facts = in.Only(launch)
	}
	for i, g := range in.Gaps { // a caller sets nothing itself, but may give a wrong value to a file that does
		in.Gaps[i].Incomplete = g.Incomplete || slices.Contains(s.leads, path.Base(g.Why.Subject))
	}
	s.verdict = &verdict{in: in}
	s.launch, s.sourced, s.idle = in.WithDoubts(launch), launch.Role == fact.End, len(in.Launches) == 1
	s.options = rocshmem.Choose(r.choices().Or(s.policy.Choices).Library(), in.Facts, r.host)
	s.secrets = lists.SecretLines(in.Facts)
	for i, f := range in.Files {
		s.comments, s.mentions = append(s.comments, policy.Comments(f, in.Assignments)...), s.mentions || len(f.Mentions) > 0
		if i > 0 {
			s.includes = append(s.includes, f.Name)
		}
		f.Tree = nil
		file := safety.File{File: f, Assignments: in.Assignments, Named: i == 0 && s.named, Sourced: i > 0}
		s.files = append(s.files, file)
	}
	return nil
}

func (s *source) judge() (err error) {
	defer s.guard(&err)
	s.findings = s.in.WithAllEdits(s.options)
	if s.named { // an old log in a folder must not fail the check of the files beside it
		s.findings = s.in.WithFailures(s.findings, s.options)
	}
	if !s.mentions && s.leads != nil { // it leads to no setting after all, so its own flaws are not our business
		s.findings = slices.DeleteFunc(s.findings, func(f finding.Finding) bool { return f.Code != finding.Unresolved })
	}
	return nil
}
