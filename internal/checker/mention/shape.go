package mention

import (
	"slices"
	"strings"
	"unicode"
)

// window is how far a mention's line is looked at, on either side. It keeps a scan linear.
const window = 240

// site is a mention with its surroundings.
type site struct {
	*scanner
	m       *Mention
	line    *line
	before  string // on its line
	program bool   // it is in a program's code, and not in a long string of one
	// exported means that the shape belongs to environments alone.
	exported bool
}

// exporters are the words that stand before a variable of the environment.
const exporters = " export env ENV setenv x e genv Environment environment ENVIRONMENT environ set_env extra_env "

// keyword returns the word before the name, over spaces, quotes and brackets.
func (s *site) keyword() string { return lastWord(strings.TrimRight(s.before, " \t\"'\\=([{.:")) }

// rest returns the text from an offset to the end of its line, or of the window.
func (s *site) rest(offset int) string {
	text := s.text[min(offset, len(s.text)):min(offset+4*window, len(s.text))]
	if s.line.start <= offset && offset <= s.line.end {
		text = text[:min(len(text), s.line.end-offset)]
	} else {
		text, _, _ = strings.Cut(text, "\n")
	}
	return strings.TrimSuffix(text, "\r")
}

func (s *site) skipSpace(offset int) int {
	rest := s.rest(offset)
	return offset + len(rest) - len(strings.TrimLeft(rest, " \t"))
}

