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
	blanks = " \t"
	spaces = " \t\r\n"
	digits = "0123456789"
	// window is how many bytes before a name are looked at. Twice as many after it are.
	window = 512
)

// source is a text in a language.
type source struct {
	lang   language.Language
	pieces value.Text
	masked string
	cursor *value.Cursor // at the start of the last site's text
}

func newSource(text value.Text, l language.Language) *source {
	return &source{lang: l, pieces: text, masked: mask(text.String(), l), cursor: text.Cursor()}
}

// site is a mention with the text that stands near it, while its shape is worked out. Offsets are into that text.
type site struct {
	Mention
	lang       *language.Language
	variable   envvar.Var // zero unless the catalog declares the name
	pieces     value.Text
	text, code string // the string of the pieces, and its mask
	start, end int    // of the name
	before     string // on its line
	quote      string // that stands on both sides of the name
	in         string // comment, quoted, long, or "" in code
	argument   bool   // of a call
	exported   bool   // what holds the name is named like an environment
}

// site returns that of a name. It is quickest if they are asked for in order.
func (src *source) site(start, end int) *site {
	from := max(start-window, 0)
	if len(src.cursor.Rest()) < len(src.masked)-from {
		src.cursor = src.pieces.Cursor()
	}
	src.cursor.Take(len(src.cursor.Rest()) - (len(src.masked) - from))
	ahead := *src.cursor
	s := &site{lang: &src.lang, pieces: ahead.Take(3 * window), start: start - from, end: end - from}
	s.text = s.pieces.String()
	s.code = src.masked[from : from+len(s.text)]
	s.Mention = Mention{Name: s.text[s.start:s.end], At: s.pieces.Slice(s.start, s.end).At(), Role: Bare}
	s.before = lastLine(s.text[:s.start])
	if quote := quoteAt(s.from(s.end)); strings.HasSuffix(s.before, quote) {
		s.quote = quote
	}
	if kind := s.code[s.start : s.start+1]; kind <= long {
		s.in = kind
	}
	return s
}

// from returns the rest of a line, without its LF or CRLF.
func (s *site) from(offset int) string {
	line, _, _ := strings.Cut(s.text[offset:], "\n")
	return strings.TrimSuffix(line, "\r")
}

func lastLine(text string) string { return text[strings.LastIndexByte(text, '\n')+1:] }

