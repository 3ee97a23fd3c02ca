package dockerfile

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

const blanks = " \t"

// instruction is one line, with its continuations joined.
type instruction struct {
	keyword  string // in upper case
	text     string // what follows it
	pos      finding.Pos
	cut      int         // the bytes that stood before text
	breaks   []int       // the offset at which each further line starts
	last     int         // its last line
	heredocs []job.Value // each with its closing line
}

func (in instruction) posAt(offset int) finding.Pos {
	lines, _ := slices.BinarySearch(in.breaks, in.cut+offset+1)
	return finding.Pos{File: in.pos.File, Line: in.pos.Line + lines}
}

func parse(f textfile.File) (all []instruction, escape byte, err error) {
	lines := strings.Split(f.Unix(), "\n")
	escape = escapeOf(lines)
	for i := 0; i < len(lines); {
		if skipped(lines[i]) {
			i++
			continue
		}
		in := join(lines[i:], escape)
		in.pos = finding.Pos{File: f.Name, Line: i + 1}
		i += 1 + len(in.breaks)
		for _, end := range in.heredocEnds(escape) {
			n := slices.IndexFunc(lines[i:], end.matches)
			if n < 0 {
				return nil, 0, job.Errorf(in.pos, "the here-document %s is not closed", end.word)
			}
			in.heredocs = append(in.heredocs, job.Value{Text: strings.Join(lines[i:i+n+1], "\n"), Pos: finding.Pos{File: f.Name, Line: i + 1}})
			i += n + 1
		}
		in.last = i
		all = append(all, in)
	}
	return all, escape, nil
}

// escapeOf reads the parser directives, which end at the first line that is none.
func escapeOf(lines []string) byte {
	for _, line := range lines {
		switch key, value, _ := strings.Cut(strings.Join(strings.Fields(strings.ToLower(line)), ""), "="); {
		case key == "#escape" && value == "`":
			return '`'
		case key != "#syntax" && key != "#check":
			return '\\'
		}
	}
	return '\\'
}

func skipped(line string) bool {
	line = strings.TrimLeft(line, blanks)
	return line == "" || line[0] == '#'
}

func join(lines []string, escape byte) instruction {
	var in instruction
	var b strings.Builder
	for i, line := range lines {
		if i > 0 {
			in.breaks = append(in.breaks, b.Len())
		}
		if skipped(line) {
			continue
		}
		head, continued := strings.CutSuffix(strings.TrimRight(line, blanks), string(escape))
		if b.WriteString(head); !continued {
			break
		}
	}
	in.text = b.String()
	in.keyword = strings.ToUpper(in.cutWord())
	for strings.HasPrefix(in.text, "--") { // --platform, --mount and the like
		in.cutWord()
	}
	in.text = strings.TrimRight(in.text, blanks)
	return in
}

// cutWord removes the first word of text, and the blanks around it.
func (in *instruction) cutWord() string {
	word, rest := strings.TrimLeft(in.text, blanks), ""
	if i := strings.IndexAny(word, blanks); i >= 0 {
		word, rest = word[:i], strings.TrimLeft(word[i:], blanks)
	}
	in.cut += len(in.text) - len(rest)
	in.text = rest
	return word
}

// words splits text at the blanks outside quotes, and keeps the quotes.
func (in instruction) words(escape byte) []job.Value {
	var words []job.Value
	var quote byte
	start := 0
	for i := 0; i <= len(in.text); i++ {
		switch {
		case i == len(in.text) || quote == 0 && (in.text[i] == ' ' || in.text[i] == '\t'):
			if i > start {
				words = append(words, job.Value{Text: in.text[start:i], Pos: in.posAt(start)})
			}
			start = i + 1
		case in.text[i] == escape && quote != '\'' && i+1 < len(in.text):
			i++
		default:
			quote = quoteAfter(quote, in.text[i])
		}
	}
	return words
}

func quoteAfter(quote, c byte) byte {
	switch {
	case c == quote:
		return 0
	case quote == 0 && (c == '"' || c == '\''):
		return c
	}
	return quote
}

type heredocEnd struct {
	word     string
	indented bool
}

func (e heredocEnd) matches(line string) bool {
	return line == e.word || e.indented && strings.TrimLeft(line, "\t") == e.word
}

func (in instruction) heredocEnds(escape byte) []heredocEnd {
	if !slices.Contains([]string{"RUN", "COPY", "ADD", "ONBUILD"}, in.keyword) || !strings.Contains(in.text, "<<") {
		return nil
	}
	var ends []heredocEnd
	for _, w := range in.words(escape) {
		if word, ok := strings.CutPrefix(strings.TrimLeft(w.Text, "0123456789"), "<<"); ok && !strings.Contains(word, "<") {
			word, indented := strings.CutPrefix(word, "-")
			if word = strings.Trim(word, `"'`); word != "" {
				ends = append(ends, heredocEnd{word, indented})
			}
		}
	}
	return ends
}

// script returns the text for a shell. Lines are broken where the file's are,
// except within single quotes, so that findings have the right line.
func (in instruction) script() job.Value {
	if len(in.heredocs) == 1 && strings.HasPrefix(in.text, "<<") && !strings.ContainsAny(in.text, blanks) {
		body := in.heredocs[0]
		body.Text = body.Text[:strings.LastIndexByte(body.Text, '\n')+1]
		return body
	}
	var b strings.Builder
	var quote byte
	start, escaped := in.posAt(0), false
	line := start.Line
	for i := range len(in.text) {
		for !escaped && quote != '\'' && line < in.posAt(i).Line {
			b.WriteString("\\\n")
			line++
		}
		c := in.text[i]
		if b.WriteByte(c); !escaped {
			quote = quoteAfter(quote, c)
		}
		escaped = !escaped && c == '\\' && quote != '\''
	}
	for _, body := range in.heredocs {
		b.WriteString("\n" + body.Text)
	}
	return job.Value{Text: b.String(), Pos: start}
}
