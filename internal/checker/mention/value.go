package mention

import (
	"strconv"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

// word reads a value that ends as a shell's word does.
func (s *site) word(start int) {
	m, rest := s.m, s.rest(start)
	if quote := quoteAt(rest); quote != "" && !s.closes(quote) {
		body, after, closed := cutQuoted(rest[len(quote):], quote)
		m.Quote = quote[len(quote)-1]
		s.value(start+len(quote), body)
		if m.Statement.End = start + len(rest) - len(after); !closed || after != "" && (isWordByte(after[0]) || after[0] == '$') {
			s.computed(firstWord(after))
		}
		return
	}
	text := s.withoutNextItem(rest[:wordLength(rest)])
	after := rest[len(text):]
	if within(s.line.strings, start) && strings.IndexAny(after+" ", ` "'`) == 0 {
		text = strings.TrimSuffix(text, ".") // of a sentence
	}
	s.value(start, text)
	m.Statement.End = start + len(text)
	if quote := quoteAt(after); text == "" || quote != "" && (strings.HasPrefix(after[len(quote):], "$") || strings.HasPrefix(strings.TrimSpace(after[len(quote):]), "+") ||
		firstWord(after[len(quote):]) != "" && !within(s.line.strings, start)) || text[0] == '[' {
		s.computed("")
	}
	if s.document && (strings.HasPrefix(text, "<") || strings.HasPrefix(text, "[") || isMetavariable(m)) {
		m.Role = Prose
	}
}

// isMetavariable recognizes the N or BYTES that a manual writes for a number.
func isMetavariable(m *Mention) bool {
	v, _ := config.Registry().Lookup(m.Name)
	return among(v.Type, " size unsigned signed seconds microseconds ") && m.Role == Literal && strings.Trim(m.Value, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_x") == ""
}

// closes reports whether a quote after N= ends the string that N is in, as in "N=" + v.
func (s *site) closes(quote string) bool {
	for _, span := range s.line.strings[:min(len(s.line.strings), window)] {
		if len(quote) == 1 && span.Start <= s.m.Start && span.End == s.m.End+1 {
			return !isWordByte((s.rest(span.End+1) + " ")[0])
		}
	}
	return false
}

// wordLength returns how much of text belongs to one word.
func wordLength(text string) int {
	depth := 0
	for i := range len(text) {
		switch c := text[i]; {
		case strings.HasPrefix(text[i:], `\$`):
		case c == '{' || c == '(':
			depth++
		case depth > 0 && (c == '}' || c == ')'):
			depth--
		case depth == 0 && (strings.IndexByte(" \t\"'\\;&|)}]", c) >= 0 || i > 0 && strings.IndexByte("`<>", c) >= 0 && text[0] != '<'):
			return i
		}
	}
	return len(text)
}

// withoutNextItem cuts a word at the comma that ends an item of a list of variables.
func (s *site) withoutNextItem(word string) string {
	v, _ := config.Registry().Lookup(s.m.Name)
	list := strings.HasSuffix(v.Type, "list") || v.Type == "string" || v.Type == ""
	for i := range len(word) {
		if word[i] != ',' || strings.Contains(word[:i], "${") && !strings.Contains(word[:i], "}") {
			continue
		}
		next := firstWord(word[i+1:])
		isName := next == strings.ToUpper(next) || strings.HasPrefix(word[i+1+len(next):], "=")
		if i+1 == len(word) || next != "" && !isDigit(next[0]) && (isName || !list) {
			return word[:i]
		}
	}
	return word
}

// cutQuoted returns what precedes the closing quote, and what follows it.
func cutQuoted(text, quote string) (body, after string, closed bool) {
	depth := 0
	for i := range len(text) {
		switch {
		case strings.HasPrefix(text[i:], "${"), strings.HasPrefix(text[i:], "$("), strings.HasPrefix(text[i:], "{{"):
			depth++
		case depth > 0 && (text[i] == '}' || text[i] == ')'):
			depth--
		case depth == 0 && strings.HasPrefix(text[i:], quote):
			return text[:i], text[i+len(quote):], true
		}
	}
	return text, "", false
}

// field reads a value that ends with its line or its item. In code, a bare word
// is an identifier.
func (s *site) field(start int, code bool) {
	m, rest := s.m, s.rest(start)
	if tag, _, ok := strings.Cut(rest, " "); ok && (tag == "!!str" || strings.HasPrefix(tag, "&")) { // of YAML
		start = s.skipSpace(start + len(tag))
		rest = s.rest(start)
	}
	if quote := quoteAt(rest); quote != "" {
		if long := strings.Repeat(quote, 3); strings.HasPrefix(rest, long) { // of TOML and Python
			quote = long
		}
		body, after, closed := cutQuoted(rest[len(quote):], quote)
		m.Quote = quote[len(quote)-1]
		s.value(start+len(quote), body)
		m.Statement.End = start + len(rest) - len(after)
		if after = strings.TrimSpace(after); !closed || after != "" && strings.IndexByte(`,;)}]#/-\"'>`, after[0]) < 0 {
			s.computed("")
		}
		return
	}
	text := s.plainField(rest)
	if text == "" && m.Shape == Key && s.valueKey(start) {
		return
	}
	if m.Shape == Key && among(text+".", " . >-. |-. ") { // YAML's value may be on the next line
		line := m.ValueLine
		next := s.skipBreaks(start + len(text))
		if word := s.rest(next); word != "" && isWordByte(word[0]) && !strings.ContainsAny(word, ": ") && s.text[next-1] == ' ' && !code {
			start, text = next, word
		} else {
			m.ValueLine = line
		}
	}
	s.value(start, text)
	m.Statement.End = start + len(text)
	if s.toml && m.Role == Literal && strings.Contains(text, "_") && strings.Trim(text, "0123456789_") == "" {
		m.Value, m.ValueSpan = strings.ReplaceAll(text, "_", ""), Span{}
	}
	first, _, several := strings.Cut(text, " ")
	switch {
	case m.Role != Literal || m.Default || m.ValueSpan == Span{}:
	case text == "" || among(text, " null ~ None ") || strings.IndexByte("*|>[!", text[0]) >= 0 || strings.ContainsAny(text, "*+") && (code || several):
		s.computed("")
	case isSentence("", text[len(first):]), s.document && several && strings.HasSuffix(s.before, ": "): // a message, which YAML would not nest
		s.computed("")
		m.Role = Prose
	case code && !isDigit(text[0]) && text[0] != '-', several && !isDigit(text[0]) && !strings.HasSuffix(first, ","):
		s.computed("")
	}
}

// plainField returns the value with which text starts, if it has no quotes.
func (s *site) plainField(text string) string {
	// Within brackets a comma ends the item.
	enclosed := s.program || strings.ContainsAny(s.before, "{[(") || quoteAt(s.rest(s.m.End)) != ""
	depth := 0
	for i := range len(text) {
		switch c := text[i]; {
		case c == '{' || c == '(':
			depth++
		case depth > 0 && (c == '}' || c == ')'):
			depth--
		case depth == 0 && (strings.IndexByte("\"'\\;)}]", c) >= 0 || c == '`' && i > 0 || c == ',' && enclosed || c == '#' && (i == 0 || text[i-1] == ' ' || text[i-1] == '\t')):
			return strings.TrimRightFunc(text[:i], unicode.IsSpace)
		}
	}
	return strings.TrimSuffix(strings.TrimRightFunc(text, unicode.IsSpace), ",")
}

// value takes the text of a value, which stands at start.
func (s *site) value(start int, text string) {
	m := s.m
	if inner, ok := strings.CutPrefix(strings.TrimLeft(text, `\$`), "{"); ok && text[0] != '{' && wordLength(text[strings.IndexByte(text, '{'):]+" ") == len(inner)+1 {
		name := firstWord(inner)
		operator := strings.TrimPrefix(inner[len(name):], ":")
		if strings.IndexAny(operator, "-=") == 0 && strings.IndexByte(inner, '}') == len(inner)-strings.Count(text, "{") {
			s.fallback(start + len(text) - len(operator) + 1)
			if name == m.Name && (m.Role != Literal || isPlaceholder(m.Value) || s.inMessage() && among(m.Value, " auto none null ")) && !strings.Contains(operator, "$") {
				m.Role = Use
			}
			return
		}
	}
	last := strings.LastIndexAny(text, "$`{}<>%@)\x00")
	switch n, ok := arithmetic(text); {
	case ok:
		m.Role, m.Value = Literal, n
	case last < 0 && isPlaceholder(text) && s.inMessage():
		m.Role = Use
	case last < 0 && !strings.Contains(text, "..."):
		m.Role, m.Value, m.ValueSpan = Literal, text, Span{start, start + len(text)}
	case s.templateDefault(start, text):
	case refersTo(text, m.Name):
		m.Role = Use
	case last >= 0 && strings.IndexByte("})\x00", text[last]) >= 0:
		s.computed(text[last+1:])
	default:
		s.computed("")
	}
}

// inMessage reports whether the mention is in a string, with no sign that it is exported.
func (s *site) inMessage() bool {
	return !s.exported && within(s.line.strings, s.m.Start) && s.m.Shape != Argument
}

// defaults matches the fallbacks of Helm, Jinja, GitHub, Make, OmegaConf and tox.
var defaults = lazy.Compile(`(?:(?:\bdefault[ (]|\|\|) ?(?:['"]([\w.,^-]+)['"]|(\d\w*))\)?(?: ?\| ?(?:s?quote|string|toString|trim|int|int64))* ?-?}}|(?:\(or [$()\w]+,|env:\w+[,:]) ?([\w.]+)[)}])$`)

// templateDefault takes the literal from a value such as {{ .heap | default "8G" }}.
func (s *site) templateDefault(start int, text string) bool {
	if !strings.Contains(text, "default") && !strings.Contains(text, "||") && !strings.Contains(text, "(or ") && !strings.Contains(text, "env:") {
		return false
	}
	if strings.Contains(text, "include ") { // a template of the user's own may convert it
		return false
	}
	at := defaults().FindStringSubmatchIndex(text)
	for i := 2; i < len(at); i += 2 {
		if at[i] >= 0 {
			s.value(start+at[i], text[at[i]:at[i+1]])
			s.m.Default = true
			return true
		}
	}
	return false
}

func (s *site) computed(tail string) {
	s.m.Role, s.m.Value, s.m.ValueSpan = Computed, tail, Span{}
}

// fallback reads the default of an expansion, which starts at start.
func (s *site) fallback(start int) {
	rest := s.rest(start)
	text := rest[:strings.IndexByte(rest+"}", '}')]
	if strings.HasPrefix(text, "${") || strings.HasPrefix(text, "$(") {
		text = rest[:wordLength(rest)]
	}
	s.m.Statement.End = min(start+len(text)+1, start+len(rest))
	if quote := quoteAt(text); quote != "" && len(text) >= 2*len(quote) && strings.HasSuffix(text, quote) {
		start, text, s.m.Quote = start+len(quote), text[len(quote):len(text)-len(quote)], quote[len(quote)-1]
	}
	if s.value(start, text); text == "" {
		s.computed("")
	}
	s.m.Default = true
}

// refersTo reports whether a value is that of the variable itself, in any language.
func refersTo(value, name string) bool {
	_, after, ok := strings.Cut(value, name)
	return ok && !strings.HasPrefix(value, "$((") && firstWord(after) == "" && strings.IndexByte("})\"", value[len(value)-1]) >= 0 || value == "$"+name
}

// isPlaceholder recognizes what a report shows for a variable that is not set.
func isPlaceholder(text string) bool {
	return among(strings.ToLower(strings.Trim(strings.ReplaceAll(text, " ", "-"), "()[]")), " unset not-set notset undefined n/a default empty - ? ")
}

// arithmetic works out $((...)) if it has only numbers.
func arithmetic(text string) (string, bool) {
	inner, opens := strings.CutPrefix(strings.TrimLeft(text, `\$`), "((")
	inner, closes := strings.CutSuffix(inner, "))")
	if !opens || !closes || len(inner) > 80 || strings.Trim(inner, "0123456789 +-*<()") != "" || strings.Contains(inner, "++") || strings.Contains(inner, "--") {
		return "", false
	}
	expr, err := syntax.NewParser().Arithmetic(strings.NewReader(inner))
	if err != nil || expr == nil {
		return "", false
	}
	n, err := expand.Arithm(&expand.Config{}, expr)
	return strconv.Itoa(n), err == nil
}
