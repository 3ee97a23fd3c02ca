package check

import (
	"cmp"
	"fmt"
	"io"
	"path"
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/lists"
	"github.com/rocshmem-go/rocshmem/internal/checker/output"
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

func (r *run) result() (*Result, error) {
	result := &Result{run: r, Files: r.files, Notices: r.notices}
	result.Settings, result.Defaults = r.count()
	rank := map[string]int{}
	for i, s := range slices.Backward(r.sources) {
		rank[path.Clean(s.name)] = i
	}
	for _, s := range r.sources {
		if s.err != nil {
			result.Unreadable, result.Failed = append(result.Unreadable, s.err), true
		}
		if notice := s.options.Notice(); s.named && notice != "" && !slices.Contains(result.Notices, notice) {
			result.Notices = append(result.Notices, notice)
		}
		for _, name := range s.includes {
			if _, known := rank[name]; !known {
				rank[name] = len(r.sources) + len(rank)
			}
		}
	}
	if r.walked && r.files == 0 {
		result.Notices = append(result.Notices, "no text file was found to check")
	}
	reports := r.reports()
	result.Failed = result.Failed || slices.ContainsFunc(reports, func(rep report) bool { return r.fails(rep.Finding, rep.from.policy) })
	reports = r.merge(reports)
	slices.SortStableFunc(reports, func(a, b report) int {
		return cmp.Or(rank[path.Clean(a.File)]-rank[path.Clean(b.File)], a.Line-b.Line)
	})
	for _, rep := range reports {
		if rep.Unlisted {
			result.unlisted = append(result.unlisted, newFinding(rep.Finding))
		} else {
			result.Findings = append(result.Findings, newFinding(rep.Finding))
		}
	}
	if err := r.verifyAllowances(); err != nil {
		return nil, err
	}
	return result, nil
}

func newFinding(f finding.Finding) Finding {
	out := Finding{
		Severity: Severity(f.Severity), Code: string(f.Code), Name: f.Name, Message: f.Text(), Fix: f.Fix,
		File: f.File, Line: f.Line, Column: f.Column, EndLine: f.EndLine, EndColumn: f.EndColumn, details: f,
	}
	for _, e := range f.Edits {
		out.Edits = append(out.Edits, Edit{e.Start, e.End, e.Text})
	}
	return out
}

// found returns r.Findings, which a caller may have filtered or reworded.
func (r *Result) found() []finding.Finding {
	all := make([]finding.Finding, len(r.Findings))
	for i, f := range r.Findings {
		d := f.details
		d.Severity, d.Code, d.Name, d.Fix = finding.Severity(f.Severity), finding.Code(f.Code), f.Name, f.Fix
		d.File, d.Line, d.Column, d.EndLine, d.EndColumn = f.File, f.Line, f.Column, f.EndLine, f.EndColumn
		if f.Message != d.Text() { // what was reworded forms an entry only with the same words
			d.Message, d.Value, d.Remarks, d.Held, d.Likewise = f.Message, f.Message, nil, "", 0
		}
		all[i] = d
	}
	return all
}

// Write prints r.Findings, as "rocshmem-env check --format" does: "text", "json",
// "github" or "sarif". Text for a terminal has colour, and each finding's line.
func (r *Result) Write(w io.Writer, format string) error {
	found, text := r.found(), ""
	switch format {
	case "text":
		if text = output.StyleFor(w).Findings(found); len(r.Unreadable) == 0 || r.walked() {
			text += r.summary() + "\n"
		}
	case "github":
		text = output.GitHub(r.fromTop(found))
	case "sarif":
		return output.SARIF(w, r.fromTop(found), r.Unreadable)
	case "json":
		if r.run == nil || !r.run.single || len(r.Unreadable) > 0 || len(r.run.sources) != 1 {
			doc := output.NewDocument(nil, found)
			for _, err := range r.Unreadable {
				doc.Unreadable = append(doc.Unreadable, err.Error())
			}
			return doc.Write(w)
		}
		only := r.run.sources[0]
		settings := lists.Settings(only.launch, only.options, only.catalog)
		return output.NewDocument(settings, found).By(only.options.Choice).Write(w)
	default:
		return fmt.Errorf("the format is %q; choose from text, json, github, sarif", format)
	}
	_, err := io.WriteString(w, text)
	return err
}

// fromTop gives findings the paths that a code host knows, which start at the top of the repository.
func (r *Result) fromTop(found []finding.Finding) []finding.Finding {
	if r.run == nil || r.run.fsys == nil {
		return found
	}
	// The working folder's repository comes first, since a file may be in a submodule of it.
	top, hasTop := textfile.NewTree(r.run.fsys).Root(r.run.walker.Full("."))
	paths := map[string]string{"": ""}
	move := func(pos *finding.Pos) {
		if _, known := paths[pos.File]; !known {
			full := r.run.walker.Full(pos.File)
			name, inside := textfile.Within(top, full)
			if !hasTop || !inside {
				name = r.run.inRepository(full, pos.File)
			}
			paths[pos.File] = name
		}
		pos.File = paths[pos.File]
	}
	for i := range found {
		move(&found[i].Pos)
		found[i].Related = slices.Clone(found[i].Related)
		for k := range found[i].Related {
			move(&found[i].Related[k])
		}
	}
	return found
}

func (r *Result) walked() bool { return r.run != nil && r.run.walked }

func (r *Result) summary() string {
	text := output.Summary(r.found())
	if r.walked() {
		text += " in " + finding.Plural(r.Files, "file")
	}
	if len(r.Unreadable) > 0 {
		text = fmt.Sprintf("%d could not be read; %s", len(r.Unreadable), text)
	}
	return text + r.coverage()
}
