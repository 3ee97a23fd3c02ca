package scan

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
)

var (
	// nameKey matches what precedes the name in "name: N".
	nameKey = pattern(`(?i)\b(name|key)["'\\]*\s*[:=][\s"'\\]*$`)
	// valueKey matches the key "value" or "default", after the comments and the keys that may come first.
	valueKey = pattern(`^[,;]?\s*((#|description:|type:|required:).*\s*)*` +
		`\\*["']?(?i:value|default|defaultValue)\\*["']?[ \t]*[:=]`)
	// valueFirst matches what precedes the name in an item whose key "value" comes first.
	valueFirst = pattern(`(?i)[-{]\s*["']?value["']?[ \t]*:([^\n{}]*)\s*["']?name["']?[ \t]*:[\s"']*$`)
	// operator matches what may follow a name: the end of a subscript, and then an operator.
	operator = pattern(`^([])}]?)[ \t]*(==|!=|=~|=>|\|\|=|:*[:?+]?=|::?|)`)
	// subscript matches what precedes the name in env["N"], ENV{N} and env(N).
	subscript = pattern(`([\w\]]\[|\w\{|\benv\()\\*["']?$`)
	// declaration matches the start of a line that puts a variable into an environment, and does nothing else.
	declaration = pattern(`^\s*((export|setenv|%env|%set_env)\s+|Environment\s*=\s*("[^"]*"\s+|\w+=\S*\s+)*"?)$`)
	// makeDeclaration is that of Make, where a variable may be exported on another line.
	makeDeclaration = pattern(`^ *([\w.%/-]+:\s*)?((export|override)\s+)*$`)
)

// tail returns as much of what precedes the name as a keyword takes, since a search for the end of a text is slow.
func (s *site) tail() string { return s.before[max(len(s.before)-32, 0):] }

// shape reads a name that is neither in a comment nor in a reference.
func (s *site) shape() {
	after := s.end + len(s.quote)
	head := strings.TrimRight(s.text[:s.start-len(s.quote)], spaces)
	switch key := nameKey().FindStringSubmatch(s.tail()); {
	case key != nil && !strings.HasPrefix(s.from(s.end), "="):
		s.pair(after, key[1])
	case s.quote != "" && strings.HasSuffix(head, "("):
		s.call(len(head), after)
	default:
		s.assignment(after)
	}
	if s.isDeclaration() {
		s.Path = fact.Straight
	}
}

