package check

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/quote"
)

// Result is the outcome of a check.
type Result struct {
	// Findings has a fixed order: file by file, and by line within each.
	Findings []Finding
	// Unreadable has an error for each file or folder that could not be checked.
	Unreadable []error
	// Failed means that a finding is as severe as Options.FailOn, or that something was unreadable.
	Failed bool
	// Files counts the text files that were checked.
	Files int
	// Settings counts the places where a value was checked. Defaults counts those among them
	// that have only a default which a caller can replace, as in ${N:-1}.
	Settings, Defaults int
	// Notices says which release was taken, and why, where none was named: once for each file
	// that was named, and once for each folder. It also says if a folder has no file to check.
	Notices []string

	run      *run
	unlisted []Finding // past the limit of a file, and kept for their edits
}

// Severity is how bad a finding is.
type Severity string

// The severities, worst first.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
)

// Finding is one thing that a user should know.
type Finding struct {
	Severity Severity
	// Code is its kind, such as "misread". "rocshmem-env explain CODE" describes each.
	Code string
	// Name is the variable as it was written. It is empty for a finding about no one variable.
	Name string
	// File is empty, and the span zero, for a finding about an environment. Lines and columns start
	// at 1. Columns count characters, and EndColumn is the first after the span.
	File                             string
	Line, Column, EndLine, EndColumn int
	// Message is for people, and its words may change. Fix is an unquoted NAME=value, another
	// line to show to people, or empty. Only Edits are meant to be applied.
	Message, Fix string
	// Edits mend it, where its meaning is sure and they are safe, or Options.UnsafeFixes is set. Those of one result do not overlap.
	Edits []Edit

	details finding.Finding // that only Write needs
}

// Edit replaces the bytes from Start up to End of a finding's file with Text. The
// offsets are those of the file as it is saved, and Text is in UTF-8 whatever the file's encoding.
type Edit struct {
	Start, End int
	Text       string
}

// String returns "file:line: severity: message [code]", which is safe on a terminal.
func (f Finding) String() string {
	return quote.Terminal(fmt.Sprintf("%v: %s: %s [%s]", finding.Pos{File: f.File, Line: f.Line}, f.Severity, f.Message, f.Code))
}

// result judges the sources that have been read.
func (r *run) result(ctx context.Context) (*Result, error) {
	result := &Result{run: r, Files: len(where(r.sources, func(s *source) bool { return s.Name != "" && !s.Binary }))}
	notice := func(text string) {
		if text != "" && !slices.Contains(result.Notices, text) {
			result.Notices = append(result.Notices, text)
		}
	}
	for _, folder := range r.folders {
		notice(r.learnRelease(ctx, folder))
	}
	each(ctx, where(r.sources, (*source).isRead), (*source).judge)
	for _, s := range r.sources {
		if s.err != nil {
			result.Unreadable = append(result.Unreadable, s.err)
		} else if s.named {
			notice(s.options.Notice())
		}
	}
	if r.folders != nil && result.Files == 0 {
		notice("no text file was found to check")
	}
	read := where(r.sources, (*source).isRead)
	all, failed := r.merge(read)
	result.Failed = failed || result.Unreadable != nil
	result.Settings, result.Defaults = r.count(read)
	for _, f := range all {
		out := Finding{
			Severity: Severity(f.Severity), Code: string(f.Code), Name: f.Name, Message: f.Text(), Fix: f.Fix,
			File: f.File, Line: f.Line, Column: f.Column, EndLine: f.EndLine, EndColumn: f.EndColumn, details: f,
		}
		for _, e := range f.Edits {
			out.Edits = append(out.Edits, Edit{e.Start, e.End, e.Text})
		}
		if f.Unlisted {
			result.unlisted = append(result.unlisted, out)
		} else {
			result.Findings = append(result.Findings, out)
		}
	}
	if err := cmp.Or(ctx.Err(), r.verifyAllowed(read)); err != nil {
		return nil, err
	}
	return result, nil
}

// count returns how many places give a setting a value that was checked, and how many of
// those have only a default there. A file that several jobs source counts once.
func (r *run) count(sources []*source) (settings, defaults int) {
	type place struct {
		name string
		at   value.Span
	}
	checked, fixed := map[place]bool{}, map[place]bool{}
	for _, s := range sources {
		isOutput := len(s.in.Files) == 0 // whose defaults no caller can replace any more
		for _, v := range s.variables() {
			at := place{v.Name, v.At}
			at.at.File = r.Full(v.At.File)
			for _, t := range v.Value.Texts {
				if t.Known() && s.catalog.Identify(v.Name).Kind >= catalog.Unknown {
					checked[at] = true
					if isOutput || !slices.ContainsFunc(t, func(p value.Piece) bool { return p.Has(value.Default) }) {
						fixed[at] = true
					}
				}
			}
		}
	}
	return len(checked), len(checked) - len(fixed)
}

// variables returns what a source assigns, or what an environment holds.
func (s *source) variables() (all []fact.Variable) {
	if len(s.in.Assignments) == 0 {
		return s.in.Main().Env
	}
	for _, a := range s.in.Assignments {
		if a.Path != fact.Transient {
			all = append(all, a.Variable)
		}
	}
	return all
}
