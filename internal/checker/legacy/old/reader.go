// Package old holds the pipeline of the readers that do not give facts yet.
package old

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/legacy"
	"github.com/rocshmem-go/rocshmem/internal/checker/mention"
	shell "github.com/rocshmem-go/rocshmem/internal/checker/reader/oldshell"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// Forms lists what Read takes for a form.
var Forms = []string{"shell", "dotenv", "dockerfile", "yaml", "python", "captured", "text"}

var readers = map[string]func(textfile.File) (job.Job, error){
	"shell": shell.Read,
}

// Read reads f as one of Forms, or, if form is empty, as what it appears to be.
// It fails only for a file that is not text. If the launches cannot be worked out,
// the job's Lost says why.
func Read(f textfile.File, form string) (job.Job, error) {
	hint := " (read as " + form + "; --form picks another)"
	if form == "" {
		form = detect(f)
		hint = " (read as " + form + "; --form picks another)"
	}
	if form != "captured" && f.IsBinary() {
		return job.Job{}, fmt.Errorf("%s: is a binary file, or UTF-16 without a byte-order mark", f.Name)
	}
	if !slices.Contains(Forms, form) {
		return job.Job{}, fmt.Errorf("%s: there is no form %q", f.Name, form)
	}
	start, mentions := finding.Pos{File: f.Name, Line: 1}, mention.Scan(f.Name, f.Text)
	var j job.Job
	err := job.CheckSize(f, len(mentions))
	if read := readers[form]; read == nil {
		err = nil
	} else if err == nil {
		j, err = read(f)
	}
	switch {
	case err != nil && f.IsBinary():
		return j, err
	case err != nil:
		j = job.Job{Lost: fmt.Errorf("%w%s", err, hint), Findings: []finding.Finding{lossNote(f, form, err)}}
	case strings.TrimSpace(f.Text) == "":
		j.Findings = append(j.Findings, job.Unread("", start, "the file is empty, as a failed capture would leave it"))
	}
	unread := len(j.Launches) == 0
	if unread {
		j.Launches = []job.Launch{{Label: "file", Pos: start}}
	}
	j.Files = []job.File{{File: f, Mentions: mentions}}
	if form == "captured" && err == nil { // a mention within a value or a function is no setting
		if f.IsBinary() { // the scanner knows no NUL, so its values would run on into the next variable
			j.Files[0].Mentions = nil
		}
		return j, nil
	}
	left, stray := account(&j)
	markBorrowed(&j)
	if form == "python" || unread && err == nil {
		j.Findings = append(j.Findings, unfollowed(j.Files[0])...)
	}
	if !unread {
		noteStray(&j, stray)
	}
	if unread && j.Lost == nil && left > 0 {
		j.Lost = fmt.Errorf("%s: no launch can be worked out from this kind of file, so only 'rocshmem-env check' reads it%s", f.Name, hint)
	}
	j.Launches[0].Open = j.Launches[0].Open || j.Lost != nil
	return j, nil
}

// lossNote says that a reader gave up, and what that costs.
func lossNote(f textfile.File, form string, err error) finding.Finding {
	pos, reason := finding.Pos{File: f.Name, Line: 1}, err
	if failure, ok := errors.AsType[*job.Error](err); ok && failure.File == f.Name {
		pos.Line, reason = max(failure.Line, 1), failure.Err
	}
	return job.Unread("", pos, "this file is not followed as %s: %v. Each literal is checked, but not what reaches a launch", form, reason)
}

// Reader adapts the reader of a form.
func Reader(form string) fact.Reader {
	return func(r *fact.Recorder, f *fact.File) error {
		j, err := Read(f.File, form)
		if err != nil {
			return err
		}
		for _, other := range j.Files {
			file := r.Add(other.File)
			for i := range file.Claims {
				file.Claims[i] = fact.Reads
			}
		}
		if j.Lost != nil {
			j.Launches = nil
		}
		files := r.Files
		r.Facts = *legacy.Facts(j)
		r.Files, r.OldLost = files, j.Lost
		return nil
	}
}
