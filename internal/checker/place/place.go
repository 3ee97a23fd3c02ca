// Package place gives findings their spans, their edits, and a fix in the language
// of their file.
package place

import (
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/mention"
)

// Findings completes all, which are about these files or about no file.
func Findings(all []finding.Finding, files []job.File) {
	indexes, read := map[string]*index{}, reads(files)
	for _, f := range files {
		indexes[f.Name] = &index{File: f, read: read}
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

// reads returns the names with whose values any of the files computes, each with a place
// where it does. Those must keep their spelling.
func reads(files []job.File) map[string]finding.Pos {
	read := map[string]finding.Pos{}
	for _, f := range files {
		for _, m := range f.Mentions {
			if m.Read {
				read[m.Name] = finding.Pos{File: f.Name, Line: m.Line}
			}
		}
	}
	return read
}

// index finds lines and mentions in a file. It is built on first use.
type index struct {
	job.File
	read   map[string]finding.Pos // see reads
	starts []int                  // of each line
	// at and saved are one offset in the text and in the file, from which the next is counted.
	at, saved int
}

func (in *index) build() {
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
		f.Source = line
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
	const most = 64
	var same, best []mention.Mention
	const apart = 8 // lines, between a name and its value
	first := sort.Search(len(in.Mentions), func(i int) bool { return in.Mentions[i].Line >= f.Line-apart })
	for _, m := range in.Mentions[first:min(first+most*most, len(in.Mentions))] {
		if m.Line > f.Line+1 {
			break
		}
		switch {
		case m.Name != f.Name || m.Role == mention.Prose || m.Line != f.Line && m.ValueLine != f.Line || len(same) == most:
		case m.Role == mention.Literal && m.Value == strings.TrimSuffix(f.Value, "\r") && !m.Printed:
			same = append(same, m)
		case best == nil || m.Role > best[0].Role:
			best = []mention.Mention{m}
		}
	}
	if same != nil {
		return same
	}
	return best
}

func (in *index) column(line, offset int) int {
	start := in.starts[line-1]
	return 1 + utf8.RuneCountInString(in.Text[start:max(offset, start)])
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
