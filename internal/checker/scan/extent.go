package scan

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// The functions of this file find where a value ends.

// word reads a value that ends as a shell's word does.
func (s *site) word(start int) {
	rest := s.from(start)
	// In "N=" + v, the quote ends the string that holds the name.
	endsString := s.in.kind == quoted && s.in.end == start && firstWord(s.from(start+1)) == ""
	if quoteAt(rest) != "" && !endsString {
		after := s.quotedValue(start, quoteAt(rest))
		if tail := firstWord(after); tail != "" || strings.HasPrefix(after, "$") {
			s.computed(start, s.statement[1])
			s.Value = append(s.Value, s.slice(s.statement[1], s.statement[1]+len(tail))...)
		}
		return
	}
	text := s.withoutNextItem(rest[:extent(rest, " \t\"'\\;&|)}]`<>")])
	after := rest[len(text):]
	if s.in.kind != bare && startsWithAny(after+" ", ` "'`) && !strings.HasSuffix(text, "..") {
		text = strings.TrimSuffix(text, ".") // of a sentence
	}
	s.statement[1] = start + len(text)
	s.set(start, s.statement[1])
	if quote := quoteAt(after); text == "" || quote != "" && s.goesOn(after[len(quote):]) {
		s.computed(start, s.statement[1])
	}
}

// goesOn reports whether more of a word follows a quote, as in N=8"$UNIT" and "N=8" + unit.
func (s *site) goesOn(after string) bool {
	return strings.HasPrefix(after, "$") || strings.HasPrefix(strings.TrimSpace(after), "+") ||
		firstWord(after) != "" && s.in.kind != quoted
}

// extent returns the offset of the first of some bytes that is outside brackets.
func extent(text, stops string) int {
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case strings.HasPrefix(text[i:], `\$`):
		case c == '{' || c == '(' || i == 0 && strings.IndexByte("<[`", c) >= 0:
			i += closing(text[i:]) - 1
		case strings.IndexByte(stops, c) >= 0:
			return i
		}
	}
	return len(text)
}

// closing returns the length of the bracket with which a text starts, up to the one that closes it.
func closing(text string) int {
	opener, depth := text[0], 1
	closer := map[byte]byte{'(': ')', '{': '}', '[': ']', '<': '>', '`': '`'}[opener]
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case closer:
			depth--
		case opener:
			depth++
		}
		if depth == 0 {
			return i + 1
		}
	}
	return len(text)
}

// withoutNextItem cuts a word at the comma that ends an item of a list of variables, as in N=8G,ALL.
func (s *site) withoutNextItem(word string) string {
	kind := s.variable.Type
	mayHaveCommas := strings.HasSuffix(kind, "list") || kind == "string" || kind == ""
	for i := extent(word, ","); i < len(word); i += 1 + extent(word[i+1:], ",") {
		next := firstWord(word[i+1:])
		isName := next == strings.ToUpper(next) || strings.HasPrefix(word[i+1+len(next):], "=")
		if i+1 == len(word) || next != "" && !isDigit(next[0]) && (isName || !mayHaveCommas) {
			return word[:i]
		}
	}
	return word
}

// quotedValue reads a value in quotes, and returns the rest of its line.
func (s *site) quotedValue(start int, quote string) string {
	start += len(quote)
	rest := s.from(start)
	for i := 0; i < len(rest); i++ {
		switch {
		case strings.HasPrefix(rest[i:], "${"), strings.HasPrefix(rest[i:], "$("):
			i += closing(rest[i+1:])
		case strings.HasPrefix(rest[i:], "{{"):
			i += closing(rest[i:]) - 1
		case strings.HasPrefix(rest[i:], quote):
			s.set(start, start+i)
			s.Value, s.statement[1] = s.Value.With(value.Quoted), start+i+len(quote)
			return rest[i+len(quote):]
		}
	}
	s.statement[1] = start + len(rest)
	s.computed(start, s.statement[1])
	return ""
}

var (
	yamlProperty = regexp.MustCompile(`^(!!str|&\S+) +`)
	// nextLine matches a value of YAML that stands on the line after its key.
	nextLine     = regexp.MustCompile(`^([>|]-)?[ \t]*\r?\n +(\w[^\s:]*)[ \t]*(\r?\n|$)`)
	groupedDigit = regexp.MustCompile(`^\d+(_\d+)+$`)
)

// field reads a value that ends with its line or its item.
func (s *site) field(start int) {
	start += len(yamlProperty.FindString(s.from(start)))
	rest := s.from(start)
	if quote := quoteAt(rest); quote != "" {
		if triple := strings.Repeat(quote, 3); strings.HasPrefix(rest, triple) { // of TOML and Python
			quote = triple
		}
		after := strings.TrimSpace(s.quotedValue(start, quote))
		if after != "" && !startsWithAny(after, `,;)}]#/-\"'>`) { // it is only the start of an expression
			s.computed(start, s.statement[1])
		}
		return
	}
	text := s.plainField(rest)
	if text == "" && s.Shape == Key && s.valueAfter(start) {
		return
	}
	if at := nextLine.FindStringSubmatchIndex(s.text[start:min(start+window, len(s.text))]); at != nil && !s.inProgram() {
		start, text = start+at[4], s.text[start+at[4]:start+at[5]]
	}
	s.statement[1] = start + len(text)
	s.set(start, s.statement[1])
	switch {
	case s.Value.String() != text:
	case groupedDigit.MatchString(text) && (s.Language.Name == "toml" || s.inProgram()):
		s.Value = value.Computed(strings.ReplaceAll(text, "_", ""), s.Value.At())
	case s.inProgram() && s.isOwnValue(text):
		s.Role = Reads
	case s.isExpression(text):
		s.computed(start, s.statement[1])
	}
}

// plainField returns the value with which a text starts, if it has no quotes.
func (s *site) plainField(text string) string {
	stops := "\"'\\;)}]`"
	if s.inProgram() || s.quote != "" || strings.ContainsAny(s.before, "{[(") { // there a comma ends the item
		stops += ","
	}
	text, _, _ = strings.Cut(" "+strings.ReplaceAll(text[:extent(text, stops)], "\t", " "), " #")
	return strings.TrimSuffix(strings.TrimRightFunc(text[min(1, len(text)):], unicode.IsSpace), ",")
}

// isExpression reports whether a field with no quotes is code, or one of YAML's other nodes.
func (s *site) isExpression(text string) bool {
	if text == "" || slices.Contains([]string{"null", "~", "None"}, text) || startsWithAny(text, "*|>[!") {
		return true
	}
	operates := strings.ContainsAny(text, "*+/")
	// A patch or a document may quote a program, and seldom anything else has a name in quotes and a bare value.
	if s.inProgram() || s.Language.Name == "patch" || s.quote != "" && s.Form == language.Text && s.Kind != language.Definition {
		return operates || !isDigit(text[0]) && text[0] != '-' || strings.Contains(text, " ")
	}
	return operates && isDigit(text[0]) && strings.Contains(text, " ")
}
