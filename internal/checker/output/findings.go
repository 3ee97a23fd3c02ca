package output

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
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
		b.WriteString(otherPlaces(entry) + "\n")
	}
	return b.String()
}

// otherPlaces returns a line for each file in which an entry has more places. A note gets few lines, each with few places.
func otherPlaces(entry []finding.Finding) string {
	const few = 5
	var files [][]string // the places in each
	for i, f := range entry[1:] {
		place := ""
		if f.Name != entry[0].Name {
			place = " (" + quote.Terminal(f.Name) + ")"
		}
		if i > 0 && f.File == entry[i].File {
			files[len(files)-1] = append(files[len(files)-1], strconv.Itoa(f.Line)+place)
		} else {
			files = append(files, []string{quote.Terminal(f.Pos.String()) + place})
		}
	}
	var lines []string
	isNote := entry[0].Severity == finding.Note
	for _, places := range files {
		if isNote && len(places) > few {
			places = append(places[:few-1], fmt.Sprintf("and %d more", len(places)-few+1))
		}
		lines = append(lines, "\n    also at "+strings.Join(places, ", "))
	}
	if isNote && len(lines) > few {
		lines = append(lines[:few-1], fmt.Sprintf("\n    and in %d more files, which --format json lists", len(lines)-few+1))
	}
	return strings.Join(lines, "")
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
	others := slices.DeleteFunc(slices.Clone(all), func(f finding.Finding) bool { return f.Code == finding.Unresolved })
	notes := finding.Count(others, finding.Note)
	if notes > 0 {
		text += ", " + finding.Plural(notes, "note")
	}
	if unresolved := finding.Count(all, finding.Note) - notes; unresolved > 0 {
		text += fmt.Sprintf(", %d unresolved", unresolved)
	}
	return text
}
