package output

import (
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/text/quote"
)

// excerpt shows a finding's line with its span marked, or is empty.
func (s Style) excerpt(f finding.Finding) string {
	line := []rune(strings.ReplaceAll(f.Source, "\t", " "))
	if !s.Excerpts || f.Column < 1 || f.EndColumn-1 > len(line) || f.EndColumn < f.Column || len(line) == 0 {
		return ""
	}
	const around = 60
	before, span, after := line[:f.Column-1], line[f.Column-1:f.EndColumn-1], line[f.EndColumn-1:]
	head, tail := strings.TrimLeft(string(before), " "), string(after)
	if len(before) > around {
		head = "..." + string(before[len(before)-around:])
	}
	if len(after) > around {
		tail = string(after[:around]) + "..."
	}
	head, marked := quote.Terminal(head), quote.Terminal(string(span))
	bar := s.paint(dim, "    | ")
	return bar + head + marked + quote.Terminal(tail) + "\n" +
		bar + strings.Repeat(" ", width(head)) + s.paint(severityColours[f.Severity], strings.Repeat("^", max(width(marked), 1))) + "\n"
}
