package output

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/text/quote"
)

var severityColours = map[finding.Severity]string{finding.Error: red, finding.Warning: yellow, finding.Note: cyan}

// Findings writes "file:line: severity: message [code]", with the fix on the next line. Findings
// with one cause form one entry, which ends in their other places. The most severe come first.
func (s Style) Findings(all []finding.Finding) string {
	var b strings.Builder
	for _, e := range groups(all) {
		f := e.Finding
		fmt.Fprintf(&b, "%s %s %s %s\n",
			s.paint(bold, quote.Terminal(f.Pos.String())+":"), s.paint(severityColours[f.Severity], string(f.Severity)+":"),
			quote.Terminal(f.Text()), s.paint(dim, "["+string(f.Code)+"]"))
		b.WriteString(s.excerpt(f))
		if f.Fix != "" {
			fmt.Fprintf(&b, "    fix: %s\n", fixLine(f))
		}
		for i, pos := range e.others {
			if i > 0 && pos.File == e.others[i-1].File {
				fmt.Fprintf(&b, ", %d", pos.Line)
			} else {
				b.WriteString("    also at " + quote.Terminal(pos.String()))
			}
			if i == len(e.others)-1 || pos.File != e.others[i+1].File {
				b.WriteByte('\n')
			}
		}
	}
	return b.String()
}

// group is a finding, and the other places of which the same is to be said.
type group struct {
	finding.Finding
	others []finding.Pos
}

func groups(all []finding.Finding) []group {
	type key struct {
		finding.Severity
		finding.Cause
		fix  string
		held string
	}
	var list []group
	index := map[key]int{}
	for _, f := range all {
		k := key{f.Severity, f.Cause(), fixLine(f), f.Held}
		if i, known := index[k]; known && f.Pos != list[i].Pos {
			list[i].others = append(list[i].others, f.Pos)
		} else {
			index[k], list = len(list), append(list, group{Finding: f})
		}
	}
	slices.SortStableFunc(list, func(a, b group) int {
		return slices.Index(finding.Severities, a.Severity) - slices.Index(finding.Severities, b.Severity)
	})
	return list
}

// fixLine is ready to paste.
func fixLine(f finding.Finding) string { return quote.Terminal(cmp.Or(f.FixLine, f.Fix)) }

// Summary counts findings. It says "no problems" only if there is not even a note.
func Summary(all []finding.Finding) string {
	unresolved := 0
	for _, f := range all {
		if f.Code == finding.Unresolved && f.Severity == finding.Note {
			unresolved++
		}
	}
	errs, warnings := finding.Count(all, finding.Error), finding.Count(all, finding.Warning)
	if len(all) == 0 {
		return "no problems found"
	}
	text := finding.Plural(errs, "error") + ", " + finding.Plural(warnings, "warning")
	if notes := len(all) - errs - warnings - unresolved; notes > 0 {
		text += ", " + finding.Plural(notes, "note")
	}
	if unresolved > 0 {
		text += fmt.Sprintf(", %d unresolved", unresolved)
	}
	return text
}

// GitHub writes findings as workflow commands, which annotate a pull request.
func GitHub(all []finding.Finding) string {
	data := strings.NewReplacer("%", "%25", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	var b strings.Builder
	for _, f := range all {
		command, place, message := string(f.Severity), "", quote.Terminal(f.Text())
		if f.Severity == finding.Note {
			command = "notice"
		}
		if f.File != "" {
			place = fmt.Sprintf("file=%s,line=%d,", property.Replace(quote.Terminal(f.File)), max(f.Line, 1))
		}
		if f.Fix != "" {
			message += "\nfix: " + fixLine(f)
		}
		fmt.Fprintf(&b, "::%s %stitle=rocshmem-env %s::%s\n", command, place, f.Code, data.Replace(message))
	}
	return b.String()
}
