package mention

import (
	"sort"
	"strings"
)

// line is what is known of one line before its mentions are looked at.
type line struct {
	number     int
	start, end int // end is before the line break
	prose      bool
	comments   []Span
	strings    []Span // what is in quotes, without them
	texts      []Span // of a program: what is in a string that may have several lines
}

func within(spans []Span, offset int) bool {
	i := sort.Search(len(spans), func(i int) bool { return spans[i].End > offset })
	return i < len(spans) && spans[i].Start <= offset
}

func (l *line) isProse(offset int) bool { return l.prose || within(l.comments, offset) }

// lastApplied ends the key under which kubectl records an earlier state of an object.
const lastApplied = "/last-applied-configuration"

// lines goes through a text once, and keeps what carries from line to line.
type lines struct {
	text string
	dialect
	line
	closer string // of the block comment that is open
	long   string // the quote of such a string that is open
	fence  string // that opened the code block in hand
	// indented means that the lines since the last blank one are a block of code.
	indented, afterBlank bool
	directive            bool // reStructuredText has announced one
	proseCell, inSource  bool // of a notebook
}

func newLines(text string, d dialect) *lines {
	return &lines{text: text, dialect: d, line: line{end: -1}, afterBlank: true, inSource: true}
}

// at returns the line of an offset, which is never before that of the last call.
func (l *lines) at(offset int) *line {
	for l.end < offset {
		l.number, l.start, l.end = l.number+1, l.end+1, len(l.text)
		if n := strings.IndexByte(l.text[l.start:], '\n'); n >= 0 {
			l.end = l.start + n
		}
		l.comments, l.strings, l.texts = l.comments[:0], l.strings[:0], l.texts[:0]
		text := l.text[l.start:l.end]
		switch {
		case strings.HasSuffix(strings.TrimSpace(l.text[max(l.start-64, 0):l.start]), lastApplied+": |"):
			l.comments = append(l.comments, Span{l.start, l.end})
		case l.document:
			l.prose = !l.isCode(text)
		case l.notebook:
			l.prose = !l.isSource(text)
		case l.patch:
			l.prose = strings.HasPrefix(text, "-")
		}
		if offset <= l.end || len(l.blocks) > 0 || l.program {
			l.lex(l.start)
		}
	}
	return &l.line
}

// isCode reports whether a line of a document is in a code block.
func (l *lines) isCode(text string) bool {
	trimmed := strings.TrimLeft(strings.TrimRight(text, " \t\r"), " \t>")
	if l.fence != "" {
		if strings.HasPrefix(trimmed, l.fence) && strings.Trim(trimmed, l.fence[:1]) == "" || l.fence == "</pre>" && strings.Contains(text, l.fence) {
			l.fence = ""
		}
		return true
	}
	opener := strings.TrimLeft(trimmed, "-*+0123456789. ") // it may start a list's item
	fence := opener[:len(opener)-len(strings.TrimLeft(opener, "`"))]
	switch {
	case len(fence) >= 3 && !strings.Contains(opener[len(fence):], "`"):
		l.fence = fence
	case strings.HasPrefix(trimmed, "~~~") && (l.afterBlank || strings.Trim(trimmed, "~") != ""): // else it underlines a heading
		l.fence = "~~~"
	case trimmed == "----" && strings.HasSuffix(strings.TrimSpace(l.text[max(l.start-3, 0):l.start]), "]"): // AsciiDoc
		l.fence = "----"
	case strings.HasPrefix(trimmed, "<pre") && !strings.Contains(text, "</pre>"):
		l.fence = "</pre>"
	}
	if trimmed != "" && text[0] != ' ' {
		l.directive = strings.HasPrefix(trimmed, ".. code") || strings.HasSuffix(trimmed, "::") && !strings.HasPrefix(trimmed, "..")
	}
	if trimmed != "" {
		l.indented = (l.afterBlank || l.indented) && (strings.HasPrefix(text, "   ") || l.directive && text[0] == ' ' || text[0] == '\t')
	}
	l.afterBlank = trimmed == ""
	return strings.HasPrefix(trimmed, "<pre") || l.indented && (l.directive || looksLikeCode(trimmed))
}

// looksLikeCode tells an indented command from a paragraph within a list.
func looksLikeCode(text string) bool {
	return text != "" && !strings.Contains(text, "`") && (!strings.HasSuffix(text, ".") || strings.HasSuffix(text, " .")) && !strings.HasPrefix(text, "* ") && text[0] != '|'
}

