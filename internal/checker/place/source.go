package place

import (
	"strings"
	"unicode/utf8"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/mention"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

var (
	// mere matches what a language itself puts around a name and a value.
	mere = lazy.Compile(`^\W*(?:(?:export|ENV|ARG|name|value|setenv|os\.environ|env|e|x|\$\{\w+)\W*)*$`)
	// reference matches the rest of a statement whose value is one word or one variable.
	reference = lazy.Compile(`^\W*(?:value\W+)?\w*\W*$`)
)

// source returns a line for [finding.Finding.Source]. Of its words, only m's name stays,
// and as much of m's value as was judged, if m is a setting.
func (in *index) source(line mention.Span, m mention.Mention, judged string) string {
	value := m.ValueSpan
	if !job.IsSetting(m.Name) {
		judged = ""
	}
	same := 0
	for same < min(len(judged), value.End-value.Start) && judged[same] == in.Text[value.Start+same] {
		same++
	}
	value.End = value.Start + same
	var b strings.Builder
	at := line.Start
	for _, kept := range []mention.Span{m.Span, value, {Start: line.End, End: line.End}} {
		if kept.Start < at || kept.End > line.End {
			continue
		}
		between := in.Text[at:kept.Start]
		if !mere().MatchString(between) {
			between = strings.Repeat(finding.Hidden, utf8.RuneCountInString(between))
		}
		b.WriteString(between + in.Text[kept.Start:kept.End])
		at = kept.End
	}
	return b.String()
}

// quotable reports whether a fix may repeat m's statement, apart from a span that it replaces.
// It may not if that holds a command, a comment or another variable's value.
func (in *index) quotable(m mention.Mention, replaced mention.Span) bool {
	if replaced == (mention.Span{}) {
		return reference().MatchString(in.Text[m.End:max(m.End, m.Statement.End)])
	}
	between := in.Text[min(m.End, replaced.Start):replaced.Start]
	return mere().MatchString(strings.ReplaceAll(between, m.Name, ""))
}
