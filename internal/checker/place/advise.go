package place

import (
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/mention"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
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
	case keepsValue && m.Statement.End > m.End && in.quotable(m, mention.Span{}):
		f.Fix = in.rewrite(m, a.Name, mention.Span{}, "")
	case a.Action == finding.Set && a.Name == f.Name && m.Role == mention.Computed && f.Value != "":
		in.adviseElsewhere(f)
	case keepsValue, m.Shape == mention.Word && (!m.Default || !literal || !fits):
	case literal && fits && in.quotable(m, m.ValueSpan):
		f.Fix, f.FixLine = in.rewrite(m, a.Name, m.ValueSpan, value), ""
	case a.Action == finding.Set && a.Name != f.Name:
		f.Fix, f.FixLine = "rename it to "+a.Name+", with the value "+quote.Word(a.Value), ""
	default:
		f.Fix, f.FixLine = "give "+a.Name+" the value "+quote.Word(a.Value), ""
	}
	if a.Action == finding.Add && !strings.HasPrefix(f.Fix, "add ") {
		f.Fix = "add " + f.Fix
	}
	if a.Action == finding.Set && a.Sure && a.Name == f.Name && literal {
		in.edit(f, given)
	}
}

var raised = lazy.Compile(`\(\(.*\b2 *\^`)

// addsUnit reports whether f's advice is a guess that a plain number was meant in a larger unit.
func addsUnit(f *finding.Finding) bool {
	was, errWas := strconv.ParseUint(f.Value, 10, 64)
	is, errIs := strconv.ParseUint(f.Advice.Value, 10, 64)
	return !f.Advice.Sure && errWas == nil && errIs == nil && was > 0 && is/was >= 1000
}

// adviseElsewhere words a new value for one that the statement does not hold itself.
// To paste NAME=value over it would drop a loop or an override.
func (in *index) adviseElsewhere(f *finding.Finding) {
	f.FixLine = "write " + quote.Word(f.Advice.Value) + " in place of " + quote.Word(f.Value)
	if !strings.Contains(in.Text, f.Value) {
		f.FixLine = "make its value come to " + quote.Word(f.Advice.Value)
	}
	if !mention.IsShell(in.Name, in.Text) {
		f.Fix = f.FixLine
	}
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