// quoteAt returns the quote with which a text starts, with the backslashes that escape it.
func quoteAt(text string) string {
	if n := len(text) - len(strings.TrimLeft(text, `\`)); startsWithAny(text[n:], `"'`) {
		return text[:n+1]
	}
	return ""
}

// holder returns the name before an offset, over spaces, quotes and brackets: the os.environ of os.environ["N"].
func (s *site) holder(offset int) string {
	head := strings.TrimRight(lastLine(s.text[:offset]), " \t\"'\\=([{.:")
	return head[len(strings.TrimRightFunc(head, func(c rune) bool { return isWordRune(c) || c == '.' || c == ':' })):]
}

// bracket returns the offset of the innermost bracket that is open at another, or -1.
func (s *site) bracket(offset int) int {
	for i, depth := offset-1, 0; i >= 0; i-- {
		switch s.code[i] {
		case ')', ']', '}':
			depth++
		case '(', '[', '{':
			if depth == 0 {
				return i
			}
			depth--
		}
	}
	return -1
}

// inString returns the parts of the name's string that precede and follow it.
func (s *site) inString() (before, after string) {
	return s.text[len(strings.TrimRight(s.code[:s.start], s.in)):s.start],
		s.text[s.end : len(s.text)-len(strings.TrimLeft(s.code[s.end:], s.in))]
}

// isIdentifier reports whether the name is a bare word of a program.
func (s *site) isIdentifier() bool { return s.lang.Quoting == language.Required && s.in == "" }

// inProgram reports whether a program's own syntax surrounds the name, and not that of a text within it.
func (s *site) inProgram() bool {
	before, after := s.inString()
	return s.lang.Quoting == language.Required && s.in != long && before+after == ""
}

// read works out the mention.
func (s *site) read() Mention {
	s.exported = isEnvironment(s.holder(s.start)) || s.inProgram() && isEnvironment(s.holder(s.bracket(s.start)+1))
	switch rest := s.from(s.end); {
	case s.in == comment && !s.isReference() && !strings.Contains(s.before, "{"): // else a template may fill it in
		s.Role = Prose
	case s.in == comment, s.inCommentOfString():
		s.Role = Reads
	case strings.HasSuffix(s.before, "${") && strings.HasPrefix(strings.TrimPrefix(rest, ":"), "="): // ${N:=v}
		s.exported = true
		s.set(s.start-len("${"), s.start-1+Closing(s.from(s.start-1)))
	case s.isReference(), s.isPrinted():
		s.Role = Reads
	default:
		s.shape()
	}
	s.weigh()
	// What a program has printed, or a docstring tells, counts only where it plainly shows a setting.
	unsure := s.Role == Bare || s.Role == Named || s.Path == fact.Doubtful && (s.Keyed || s.in == long)
	if unsure && (s.lang.Kind == language.Record || s.inDocstring()) {
		s.Role = Prose
	}
	if s.Role != Sets {
		return Mention{Name: s.Name, At: s.At, Role: s.Role}
	}
	return s.Mention
}

// references holds what stands on either side of a name whose value is taken.
var references = [][2]string{
	{"$", ""}, {"${", ""}, {"${#", ""}, {"${!", ""}, {"$(", ")"}, {"$(", ":"}, {"$((", ""}, {"%", "%"}, {"%(", ")"},
	{"{", "}"}, {"${{ env.", ""}, {"${oc.env:", ""}, {"{env:", ""},
}

func (s *site) isReference() bool {
	rest := s.from(s.end)
	// Perl stores with $ENV{N} = v, and CMake with set(ENV{N} v).
	stores := strings.HasPrefix(strings.TrimLeft(rest, "} "), "= ") || strings.HasSuffix(s.before, "(ENV{")
	return !stores && slices.ContainsFunc(references, func(around [2]string) bool {
		return strings.HasSuffix(s.before, around[0]) && strings.HasPrefix(rest, around[1])
	})
}

// inCommentOfString reports whether the name is in a comment of a script that a string holds.
func (s *site) inCommentOfString() bool {
	before, _ := s.inString()
	line := strings.TrimLeft(lastLine(strings.ReplaceAll(before, `\n`, "\n")), blanks)
	return strings.HasPrefix(line, "#") && !language.IsDirective(line) || strings.Contains(line, " # ")
}

var (
	docstring = pattern(`(^|:[ \t\r\x01]*\n)[\s\x01]*r?\x03+$`)
	// toFile matches the rest of a call of Python's print, if that writes to a file.
	toFile = pattern(`^[^()]*\bfile=([^s]|s[^y])`)
)

// inDocstring reports whether the name is in a string of Python that is a statement by itself.
func (s *site) inDocstring() bool {
	return s.in == long && s.lang.Form == language.Python && docstring().MatchString(s.code[:s.start])
}

// isPrinted reports whether the name is in a string that the language itself makes a message of.
func (s *site) isPrinted() bool {
	if s.in == "" {
		return false
	}
	// In print(run("N=v ./app")), the text is another function's.
	head, call := s.code[:s.start], ""
	if open := s.bracket(s.start); open >= 0 && s.code[open] == '(' {
		head, call = s.code[:open], s.holder(open)+s.code[open:]
	}
	statement := head[strings.LastIndexAny(head, ";{}")+1:]
	if line := lastLine(statement); !startsWithAny(strings.TrimSpace(line), `<"`) { // else it goes on from the line before
		statement = line
	}
	return slices.ContainsFunc(s.lang.Printers, func(printer string) bool {
		starts := func(code string) bool { return strings.HasPrefix(strings.TrimLeft(code, spaces+comment), printer) }
		return starts(call) || strings.HasSuffix(printer, " ") && starts(statement)
	}) && !toFile().MatchString(s.code[s.end:])
}
