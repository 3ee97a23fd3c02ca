// Package reader reads a job from any text that people keep settings in.
//
// A scanner finds every mention of a setting. If the file is of a form that has a
// reader, that reader says what reaches each launch, and so accounts for the
// mentions that it understood. The rest are judged as they stand.
package reader

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/mention"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/captured"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/dockerfile"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/dotenv"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/manifest"
	shell "github.com/rocshmem-go/rocshmem/internal/checker/reader/oldshell"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/python"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// Forms lists what Read takes for a form.
var Forms = []string{"shell", "dotenv", "dockerfile", "yaml", "python", "captured", "text"}

var readers = map[string]func(textfile.File) (job.Job, error){
	"shell": shell.Read, "dotenv": dotenv.Read, "dockerfile": dockerfile.Read, "yaml": manifest.Read, "python": python.Read, "captured": captured.Read,
}

// Read reads f as one of Forms, or, if form is empty, as what it appears to be.
// It fails only for a file that is not text. If the launches cannot be worked out,
// the job's Lost says why.
func Read(f textfile.File, form string) (job.Job, error) {
	hint := ""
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
