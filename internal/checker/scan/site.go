package scan

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
)

// site is a mention with its surroundings, while its shape is worked out.
type site struct {
	Mention
	*source
	// Name is the mention's, and not the language's.
	Name       string
	variable   envvar.Var // zero unless the catalog declares the name
	start, end int        // of the name
	before     string     // on its line
	quote      string     // that stands on both sides of the name
	in         stretch
	// exported means that the shape belongs to environments alone.
	exported bool
	// statement is where the setting starts and ends.
	statement [2]int
}

func newSite(src *source, start, end int) *site {
	s := &site{source: src, Name: src.text[start:end], start: start, end: end, before: src.upTo(start), in: src.stretchAt(start)}
	s.Mention = Mention{Name: s.Name, At: src.span(start, end), Role: Bare}
	if quote := quoteAt(s.from(end)); strings.HasSuffix(s.before, quote) {
		s.quote = quote
	}
	s.statement = [2]int{start - len(s.quote), end}
	s.exported = slices.Contains(exporters, s.keyword())
	return s
}

// exporters are the commands, options and keys that take a variable of the environment.
var exporters = []string{
	"export", "env", "ENV", "setenv", "x", "e", "genv", "Environment", "environment", "ENVIRONMENT", "environ",
	"set_env", "extra_env",
}

// keyword returns the word before the name, over spaces, quotes and brackets.
func (s *site) keyword() string { return lastWord(strings.TrimRight(s.before, " \t\"'\\=([{.:")) }

