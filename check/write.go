package check

import (
	"cmp"
	"fmt"
	"io"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/lists"
	"github.com/rocshmem-go/rocshmem/internal/checker/output"
	"github.com/rocshmem-go/rocshmem/internal/release"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// Write prints r.Findings, as "rocshmem-env check --format" does: "text", "json",
// "github" or "sarif". Text for a terminal has colour, and each finding's line.
func (r *Result) Write(w io.Writer, format string) error {
	found, text, run := r.found(), "", cmp.Or(r.run, &run{})
	switch format {
	case "text":
		if text = output.StyleFor(w).Findings(found); len(r.Unreadable) == 0 || run.folders != nil {
			text += r.summary(found) + "\n"
		}
	case "github":
		text = output.GitHub(found, run.fromTop)
	case "sarif":
		return output.SARIF(w, found, r.Unreadable, run.fromTop)
	case "json":
		doc := output.NewDocument(nil, found, release.Choice{})
		if run.single && run.sources[0].isRead() && len(r.Unreadable) == 0 {
			s := run.sources[0]
			doc = output.NewDocument(lists.Settings(s.launch, s.options, s.catalog), found, s.options.Choice)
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
			d.Message, d.Value, d.Remarks, d.Held, d.Likewise = f.Message, f.Message, nil, "", 0
		}
		all[i] = d
	}
	return all
}

// summary ends in what was checked, so that a check of nothing cannot pass for a clean one.
func (r *Result) summary(found []finding.Finding) string {
	text := output.Summary(found)
	if len(r.Unreadable) > 0 {
		text = fmt.Sprintf("%d could not be read; %s", len(r.Unreadable), text)
	}
	if r.run == nil {
		return text
	} else if r.run.folders != nil {
		text += " in " + finding.Plural(r.Files, "file")
	}
	if r.Settings == 0 && len(found) == 0 {
		return text + ", but there was no setting to check"
	}
	if text += "; " + finding.Plural(r.Settings, "setting") + " checked"; r.Defaults > 0 {
		text += fmt.Sprintf(", %d only by a default that a caller can replace", r.Defaults)
	}
	return text
}

// fromTop returns the path by which a code host knows a file, which starts at the top of the repository.
// That of the working folder comes first, since the file may be in a submodule of it.
func (r *run) fromTop(name string) string {
	if name == "" || r.FS == nil {
		return name
	}
	top, hasTop := textfile.NewTree(r.FS).Root(r.Full("."))
	if below, inside := textfile.Within(top, r.Full(name)); hasTop && inside {
		return below
	}
	return r.inRepository(name)
}