// quoteAt returns the quote with which text starts, with the backslashes that escape it.
func quoteAt(text string) string {
	n := len(text) - len(strings.TrimLeft(text, `\`))
	if n < len(text) && (text[n] == '"' || text[n] == '\'') {
		return text[:n+1]
	}
	return ""
}

// classify sets the mention's role and value.
func (s *site) classify() {
	m := s.m
	s.exported = among(s.keyword(), exporters)
	quote := quoteAt(s.rest(m.End))
	if !strings.HasSuffix(s.before, quote) {
		quote = ""
	}
	m.Statement.Start -= len(quote)
	after := m.End + len(quote)
	switch rest := s.rest(after); {
	case strings.HasSuffix(s.before, "${"):
		s.expansion(rest)
	case s.isReference():
		m.Role = Use
	case among(strings.ToLower(s.keyword()), " name key ") && s.pair(after):
	case quote != "" && strings.HasSuffix(s.before, "("+quote), quote != "" && s.opensCall(quote):
		s.call(quote, after)
	default:
		s.assignment(quote != "", after)
	}
	if m.Role == Bare && s.document {
		m.Role = Prose
	}
	if m.Role >= Bare {
		s.output()
		s.pattern()
	}
}

// isReference recognizes $N, ${#N}, $(N), %N% and {N}.
func (s *site) isReference() bool {
	rest := s.rest(s.m.End)
	for _, around := range [...][2]string{{"$", ""}, {"${#", ""}, {"${!", ""}, {"$(", ")"}, {"$((", ""}, {"%", "%"}} {
		if strings.HasSuffix(s.before, around[0]) && strings.HasPrefix(rest, around[1]) && !strings.HasPrefix(strings.TrimLeft(rest, " "), "= ") {
			return true
		}
	}
	return false
}

// expansion reads ${N...}, which sets N only with := or =.
func (s *site) expansion(rest string) {
	s.m.Role = Use
	if operand, assigns := strings.CutPrefix(strings.TrimPrefix(rest, ":"), "="); assigns {
		s.m.Statement.Start -= len("${")
		s.fallback(s.m.End + len(rest) - len(operand))
	}
}

// opensCall reports whether the name is the first argument of a call that began
// on the line before.
func (s *site) opensCall(quote string) bool {
	return strings.TrimSpace(s.before) == quote && strings.HasSuffix(strings.TrimSpace(s.text[max(s.line.start-4, 0):s.line.start]), "(")
}

// call reads f("N", v), whose first argument ends at offset.
func (s *site) call(quote string, offset int) {
	m := s.m
	head := strings.TrimRight(s.text[max(m.Start-window, 0):m.Start-len(quote)], " \t\r\n")
	name := lastWord(strings.TrimSuffix(head, "("))
	callee, rest := snakeCase(name), s.rest(offset)
	has := func(starts ...string) bool { // of its words
		return slices.ContainsFunc(starts, func(start string) bool { return strings.Contains("_"+callee, "_"+start) })
	}
	switch {
	case has("get", "unset", "del", "pop", "remove", "lookup", "has", "contains", "startswith", "starts_with") || callee == "var":
		m.Role = Use
	case strings.HasPrefix(rest, ",") && (has("set", "put", "push", "add", "env") || callee == ""):
		if strings.HasSuffix(s.before, "("+quote) {
			m.Statement.Start -= len(name) + 1
		}
		m.Shape, s.exported = Argument, strings.Contains(callee, "env") || has("setdefault", "set_var")
		if s.field(s.skipBreaks(offset+1), true); m.Role == Literal && strings.Contains(m.Value, "_") && m.Value == strings.ToUpper(m.Value) && callee == "" {
			m.Role = Bare // a tuple of names
		} else if strings.HasPrefix(s.rest(m.Statement.End), ")") {
			m.Statement.End++
		}
	default:
		s.bare(offset)
	}
}

func snakeCase(name string) string {
	var b strings.Builder
	for i, c := range name {
		if i > 0 && unicode.IsUpper(c) && unicode.IsLower(rune(name[i-1])) {
			b.WriteByte('_')
		}
		b.WriteRune(unicode.ToLower(c))
	}
	return b.String()
}

// skipBreaks is skipSpace that also goes on to the next line.
func (s *site) skipBreaks(offset int) int {
	text := s.text[offset:min(offset+window, len(s.text))]
	space := text[:len(text)-len(strings.TrimLeft(text, " \t\r\n"))]
	s.m.ValueLine += strings.Count(space, "\n")
	return offset + len(space)
}

// assignment reads what follows a name that ends at offset, if it is an operator.
func (s *site) assignment(quoted bool, offset int) {
	m := s.m
	subscript := s.closesSubscript(offset)
	if subscript {
		opened := strings.TrimRight(s.before, `"'\`)
		container := strings.TrimRight(opened[:len(opened)-1], "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.$")
		m.Statement.Start, offset = m.Start-len(s.before)+len(container), offset+1
	}
	start := s.skipSpace(offset)
	rest, operator := s.rest(start), ""
	for _, candidate := range [...]string{"==", "!=", "=~", "::=", ":=", "?=", "+=", "=>", "=", "::", ":"} {
		if strings.HasPrefix(rest, candidate) {
			operator = candidate
			break
		}
	}
	value := start + len(operator)
	identifier := s.program && !quoted && !within(s.line.strings, m.Start)
	switch {
	case operator == "==" || operator == "!=" || operator == "=~":
		m.Role = Use
	case operator == "+=":
		m.Role = Computed
	case operator == "" && subscript && s.keyword() != "env" && s.keyword() != "ENV":
		m.Role = Use
	case operator == "" || operator == "::" || operator == ":" && !quoted && firstWord(s.rest(value)) != "":
		s.spaced(start, quoted, identifier)
	case operator == "=" && start == offset && !quoted && !subscript && (!identifier || s.exported || s.isScript(value)):
		s.word(value)
	default:
		m.Shape = Key
		s.field(s.skipSpace(value), s.program && (identifier || quoted))
		if identifier && m.Quote == 0 && !s.exported {
			m.Role = Prose
		}
	}
}

// isScript reports whether N=v, in a program but in no string of its own line,
// looks like a line of a script that a here-document holds.
func (s *site) isScript(value int) bool {
	rest := s.rest(value)
	return !strings.ContainsAny(s.before, "(,") && !strings.ContainsAny(rest, "()") && !strings.HasSuffix(rest, ",") && !strings.HasSuffix(rest, ";") ||
		strings.HasPrefix(rest, "$")
}

// closesSubscript recognizes env["N"], ENV{N} and env(N).
func (s *site) closesSubscript(offset int) bool {
	opened, rest := strings.TrimRight(s.before, `"'\`), s.rest(offset)
	if len(opened) < 2 || rest == "" || !isWordByte(opened[len(opened)-2]) && opened[len(opened)-2] != ']' {
		return false
	}
	pair := opened[len(opened)-1:] + rest[:1]
	return pair == "[]" || pair == "{}" || pair == "()" && s.keyword() == "env"
}

// spaced reads a name that no operator follows: "setenv N v", or no setting.
func (s *site) spaced(start int, quoted, identifier bool) {
	m, keyword := s.m, s.keyword()
	command := strings.TrimRight(s.before, " \t\"'")
	fish := strings.HasPrefix(strings.TrimSpace(command), "set -") && strings.Contains(keyword, "x")
	takesValue := among(keyword, " setenv ENV genv pushenv ") || fish ||
		keyword == "env" && (strings.HasSuffix(command, " -env") || strings.HasSuffix(command, "%env") || strings.HasSuffix(command, "env(")) ||
		among(keyword, " env e ") && s.isNumber(start)
	reads := strings.HasSuffix(command, "$ENV{") || start == m.End || s.rest(start) == ""
	switch {
	case takesValue && !reads:
		m.Shape, s.exported = Argument, true
		m.Statement.Start = m.Start - len(s.before) + strings.LastIndexAny(command, " \t\"") + 1
		s.word(start)
	case identifier:
		m.Role = Prose
	case quoted || s.isNumber(start) || !isSentence(s.before, s.rest(m.End)):
		s.bare(start)
	}
}

// isNumber reports whether the next word starts with a digit.
func (s *site) isNumber(offset int) bool {
	word := firstWord(s.rest(s.skipSpace(offset)))
	return word != "" && isDigit(word[0]) && !strings.HasPrefix(s.rest(s.skipSpace(offset)+len(word)), ">")
}

// bare tells the uses of a name, which ends at offset, from what we do not understand.
func (s *site) bare(offset int) {
	// The names in "unset A B" and "--export=A,B" all belong to the first word.
	list := strings.TrimRight(s.before, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_, \t\"'\\=[(^|")
	next := firstWord(s.rest(s.skipSpace(offset)))
	s.m.Role = Bare
	if s.exported && !s.isNumber(offset) || among(lastWord(list), " PassEnvironment passenv pass_env unset unsetenv u x e export env envlist genvlist grep egrep printenv explain allow v ifdef ifndef in del ") ||
		among(next, " in not ") {
		s.m.Role = Use
	}
}

// isSentence reports whether plain words stand around a name.
func isSentence(before, after string) bool {
	if strings.HasSuffix(before, "`") && strings.HasPrefix(after, "`") {
		return true
	}
	plain := func(word string) bool {
		word = strings.Trim(word, `.,:;!?()"'`)
		return word != "" && strings.Trim(strings.ToLower(word[:1])+word[1:], "abcdefghijklmnopqrstuvwxyz") == ""
	}
	const near = 60
	left, right := strings.Fields(before[max(len(before)-near, 0):]), strings.Fields(after[:min(len(after), near)])
	words := 0
	for _, word := range append(left[max(len(left)-3, 0):], right[:min(len(right), 3)]...) {
		if plain(word) {
			words++
		}
	}
	return words >= 3 || words == 2 && len(right) > 1 && plain(right[0]) && plain(right[1])
}

// pair reads the "value" that belongs to a "name", whose text ends at offset.
func (s *site) pair(offset int) bool {
	m := s.m
	if separator := strings.TrimRight(s.before, " \t\"'\\"); !strings.HasSuffix(separator, ":") && !strings.HasSuffix(separator, "=") ||
		strings.HasPrefix(s.rest(offset), "=") {
		return false
	}
	m.Shape, s.exported = Pair, true
	if s.valueKey(offset) {
		return true
	}
	if key := strings.LastIndex(strings.ToLower(s.before), "value"); key >= 0 && !strings.Contains(s.before[key:], "}") && strings.Contains(s.before[:key], "{") {
		start := m.Start - len(s.before) + len(strings.TrimRight(s.before[:key], `"'\`))
		if s.valueKey(start) {
			return true
		}
	}
	// The value may come first, on the line that starts the item.
	previous := strings.LastIndexByte(s.text[max(s.line.start-window, 0):max(s.line.start-1, 0)], '\n') + 1 + max(s.line.start-window, 0)
	if item := strings.TrimSpace(s.rest(previous)); s.line.start > 0 && strings.HasPrefix(item, "- value:") && !strings.Contains(s.before, "-") {
		m.ValueLine--
		return s.valueKey(previous + strings.IndexByte(s.rest(previous), '-') + 1)
	}
	m.Role = Computed
	return strings.EqualFold(s.keyword(), "name") // a key may be that of a ConfigMap
}

// valueKey reads a "value" or "default" if that is the next key after offset.
func (s *site) valueKey(offset int) bool {
	line := s.m.ValueLine
	start := s.skipBreaks(offset + len(s.rest(offset)) - len(strings.TrimLeft(s.rest(offset), ",;")))
	for n := 0; n < 4 && strings.HasPrefix(s.rest(start), "#"); n++ {
		start = s.skipBreaks(start + len(s.rest(start)))
	}
	quote := quoteAt(s.rest(start))
	key := firstWord(s.rest(start + len(quote)))
	operator := s.skipSpace(start + 2*len(quote) + len(key))
	if !among(strings.ToLower(key), " value default defaultvalue ") || strings.IndexAny(s.rest(operator), ":=") != 0 {
		s.m.ValueLine = line
		return false
	}
	s.m.Statement.Start, s.m.Shape = start, Pair
	s.field(s.skipSpace(operator+1), s.program)
	return true
}