// quoteAt returns the quote with which a text starts, with the backslashes that escape it.
func quoteAt(text string) string {
	n := len(text) - len(strings.TrimLeft(text, `\`))
	if startsWithAny(text[n:], `"'`) {
		return text[:n+1]
	}
	return ""
}

// isIdentifier reports whether the name is a bare word of a program.
func (s *site) isIdentifier() bool { return s.Quoting == language.Required && s.in.kind == bare }

// inProgram reports whether a program's own syntax surrounds the name, and not that of a text within it.
func (s *site) inProgram() bool {
	return s.isIdentifier() || s.Quoting == language.Required && s.in == stretch{s.start, s.end, quoted}
}

func (s *site) classify() {
	after := s.end + len(s.quote)
	switch {
	case s.in.kind == comment && !s.isReference() && !strings.Contains(s.before, "{"): // else a template may fill it in
		s.Role = Prose
	case s.in.kind == comment, s.inCommentOfString():
		s.Role = Reads
	case strings.HasSuffix(s.before, "${") && assignsDefault.MatchString(s.from(s.end)):
		s.expansion()
	case s.isReference():
		s.Role = Reads
	case s.startsPair():
		s.pair(after)
	case s.quote != "" && s.callee() != nil:
		s.call(after)
	default:
		s.operator(after)
	}
	if s.Role >= Bare && s.isPrinted() {
		s.Role = Reads
	}
	if s.Role == Sets {
		s.Statement = s.span(s.statement[0], max(s.statement[0], s.statement[1]))
		s.guess()
	}
	// What a program has printed, or a docstring tells, counts only where it plainly shows a setting.
	if (s.Role == Bare || s.Role == Sets && s.Path == fact.Doubtful) && (s.Kind == language.Record || s.inDocstring()) {
		s.Role = Prose
	}
	if s.Role == Bare && s.inMessage() {
		s.Role = Named
	}
	if s.Role != Sets {
		s.Mention = Mention{Name: s.Name, At: s.At, Role: s.Role}
	}
}

// references holds what stands on either side of a name whose value is taken.
var references = [][2]string{
	{"$", ""}, {"${", ""}, {"${#", ""}, {"${!", ""}, {"$(", ")"}, {"$(", ":"}, {"$((", ""}, {"%", "%"}, {"%(", ")"},
	{"{", "}"}, {"${{ env.", ""}, {"${oc.env:", ""}, {"{env:", ""},
}

func (s *site) isReference() bool {
	rest := s.from(s.end)
	if strings.HasPrefix(strings.TrimLeft(rest, "} "), "= ") || strings.HasSuffix(s.before, "(ENV{") { // Perl's and CMake's stores
		return false
	}
	return slices.ContainsFunc(references, func(around [2]string) bool {
		return strings.HasSuffix(s.before, around[0]) && strings.HasPrefix(rest, around[1])
	})
}

// inCommentOfString reports whether the name is in a comment of a script that a string holds.
func (s *site) inCommentOfString() bool {
	if s.in.kind == bare {
		return false
	}
	line := s.before[max(len(s.before)-(s.start-s.in.start), 0):]
	if i := strings.LastIndex(line, `\n`); i >= 0 {
		line = line[i+len(`\n`):]
	}
	line = strings.TrimLeft(line, " \t")
	return strings.HasPrefix(line, "#") && !isDirective(line) || strings.Contains(line, " # ")
}

// inDocstring reports whether the name is in a string of Python that is a statement by itself.
func (s *site) inDocstring() bool {
	if s.in.kind != long || s.Form != language.Python {
		return false
	}
	head := strings.TrimRight(s.codeBefore(s.in.start), " \t\r\n\"'")
	return strings.Trim(s.upTo(s.in.start), " \tr\"'") == "" && (head == "" || strings.HasSuffix(head, ":"))
}

var numberOrVariable = regexp.MustCompile(`\s["']?[\d$]`)

// inMessage reports whether the name is among the words of a program's string or of a .txt file, with no number after it.
func (s *site) inMessage() bool {
	before, rest := s.before, s.from(s.end)
	switch {
	case s.in.kind == quoted && (s.Quoting == language.Required || s.Language.Name == "json"):
		before, rest = before[max(len(before)-(s.start-s.in.start), 0):], rest[:min(len(rest), s.in.end-s.end)]
	case s.Language.Name != "notes":
		return false
	}
	return strings.Contains(before+rest, " ") && !numberOrVariable.MatchString(rest)
}

// isPrinted reports whether the name is in a string that the language's own library makes a message of.
func (s *site) isPrinted() bool {
	if s.in.kind == bare || len(s.Printers) == 0 {
		return false
	}
	statement := lastStatement(s.codeBefore(s.in.start))
	if rest := s.text[s.in.end:min(s.in.end+window, len(s.text))]; toFile.MatchString(rest) {
		return false
	}
	return slices.ContainsFunc(s.Printers, func(printer string) bool {
		i := strings.LastIndex(statement, printer)
		if i < 0 || lastWord(statement[:i]) != "" || firstWord(statement[i+len(printer):]) != "" {
			return false
		}
		// In print(run("N=v ./app")), the text is another function's.
		rest := statement[i:]
		return strings.Count(rest, "(")-strings.Count(rest, ")") <= 1 && (statement[i+len(printer):] + " ")[0] != '(' ||
			unclosed(statement) == i+len(printer)
	})
}

// toFile matches the rest of a call of Python's print, if that writes to a file.
var toFile = regexp.MustCompile(`^[^()]*\bfile=([^s]|s[^y])`)

// lastStatement returns the statement in which some code ends.
func lastStatement(code string) string {
	for end := len(code); ; {
		i := strings.LastIndexAny(code[:end], ";{}\n")
		next := strings.TrimLeft(code[i+1:], " \t")
		goesOn := i >= 0 && code[i] == '\n' && (startsWithAny(next, `"'<+`) || strings.HasPrefix(next, `f"`) ||
			strings.LastIndexAny(strings.TrimSpace(code[:i]), `(,<+\`) == len(strings.TrimSpace(code[:i]))-1)
		if !goesOn {
			return code[i+1:]
		}
		end = i
	}
}

// unclosed returns the offset of the innermost parenthesis that is open at the end of some code, or -1.
func unclosed(code string) int {
	depth := 0
	for i := len(code) - 1; i >= 0; i-- {
		switch code[i] {
		case ')':
			depth++
		case '(':
			if depth == 0 {
				return i
			}
			depth--
		}
	}
	return -1
}

// isOneOf reports whether a name such as std::getenv is, but for its qualifiers, among some. A method starts with its dot.
func isOneOf(function string, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		head, found := strings.CutSuffix(function, name)
		return found && (lastWord(head) == "" || name[0] == '.')
	})
}

// standsAlone reports whether the setting is a statement by itself, so that nothing else takes its value.
func (s *site) standsAlone() bool {
	code := strings.TrimRight(s.codeBefore(s.statement[0]), " \t")
	rest := strings.TrimLeft(s.from(s.statement[1]), " \t")
	continued := strings.TrimRight(code, " \t\r\n")
	return s.inProgram() && unclosed(code) < 0 && (code == "" || startsWithAny(code[len(code)-1:], "\n;{")) &&
		!strings.HasSuffix(continued, `\`) && !strings.HasSuffix(continued, "=") &&
		(rest == "" || rest[0] == ';' || s.IsCommentLine(rest))
}
