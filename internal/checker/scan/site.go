package scan

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

const (
	spaces = " \t\r\n"
	// window is how many bytes before a name are looked at. Twice as many after it are.
	window = 512
)

// source is a text in a language. A copy of it goes on from the same place.
type source struct {
	lang   *language.Language
	masked string
	cursor value.Cursor
	taken  int // by the cursor
}

func newSource(text value.Text, l language.Language) source {
	return source{lang: &l, masked: mask(text.String(), l), cursor: *text.Cursor()}
}

// site is a mention with the text that stands near it, while its shape is worked out. Offsets are into that text.
type site struct {
	Mention
	span
	lang       *language.Language
	variable   envvar.Var // zero unless the catalog declares the name
	pieces     value.Text
	text, code string // the string of the pieces, and its mask

	before, after string // the rest of the name's line
	quote         string // that stands on both sides of the name
	in            string // comment, quoted, long, or "" in code
	head, tail    string // the rest of the name's string, if it is in one

	isIdentifier bool // it is a bare word of a program
	inProgram    bool // a program's own syntax surrounds it, and not that of a text within the program
	exported     bool // what holds the name is named like an environment
}

// site returns that of a word. They must be asked for in order.
func (src *source) site(w span) *site {
	from := max(w.start-window, 0)
	src.cursor.Take(from - src.taken)
	src.taken = from
	ahead := src.cursor
	s := &site{lang: src.lang, pieces: ahead.Take(3 * window), span: span{w.start - from, w.end - from}}
	s.text = s.pieces.String()
	s.code = src.masked[from:][:len(s.text)]
	s.Name, s.At = s.text[s.start:s.end], s.pieces.Slice(s.start, s.end).At()
	s.before, s.after = lastLine(s.text[:s.start]), s.from(s.end)
	if quote := quoteAt(s.after); strings.HasSuffix(s.before, quote) {
		s.quote = quote
	}
	if kind := s.code[s.start:][:1]; kind <= long {
		s.in = kind
		s.head = s.text[len(strings.TrimRight(s.code[:s.start], kind)):s.start]
		s.tail = s.text[s.end : len(s.text)-len(strings.TrimLeft(s.code[s.end:], kind))]
	}
	s.isIdentifier, s.inProgram = s.lang.Program && s.in == "", s.lang.Program && s.in != long && s.head+s.tail == ""
	return s
}

// from returns the rest of a line, without its LF or CRLF.
func (s *site) from(offset int) string {
	line, _, _ := strings.Cut(s.text[offset:], "\n")
	return strings.TrimSuffix(line, "\r")
}

func lastLine(text string) string { return text[strings.LastIndexByte(text, '\n')+1:] }

var quote = pattern(`^\\*("""|'''|"|')`)

// quoteAt returns the quote with which a text starts, with the backslashes that escape it.
func quoteAt(text string) string { return quote().FindString(text) }

// holder returns the name before an offset, over spaces, quotes and brackets: the os.environ of os.environ["N"].
func (s *site) holder(offset int) string {
	head := strings.TrimRight(s.text[:offset], " \t\"'\\=([{.:")
	return head[len(strings.TrimRightFunc(head, func(c rune) bool { return isWordRune(c) || c == '.' || c == ':' })):]
}

// bracket returns the offset of the innermost bracket that is open at another, or -1.
func (s *site) bracket(offset int) int {
	for depth := 1; depth > 0 && offset >= 0; {
		offset = strings.LastIndexAny(s.code[:offset], "([{}])")
		depth++
		if offset >= 0 && strings.ContainsAny(s.code[offset:][:1], "([{") {
			depth -= 2
		}
	}
	return offset
}

var (
	// filledIn matches the start of a comment's line, if a template may fill in the name that follows.
	filledIn  = pattern(`\{|[$%(]$`)
	docstring = pattern(`(^|:[ \t\r\x01]*\n)[\s\x01]*r?\x03+$`)
	// toFile matches the rest of a call of Python's print, if that writes to a file.
	toFile = pattern(`^[^()]*\bfile=([^s]|s[^y])`)
)

// read works out the mention.
func (s *site) read() {
	s.exported = isEnvironment(s.holder(s.start)) || s.inProgram && isEnvironment(s.holder(s.bracket(s.start)+1))
	line := strings.TrimSpace(lastLine(strings.ReplaceAll(s.head, `\n`, "\n"))) // of a script that a string holds
	switch isComment := strings.HasPrefix(line, "#") && !language.IsDirective(line) || strings.Contains(line, " # "); {
	case s.in == comment && !filledIn().MatchString(s.before):
	case s.in == comment, isComment, s.in != "" && s.isPrinted():
		s.Role = Reads
	default:
		s.shape()
		s.weigh()
	}
	// What a program has printed, or a docstring tells, counts only where it plainly shows a setting.
	unsure := s.Role == Bare || s.Role == Named || s.Path == fact.Doubtful && (s.Keyed || s.in == long)
	if unsure && (s.lang.Kind == language.Record || s.lang.Form == language.Python && docstring().MatchString(s.code[:s.start])) {
		s.Role = Prose
	}
	if s.Role != Sets {
		s.Mention = Mention{Name: s.Name, At: s.At, Role: s.Role}
	}
}

// isPrinted reports whether the name's string is one that the language itself makes a message of.
func (s *site) isPrinted() bool {
	// In print(run("N=v ./app")), the text is another function's.
	head, call := s.code[:s.start], ""
	if open := s.bracket(s.start); open >= 0 && s.code[open] == '(' {
		head, call = s.code[:open], s.holder(open)+s.code[open:]
	}
	head = head[strings.LastIndexAny(head, ";{}")+1:]
	if line := strings.TrimSpace(lastLine(head)); strings.IndexAny(line, `<"`) != 0 { // else it goes on from the line before
		head = line
	}
	return slices.ContainsFunc(s.lang.Printers, func(printer string) bool {
		isStatement := strings.HasSuffix(printer, " ") && strings.HasPrefix(strings.TrimLeft(head, spaces+comment), printer)
		return isStatement || strings.HasPrefix(call, printer)
	}) && !toFile().MatchString(s.code[s.end:])
}
