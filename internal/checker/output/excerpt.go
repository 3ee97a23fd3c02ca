package output

import (
	"regexp"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/quote"
)

// hidden matches what is not shown, and more marks than fit on a line.
var hidden = regexp.MustCompile(finding.Hidden + `+|\W{60,}`)

// excerpt shows a finding's line with its span marked, or is empty.
func (s Style) excerpt(f finding.Finding) string {
	line := []rune(strings.ReplaceAll(f.Source, "\t", " "))
	if !s.Excerpts || f.Column < 1 || f.EndColumn-1 > len(line) || f.EndColumn < f.Column || len(line) == 0 {
		return ""
	}
	shown := func(part []rune) string {
		return quote.Terminal(hidden.ReplaceAllString(string(part), value.Elision))
	}
	head := strings.TrimLeft(shown(line[:f.Column-1]), " ")
	marked, tail := shown(line[f.Column-1:f.EndColumn-1]), shown(line[f.EndColumn-1:])
	if strings.HasSuffix(marked, value.Elision) {
		tail = strings.TrimPrefix(tail, value.Elision)
	}
	bar := s.paint(dim, "    | ")
	return bar + head + marked + tail + "\n" +
		bar + strings.Repeat(" ", width(head)) + s.paint(severityColours[f.Severity], strings.Repeat("^", max(width(marked), 1))) + "\n"
}
