package dockerfile

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

const blanks = " \t"

// instruction is one line, with its continuations joined.
type instruction struct {
	keyword  string // in upper case
	at       value.Span
	text     value.Text // what follows the keyword and its options
	heredocs []heredoc
}

// heredoc is a here-document. Each part has its line end.
type heredoc struct{ body, closing value.Text }

// parser cuts a file into instructions.
type parser struct {
	*value.Cursor
	x      *interpolate.Expander
	escape byte
}

// escapeOf reads the parser directives, which end at the first line that is none.
func escapeOf(text string) byte {
	for line := range strings.Lines(text) {
		switch key, setting, _ := strings.Cut(strings.Join(strings.Fields(strings.ToLower(line)), ""), "="); {
		case key == "#escape" && setting == "`":
			return '`'
		case key != "#syntax" && key != "#check":
			return '\\'
		}
	}
	return '\\'
}

// next returns an instruction, whose keyword is empty at the end of the file.
func (p *parser) next() instruction {
	c := p.joined().Trim(blanks).Cursor()
	keyword := c.Until(blanks)
	c.While(blanks)
	for strings.HasPrefix(c.Rest(), "--") { // --platform, --mount and the like
		c.Until(blanks)
		c.While(blanks)
	}
	in := instruction{keyword: strings.ToUpper(keyword.String()), at: keyword.At(), text: c.Take(len(c.Rest()))}
	if slices.Contains([]string{"RUN", "COPY", "ADD", "ONBUILD"}, in.keyword) && strings.Contains(in.text.String(), "<<") {
		in.heredocs = p.heredocs(in)
	}
	return in
}

// joined takes a line and those that continue it. Comments and empty lines may stand among them.
func (p *parser) joined() value.Text {
	var joined value.Text
	for p.Rest() != "" {
		line := p.Until("\n").TrimRight(blanks)
		p.Accept("\n")
		switch s := strings.TrimLeft(line.String(), blanks); {
		case s == "":
		case s[0] == '#':
			p.x.ClaimAll(line, fact.Comment)
		case s[len(s)-1] == p.escape:
			joined = append(joined, line.Slice(0, line.Size()-1)...)
		default:
			return append(joined, line...)
		}
	}
	return joined
}

// words splits a text at the blanks outside quotes, and keeps the quotes.
func (p *parser) words(t value.Text) []value.Text {
	return t.SplitQuoted(blanks, value.Quoting{Quotes: `"'`, Escape: p.escape, Marks: value.Keep})
}

func (p *parser) heredocs(in instruction) []heredoc {
	var all []heredoc
	for _, word := range p.words(in.text) {
		end, opens := strings.CutPrefix(strings.TrimLeft(word.String(), "0123456789"), "<<")
		end, indented := strings.CutPrefix(end, "-")
		end = strings.Trim(end, `"'`)
		if !opens || end == "" || strings.Contains(end, "<") {
			continue
		}
		size, closed := 0, false
		for line := range strings.Lines(p.Rest()) {
			content := strings.TrimSuffix(line, "\n")
			closed = content == end || indented && strings.TrimLeft(content, "\t") == end
			if closed {
				all = append(all, heredoc{body: p.Take(size), closing: p.Take(len(line))})
				break
			}
			size += len(line)
		}
		if !closed {
			p.x.Fail(value.Syntax, "a here-document is not closed", in.at)
			return nil
		}
	}
	return all
}
