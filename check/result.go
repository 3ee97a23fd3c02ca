package check

import (
	"cmp"
	"fmt"
	"io"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/lists"
	"github.com/rocshmem-go/rocshmem/internal/checker/output"
	"github.com/rocshmem-go/rocshmem/internal/release"
	"github.com/rocshmem-go/rocshmem/internal/text/quote"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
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
	// Settings counts the places where a value was checked.
	Settings int
	// Notices says which release was taken, and why, where none was named: once for each file
	// that was named, and once for each folder. It also says if a folder has no file to check,
	// or if nothing sets a variable of a schema.
	Notices []string

	run      *run
	defaults int       // the settings that have only a default which a caller can replace, as in ${N:-1}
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
	// Edits mend it, where its meaning is sure and they are safe, or Options.UnsafeFixes is set.
	// Those of one result do not overlap.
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
	at := finding.Pos{File: f.File, Line: f.Line}
	return quote.Terminal(fmt.Sprintf("%v: %s: %s [%s]", at, f.Severity, f.Message, f.Code))
}

// Write prints r.Findings, as "rocshmem-env check --format" does: "text", "json",
// "github" or "sarif". Text for a terminal has colour, and each finding's line.
func (r *Result) Write(w io.Writer, format string) error {
	found, text, run := r.found(), "", cmp.Or(r.run, &run{})
	switch format {
	case "text":
		text = output.StyleFor(w).Findings(found)
		if len(r.Unreadable) == 0 || run.folders != nil {
			text += r.summary(found, run.folders != nil) + "\n"
		}
	case "github":
		text = output.GitHub(found, run.fromTop)
	case "sarif":
		return output.SARIF(w, found, r.Unreadable, run.fromTop)
	case "json":
		doc := output.NewDocument(nil, found, release.Choice{})
		if jobs := run.jobs(); len(run.sources)+run.passed == 1 && len(jobs) == 1 && run.folders == nil {
			in, o := jobs[0].in, jobs[0].options
			doc = output.NewDocument(lists.Settings(in.WithDoubts(in.Main()), o, in.Catalog), found, o.Choice)
		}
		for _, err := range r.Unreadable {
			doc.Unreadable = append(doc.Unreadable, err.Error())
		}
		return output.WriteJSON(w, doc)
	default:
		return fmt.Errorf("the format is %q; choose from text, json, github, sarif", format)
	}
	_, err := io.WriteString(w, text)
	return err
}

// found returns r.Findings, which a caller may have filtered or reworded.
func (r *Result) found() []finding.Finding {
	all := make([]finding.Finding, len(r.Findings))
	for i, f := range r.Findings {
		d := f.details
		d.Severity, d.Code, d.Name, d.Fix = finding.Severity(f.Severity), finding.Code(f.Code), f.Name, f.Fix
		d.File, d.Line, d.Column, d.EndLine, d.EndColumn = f.File, f.Line, f.Column, f.EndLine, f.EndColumn
		if f.Message != d.Text() { // what was reworded forms an entry only with the same words
			d.Message, d.Value = f.Message, f.Message
			d.Condition, d.Remarks, d.Held, d.Likewise = "", nil, "", 0
		}
		all[i] = d
	}
	return all
}

// summary ends in what was checked, so that a check of nothing cannot pass for a clean one.
func (r *Result) summary(found []finding.Finding, walked bool) string {
	text := output.Summary(found)
	if len(r.Unreadable) > 0 {
		text = fmt.Sprintf("%d could not be read; %s", len(r.Unreadable), text)
	}
	if walked {
		text += " in " + finding.Plural(r.Files, "file")
	}
	if r.Settings == 0 && len(found) == 0 {
		return text + ", but there was no setting to check"
	}
	text += "; " + finding.Plural(r.Settings, "setting") + " checked"
	if r.defaults > 0 {
		text += fmt.Sprintf(", %d only by a default that a caller can replace", r.defaults)
	}
	return text
}

// fromTop returns the path by which a code host knows a file, which starts at the top of the repository.
// That of the working folder comes first, since the file may be in a submodule of it.
func (r *run) fromTop(name string) string {
	if name == "" || r.Walker == nil {
		return name
	}
	top, hasTop := textfile.NewTree(r.FS).Root(r.Full("."))
	if below, inside := textfile.Within(top, r.Full(name)); hasTop && inside {
		return below
	}
	return r.inRepository(name)
}
