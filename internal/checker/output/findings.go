package output

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/text/quote"
)

var severityColours = map[finding.Severity]string{finding.Error: red, finding.Warning: yellow, finding.Note: cyan}

// Findings writes each as "file:line: severity: message [code]", with its fix on
// the next line.
func (s Style) Findings(all []finding.Finding) string {
	var b strings.Builder
	for _, f := range all {
		fmt.Fprintf(&b, "%s %s %s %s\n",
			s.paint(bold, quote.Terminal(f.Pos.String())+":"), s.paint(severityColours[f.Severity], string(f.Severity)+":"),
			quote.Terminal(f.Text()), s.paint(dim, "["+string(f.Code)+"]"))
		b.WriteString(s.excerpt(f))
		if f.Fix != "" {
			fmt.Fprintf(&b, "    fix: %s\n", fixLine(f))
		}
	}
	return b.String()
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