// isDeclaration reports whether the name's line puts it into an environment, and nothing else takes its value.
func (s *site) isDeclaration() bool {
	lineStart := s.start - len(s.before)
	previous := strings.TrimRight(s.code[:lineStart], spaces+comment)
	if s.in == long || len(s.before) == window || strings.HasSuffix(previous, `\`) {
		return false
	}
	if s.inProgram() && !s.isIdentifier() {
		open := s.bracket(lineStart)
		return slices.Contains(s.lang.Setters, strings.TrimSpace(strings.TrimSuffix(s.before, s.quote))) &&
			(open < 0 || s.code[open] == '{') && !strings.HasSuffix(previous, "=")
	}
	return declaration().MatchString(s.before) || s.isMakeVariable()
}

func (s *site) isMakeVariable() bool {
	return s.lang.Embeds == language.Recipes && s.in == "" && makeDeclaration().MatchString(s.before) &&
		!strings.HasSuffix(strings.TrimRight(s.text[:s.start], spaces), `\`)
}

// pair reads the "value" that belongs to a "name" or a "key", which ends at an offset.
func (s *site) pair(offset int, key string) {
	s.Keyed, s.exported = true, true
	if next := valueKey().FindString(s.text[offset:]); next != "" {
		s.field(offset + len(next))
	} else if !strings.EqualFold(key, "name") {
		s.Role = Reads // the key of a ConfigMap, from which a value is taken
	} else if earlier := valueFirst().FindStringSubmatchIndex(s.text[:s.start]); earlier != nil {
		s.field(earlier[2])
	} else {
		s.computed()
	}
}

// call reads f("N", v), or a tuple. Its first argument lies between two offsets.
func (s *site) call(open, after int) {
	function, rest := "", strings.TrimLeft(s.text[after:], spaces)
	s.Keyed = true
	if lastWord(s.text[:open-1]) != "" {
		function = s.holder(open)
		s.argument, s.exported = true, isEnvironment(function) || setter().MatchString(function)
	}
	onlyName := function != "" && strings.HasPrefix(rest, ")") && !strings.HasPrefix(strings.TrimLeft(rest, ") "), "= ")
	switch {
	case onlyName, slices.Contains(s.lang.Getters, lastWord(function)):
		s.Role = Reads
	case strings.HasPrefix(rest, ","):
		s.field(len(s.text) - len(strings.TrimLeft(rest[1:], spaces)))
	}
}

// assignment reads what follows a name that ends at an offset.
func (s *site) assignment(offset int) {
	parts := operator().FindStringSubmatch(s.from(offset))
	closer, sign, operand := parts[1], parts[2], offset+len(parts[0])
	rest, tight := s.from(operand), parts[0] == "=" && s.quote == "" && !s.isMakeVariable()
	switch {
	case closer != "" && !subscript().MatchString(s.tail()):
		s.noOperator(offset)
	case sign == "==", sign == "!=", sign == "=~", sign == "" && closer == "]":
		s.Role = Reads
	case sign == "+=":
		s.computed()
	case sign == "":
		s.noOperator(operand)
	case sign == "::", sign == ":" && s.quote == "" && FirstWord(rest) != "":
		s.noOperator(offset)
	case tight && (!s.isIdentifier() || s.isLineOfScript(rest)):
		s.word(operand)
	default:
		s.Keyed = true
		s.field(operand)
		isKeyword := tight && s.bracket(s.start) >= 0 // as in dict(N=size)
		isKey := s.lang.BareKeys && !slices.Contains([]string{"const", "let", "var"}, s.holder(s.start))
		if s.isIdentifier() && !s.exported && !isKeyword && !isKey && quoteAt(strings.TrimLeft(rest, blanks)) == "" {
			s.Role = Reads // a variable or a constant of the program
		}
	}
}

// isLineOfScript reports whether N=, in a program's code and with the rest of its line, stands as in a here-document.
func (s *site) isLineOfScript(rest string) bool {
	return strings.HasPrefix(rest, "$") || isEnvironment(s.holder(s.start)) && strings.HasSuffix(s.before, " ") ||
		!strings.ContainsAny(s.before, "(,") && !strings.ContainsAny(rest, "()") && strings.TrimRight(rest, ",;") == rest
}

var (
	// takesValue matches the commands after which a name and its value are two words.
	takesValue = pattern(`(^|[\s"';&|(])(setenv|pushenv|ENV|-g?env|%(set_)?env` +
		`|set\s+-\w*x\w*|set[ (](::)?(env\(|ENV\{))[\s"']*$`)
	// takesNames matches those that take a list of names, and give them no value.
	takesNames = pattern(`(\b(export|unexport|unset|unsetenv|printenv|grep|ifn?def|del|PassEnvironment|pass_?env)` +
		`|(^|[\s"'=])-(u|x|e|v|-env|-container-env|g?envlist))[A-Z0-9_, \t"'\\=[(^|]*$`)
	passes = pattern(`^\s*(export|unexport|unset|unsetenv)\s+([A-Z0-9_]+\s+)*$`)
	number = pattern(`^\d([^>]|$)`) // not the 2 of 2>log
)

// noOperator reads a name that no operator follows. The next word is at an offset.
func (s *site) noOperator(next int) {
	switch rest := s.from(next); {
	case rest != "" && next > s.end+len(s.quote) && takesValue().MatchString(s.tail()):
		s.exported = true
		s.word(next)
	case number().MatchString(rest) && !s.isIdentifier():
	case s.in == "" && passes().MatchString(s.before):
		s.Role = Passes
	case s.isIdentifier(), takesNames().MatchString(s.before),
		s.quote != "" && (FirstWord(rest) == "in" || FirstWord(rest) == "not"):
		s.Role = Reads
	}
}
