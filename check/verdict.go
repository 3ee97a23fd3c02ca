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

// verdict is what is kept of one source, once it is judged.
type verdict struct {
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

func (r *run) read(s *source) (err error) {
	defer func() { // no caller could recover from this goroutine
		if fault := recover(); fault != nil {
			err = fmt.Errorf("%s: a fault in the checker: %v", s.name, fault)
		}
	}()
	f, err := r.fsys.Open(s.name)
	if err != nil {
		return err
	}
	defer f.Close()
	in, err := audit.Read(s.name, f, textfile.NewTree(r.fsys), r.Form, s.catalog)
	if err != nil {
		return err
	}
	if err := r.judge(s, in); err != nil {
		return fmt.Errorf("%s: %w", s.name, err)
	}
	return nil
}

func (r *run) judge(s *source, in audit.Source) error {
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
	s.verdict = new(verdict)
	s.launch, s.sourced, s.idle = in.WithDoubts(launch), launch.Role == fact.End, len(in.Launches) == 1
	s.options = rocshmem.Choose(r.choices().Or(s.policy.Choices).Library(), in.Facts, r.host)
	s.findings, s.secrets = in.WithAllEdits(s.options), lists.SecretLines(in.Facts)
	if s.named { // an old log in a folder must not fail the check of the files beside it
		s.findings = in.WithFailures(s.findings, s.options)
	}
	for i, f := range in.Files {
		s.comments, s.mentions = append(s.comments, policy.Comments(f, in.Assignments)...), s.mentions || len(f.Mentions) > 0
		if i > 0 {
			s.includes = append(s.includes, f.Name)
		}
		f.Tree = nil
		file := safety.File{File: f, Assignments: in.Assignments, Named: i == 0 && s.named, Sourced: i > 0}
		s.files = append(s.files, file)
	}
	if !s.mentions && s.leads != nil { // it leads to no setting after all, so its own flaws are not our business
		s.findings = slices.DeleteFunc(s.findings, func(f finding.Finding) bool { return f.Code != finding.Unresolved })
	}
	return nil
}