// isSource reports whether a line of a notebook is code, or in a code block of a
// text cell. Notebooks are saved with each key and each line of a cell on a line.
func (l *lines) isSource(text string) bool {
	trimmed := strings.TrimSpace(text)
	switch {
	case strings.HasPrefix(trimmed, `"cell_type"`):
		l.proseCell, l.fence = !strings.Contains(trimmed, `"code"`), ""
	case strings.HasPrefix(trimmed, `"outputs"`):
		l.inSource = false
	case strings.HasPrefix(trimmed, `"source"`):
		l.inSource = true
	}
	if l.proseCell {
		return l.isCode(strings.TrimSuffix(strings.Trim(trimmed, `",`), `\n`))
	}
	return l.inSource
}

// lex finds the comments and strings of the line in hand.
func (l *lines) lex(i int) {
	for i < l.end {
		rest := l.text[i:l.end]
		switch c := rest[0]; {
		case l.closer != "":
			end := l.end
			if n := strings.Index(rest, l.closer); n >= 0 {
				end, l.closer = i+n+len(l.closer), ""
			}
			l.comments, i = append(l.comments, Span{i, end}), end
		case l.program && l.long != "":
			i = l.lexLong(i)
		case l.program && (strings.HasPrefix(rest, `"""`) || strings.HasPrefix(rest, "'''")):
			l.long, i = rest[:3], i+3
		case l.program && c == '`':
			l.long, i = "`", i+1
		case l.opensBlock(i):
		case l.prose:
			i++
		case c == '\\':
			i += 2
		case c == '"', c == '\'' && (i == l.start || !isWordByte(l.text[i-1]) || l.program):
			i = l.quoted(i) + 1
		case strings.HasPrefix(rest, "`#"): // a comment among the arguments of a command
			body, _, _ := strings.Cut(rest[1:], "`")
			l.comments, i = append(l.comments, Span{i, i + 1 + len(body)}), i+2+len(body)
		case l.opensComment(i):
			l.comments, i = append(l.comments, Span{i, l.end}), l.end
		default:
			i++
		}
	}
}

// lexLong reads a long string's part of the line as a script, and returns its end.
func (l *lines) lexLong(start int) int {
	end, d := l.end, l.dialect
	body, _, closed := strings.Cut(l.text[start:end], l.long)
	l.end, l.dialect = start+len(body), dialect{}
	l.texts = append(l.texts, Span{start, l.end})
	l.lex(start)
	next := l.end + len(l.long)
	if l.end, l.dialect = end, d; closed {
		l.long = ""
	}
	return next
}

func (l *lines) afterSpace(i int) bool {
	return i == l.start || l.text[i-1] == ' ' || l.text[i-1] == '\t'
}

func (l *lines) opensBlock(i int) bool {
	for _, block := range l.blocks {
		// Without the space, the /* of a path in a string of several lines would open one.
		if l.text[i] == block[0][0] && strings.HasPrefix(l.text[i:l.end], block[0]) && (l.afterSpace(i) || strings.IndexByte("(,", l.text[i-1]) >= 0) &&
			l.fence == "" {
			l.closer = block[1]
			return true
		}
	}
	return false
}

func (l *lines) opensComment(i int) bool {
	rest := l.text[i:l.end]
	if !l.afterSpace(i) {
		return l.program && l.comment != "" && strings.HasPrefix(rest, l.comment) && strings.IndexByte(";)", l.text[i-1]) >= 0
	}
	return isHashComment(rest) || l.comment != "" && strings.HasPrefix(rest, l.comment) && (l.comment != ";" || i == l.start)
}

// isHashComment tells a comment from a directive of a scheduler.
func isHashComment(s string) bool {
	return s[0] == '#' && !among(firstWord(s[1:]), " SBATCH PBS BSUB MSUB PJM OAR FLUX flux COBALT ") && !strings.HasPrefix(s, "#$ -")
}

// quoted notes the string that opens at start, and returns where it closes. A
// script within it has comments, which end at an escaped line break.
func (l *lines) quoted(start int) int {
	comment, i := -1, start+1
	old := strings.HasSuffix(strings.TrimSpace(l.text[max(start-64, 0):start]), lastApplied+`":`)
	for ; i < l.end && l.text[i] != l.text[start]; i++ {
		switch c := l.text[i]; {
		case c == '\\' && i+1 < l.end:
			if i++; l.text[i] == 'n' && comment >= 0 {
				l.comments, comment = append(l.comments, Span{comment, i}), -1
			}
		case c == '#' && comment < 0 && isHashComment(l.text[i:l.end]) && (i == start+1 || l.afterSpace(i) || l.text[i-2:i] == `\n`):
			comment = i
		}
	}
	if old {
		l.comments = append(l.comments, Span{start, i})
	} else if comment >= 0 {
		l.comments = append(l.comments, Span{comment, i})
	}
	l.strings = append(l.strings, Span{start + 1, i})
	return i
}
