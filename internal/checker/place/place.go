// Package place gives findings their spans, their edits, and a fix in the language
// of their file.
package place

import (
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/mention"
)

// Findings completes all, which are about these files or about no file.
func Findings(all []finding.Finding, files []job.File) {
	indexes := map[string]*index{}
	for _, f := range files {
		indexes[f.Name] = &index{File: f}
	}
	for i := range all {
		f := &all[i]
		if in := indexes[f.File]; in != nil && f.Line > 0 {
			in.place(f)
		} else {
			advise(f, true)
		}
	}
	dropOverlaps(all)
}

// index finds lines and mentions in a file. It is built on first use.
type index struct {
	job.File
	literals map[literal][]mention.Mention
	starts   []int // of each line
	// at and saved are one offset in the text and in the file, from which the next is counted.
	at, saved int
	counted   struct{ line, offset, column int }
}

// literal is a value that a line gives to a name.
type literal struct {
	name, value string
	line        int
}

func (in *index) build() {
	in.literals = map[literal][]mention.Mention{}
	for _, m := range in.Mentions {
		for _, line := range slices.Compact([]int{m.Line, m.ValueLine}) {
			if key := (literal{m.Name, m.Value, line}); m.Role == mention.Literal && !m.Printed {
				in.literals[key] = append(in.literals[key], m)
			}
		}
	}
	in.starts, in.saved = []int{0}, len(in.Mark)
	for line := range strings.Lines(in.Text) {
		in.starts = append(in.starts, in.starts[len(in.starts)-1]+len(line))
	}
}

func (in *index) place(f *finding.Finding) {
	if in.starts == nil {
		in.build()
	}
	shell := mention.IsShell(in.Name, in.Text)
	if f.Line >= len(in.starts) { // the entries of "env -0" stand for lines
		advise(f, true)
		return
	}
	start := in.starts[f.Line-1]
	line := strings.TrimRight(in.Text[start:in.starts[f.Line]], " \t\r\n")
	span := mention.Span{Start: start + len(line) - len(strings.TrimLeft(line, " \t")), End: start + len(line)}
	given := in.giving(f)
	if addsUnit(f) && !mention.IsRecord(in.Name) && (len(given) == 0 || given[0].ValueSpan == mention.Span{}) {
		f.Advice = finding.Advice{} // whoever computes a number has thought of its unit
		if shell && raised().MatchString(line) {
			f.Fix = "write 1<<N for a power of two, since ^ is XOR"
		}
	}
	if len(given) == 0 {
		advise(f, shell)
		if f.Advice.Action == finding.Set && f.Advice.Name == f.Name && f.Value != "" && !mention.IsRecord(in.Name) &&
			(mention.IsProgram(in.Name, in.Text) || !strings.Contains(line, f.Name+"=")) {
			in.adviseElsewhere(f)
		}
	} else {
		m := given[0]
		aboutValue := f.Code != finding.Unknown && f.Code != finding.Renamed && f.Code != finding.NoEffect && f.Code != finding.NotForwarded
		switch {
		case m.ValueSpan != mention.Span{} && m.ValueLine == f.Line && (aboutValue || m.Line != f.Line):
			span = m.ValueSpan
		case m.Line == f.Line:
			span = m.Span
		}
		f.Source = in.source(mention.Span{Start: start, End: start + len(line)}, m, f.Value)
		exported := strings.HasPrefix(strings.TrimSpace(line), "export ") && m.Shape == mention.Word
		in.advise(f, given, (shell || exported) && m.Shape != mention.Argument && mention.HoldsShell(in.Name))
		if added, ok := strings.CutPrefix(f.Fix, "add "); ok && exported && strings.Contains(added, "=") {
			f.Fix = "add export " + added
		}
	}
	f.Column, f.EndLine, f.EndColumn = in.column(f.Line, span.Start), f.Line, in.column(f.Line, span.End)
}

// giving returns the mentions that a finding is about: all on its line that have
// its literal, or else the likeliest one.
func (in *index) giving(f *finding.Finding) []mention.Mention {
	if same := in.literals[literal{f.Name, strings.TrimSuffix(f.Value, "\r"), f.Line}]; same != nil {
		return same
	}
	const (
		apart = 8    // lines, between a name and its value
		most  = 4096 // mentions that are looked at
	)
	var best []mention.Mention
	first := sort.Search(len(in.Mentions), func(i int) bool { return in.Mentions[i].Line >= f.Line-apart })
	for _, m := range in.Mentions[first:min(first+most, len(in.Mentions))] {
		if m.Line > f.Line+1 {
			break
		}
		about := m.Name == f.Name && m.Role != mention.Prose && (m.Line == f.Line || m.ValueLine == f.Line)
		if about && (best == nil || m.Role > best[0].Role) {
			best = []mention.Mention{m}
		}
	}
	return best
}

// column counts on from the last answer, since one line may have many edits.
func (in *index) column(line, offset int) int {
	start := in.starts[line-1]
	offset = max(offset, start)
	if in.counted.offset <= start || in.counted.line != line {
		in.counted.line, in.counted.offset, in.counted.column = line, start, 1
	}
	if offset < in.counted.offset {
		in.counted.column -= utf8.RuneCountInString(in.Text[offset:in.counted.offset])
	} else {
		in.counted.column += utf8.RuneCountInString(in.Text[in.counted.offset:offset])
	}
	in.counted.offset = offset
	return in.counted.column
}

// savedOffset returns where an offset of the text is in the file.
func (in *index) savedOffset(offset int) int {
	if offset < in.at {
		in.saved -= len(in.Encode(in.Text[offset:in.at]))
	} else {
		in.saved += len(in.Encode(in.Text[in.at:offset]))
	}
	in.at = offset
	return in.saved
}
