package place

import (
	"regexp"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/mention"
	"github.com/rocshmem-go/rocshmem/internal/text/quote"
)

// advise words a finding's advice where there is no statement to rewrite.
func advise(f *finding.Finding, shell bool) {
	switch a := f.Advice; {
	case a.Action == finding.Set:
		f.Fix = a.Name + "=" + a.Value
		f.FixLine = quote.Assignment(f.Fix)
	case a.Action == finding.Rename:
		f.Fix = "rename it to " + a.Name
	case a.Action == finding.Add && a.Value != "":
		f.Fix = "add " + quote.Assignment(a.Name+"="+a.Value)
	case a.Action == finding.Add:
		f.Fix = "add " + a.Name + " with the same value"
	case a.Action == finding.Remove && shell:
		f.Fix = "unset " + f.Name
	case a.Action == finding.Remove:
		f.Fix = "remove " + f.Name
	}
}

// advise words the advice as the file's own statement, and makes the edits.
func (in *index) advise(f *finding.Finding, given []mention.Mention, shell bool) {
	advise(f, shell)
	a, m := f.Advice, given[0]
	literal := m.ValueSpan != mention.Span{} && m.Value == strings.TrimSuffix(f.Value, "\r")
	value, fits := in.spell(m, a.Value)
	keepsValue := a.Action == finding.Rename || a.Action == finding.Add && a.Value == ""
	switch {
	case a.Action == finding.None || a.Action == finding.Remove || m.Role < mention.Computed || m.Doubtful:
		return
	case a.Action == finding.Set && a.Name == f.Name && m.Role == mention.Computed && m.Value != "" && f.Code == finding.Misread:
		f.Fix, f.FixLine = "multiply the number, and drop the "+quote.Word(m.Value), ""
	case a.Action == finding.Add && m.Shape != mention.Word && (m.Statement.Start > m.Start || !keepsValue && (!literal || !fits)):
		f.Fix = "add " + a.Name + " with the same value" // no one statement has both the name and the value
		if !keepsValue {
			f.Fix = "add " + a.Name + " with the value " + quote.Word(a.Value)
		}
	case keepsValue && m.Statement.End > m.End:
		f.Fix = in.rewrite(m, a.Name, mention.Span{}, "")
	case keepsValue, m.Shape == mention.Word && (!m.Default || !literal || !fits):
	case literal && fits:
		f.Fix, f.FixLine = in.rewrite(m, a.Name, m.ValueSpan, value), ""
	default:
		f.Fix, f.FixLine = "give "+a.Name+" the value "+quote.Word(a.Value), ""
	}
	if a.Action == finding.Add && !strings.HasPrefix(f.Fix, "add ") {
		f.Fix = "add " + f.Fix
	}
	if a.Action != finding.Set || !a.Sure || a.Name != f.Name || !literal {
		return
	}
	for _, m := range given {
		if value, fits := in.spell(m, a.Value); fits && value != m.Value && !m.Doubtful && m.ValueSpan != (mention.Span{}) {
			f.Edits = append(f.Edits, finding.Edit{
				Start: in.savedOffset(m.ValueSpan.Start), End: in.savedOffset(m.ValueSpan.End), Text: value,
				Line: m.ValueLine, Column: in.column(m.ValueLine, m.ValueSpan.Start), EndColumn: in.column(m.ValueLine, m.ValueSpan.End),
			})
		}
	}
}

var typedInYAML = regexp.MustCompile(`^(?i:-?[0-9.]+(e-?[0-9]+)?|0x[0-9a-f]+|true|false|yes|no|on|off|y|n)$`)

// spell returns what to write in the place of m's literal, and whether that is
// sure to be read as value in any language.
func (in *index) spell(m mention.Mention, value string) (text string, fits bool) {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.:/,^="
	fits = value != "" && strings.Trim(value, plain) == "" && (strings.Contains(m.Value, ",") || !strings.Contains(value, ","))
	// YAML would take it for a number or a boolean, which Kubernetes refuses.
	inYAML := m.Shape != mention.Word && m.ValueSpan.Start > 0 && m.Quote == 0 && !m.Default &&
		strings.HasSuffix(strings.TrimRight(in.Text[:m.ValueSpan.Start], " \t"), ":")
	if inYAML && typedInYAML.MatchString(value) {
		// In a here-document or a string, double quotes could end what holds the YAML.
		// JSON, whose keys are quoted, has no others.
		before := strings.TrimRight(in.Text[in.starts[m.ValueLine-1]:m.ValueSpan.Start], " \t:")
		if strings.Contains(before, `"`) && (!strings.HasSuffix(before, `"`) || strings.HasSuffix(before, `\"`)) {
			return "'" + value + "'", fits
		}
		return `"` + value + `"`, fits
	}
	return value, fits
}

// rewrite returns m's statement with another name, and other text in a span.
func (in *index) rewrite(m mention.Mention, name string, span mention.Span, text string) string {
	statement := m.Statement
	if name != m.Name && statement.Start > m.Start { // the name is on a line of its own
		statement = mention.Span{Start: min(strings.LastIndexAny(in.Text[:m.Start], "\n{-")+1, m.Start), End: m.End}
		if m.End < len(in.Text) && strings.IndexByte(`"'`, in.Text[m.End]) >= 0 {
			statement.End++
		}
	}
	written := in.Text[statement.Start:statement.End]
	if span != (mention.Span{}) && statement.Start <= span.Start && span.End <= statement.End {
		written = in.Text[statement.Start:span.Start] + text + in.Text[span.End:statement.End]
	}
	var parts []string
	for line := range strings.Lines(strings.ReplaceAll(written, m.Name, name)) {
		parts = append(parts, strings.TrimSpace(line))
	}
	return strings.Join(parts, " ")
}
