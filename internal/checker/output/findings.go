package output

import (
	"cmp"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/layout"
	"github.com/rocshmem-go/rocshmem/internal/text/quote"
)

var colours = map[finding.Severity]layout.Colour{
	finding.Error: layout.Red, finding.Warning: layout.Yellow, finding.Note: layout.Cyan,
}

// Findings writes "file:line: severity: message [code]", with the fix on the next line. Findings
// with one cause form one entry, which ends in their other places. The most severe come first.
func (s Style) Findings(all []finding.Finding) string {
	type key struct {
		finding.Severity
		finding.Cause
		fix, held string
	}
	var entries [][]finding.Finding
	index := map[key]int{}
	for _, f := range all {
		k := key{f.Severity, f.Cause(), fixLine(f), f.Held}
		if f.Severity == finding.Note && f.Code == finding.Unresolved {
			k.Name = "" // what keeps one name from being checked often does so for many
		}
		if i, known := index[k]; known && (f.Pos != entries[i][0].Pos || f.Name != entries[i][0].Name) {
			entries[i] = append(entries[i], f)
		} else {
			index[k], entries = len(entries), append(entries, []finding.Finding{f})
		}
	}
	slices.SortStableFunc(entries, func(a, b []finding.Finding) int {
		return slices.Index(finding.Severities, a[0].Severity) - slices.Index(finding.Severities, b[0].Severity)
	})
	var b strings.Builder
	for _, entry := range entries {
		f := entry[0]
		fmt.Fprint(&b, s.paint(layout.Bold, f.Pos.String()+":"), " ", s.paint(colours[f.Severity], string(f.Severity)+":"),
			" ", quote.Terminal(f.Text()), " ", s.paint(layout.Dim, "["+string(f.Code)+"]"), s.excerpt(f))
		if f.Fix != "" {
			b.WriteString("\n    fix: " + fixLine(f))
		}
		otherPlaces(&b, entry)
		b.WriteString("\n")
	}
	return b.String()
}

// otherPlaces writes a line for each file in which an entry has more places. A note gets only a few.
func otherPlaces(w io.Writer, entry []finding.Finding) {
	const few = 5
	for i, f := range entry[1:] {
		switch {
		case i == few && f.Severity == finding.Note:
			fmt.Fprintf(w, "\n    and at %d more, which --format json lists", len(entry)-1-few)
			return
		case i > 0 && f.File == entry[i].File:
			fmt.Fprint(w, ", ", f.Line)
		default:
			fmt.Fprint(w, "\n    also at ", quote.Terminal(f.Pos.String()))
		}
		if f.Name != entry[0].Name {
			fmt.Fprintf(w, " (%s)", quote.Terminal(f.Name))
		}
	}
}

// fixLine is ready to paste.
func fixLine(f finding.Finding) string { return quote.Terminal(cmp.Or(f.FixLine, f.Fix)) }

// excerpt returns two more lines, which show a finding's own with its span marked, or nothing.
func (s Style) excerpt(f finding.Finding) string {
	line, from, to := []rune(strings.ReplaceAll(f.Source, "\t", " ")), f.Column-1, f.EndColumn-1
	if !s.Excerpts || len(line) == 0 || from < 0 || to < from || to > len(line) {
		return ""
	}
	elided := regexp.MustCompile(finding.Hidden + `+|\W{60,}`) // what is not shown, and more marks than fit on a line
	shown := func(part []rune) string {
		return quote.Terminal(elided.ReplaceAllString(string(part), value.Elision))
	}
	head, marked, tail := strings.TrimLeft(shown(line[:from]), " "), shown(line[from:to]), shown(line[to:])
	if strings.HasSuffix(marked, value.Elision) {
		tail = strings.TrimPrefix(tail, value.Elision)
	}
	bar, marks := "\n"+s.paint(layout.Dim, "    | "), strings.Repeat("^", max(utf8.RuneCountInString(marked), 1))
	return bar + head + marked + tail +
		bar + strings.Repeat(" ", utf8.RuneCountInString(head)) + s.paint(colours[f.Severity], marks)
}

// Summary counts findings. It says "no problems" only if there is not even a note.
func Summary(all []finding.Finding) string {
	if len(all) == 0 {
		return "no problems found"
	}
	text := finding.Plural(finding.Count(all, finding.Error), "error") + ", " +
		finding.Plural(finding.Count(all, finding.Warning), "warning")
	unresolved := finding.Count(all, finding.Unresolved)
	if notes := finding.Count(all, finding.Note) - unresolved; notes > 0 {
		text += ", " + finding.Plural(notes, "note")
	}
	if unresolved > 0 {
		text += fmt.Sprintf(", %d unresolved", unresolved)
	}
	return text
}
