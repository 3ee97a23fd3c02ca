package scan

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
)

const (
	blanks = " \t"
	spaces = " \t\r\n"
)

var assignsDefault = regexp.MustCompile(`^:?=`)

// expansion reads ${N:=v}.
func (s *site) expansion() {
	s.statement[0], s.exported = s.statement[0]-len("${"), true
	s.statement[1] = s.start - 1 + closing(s.from(s.start-1))
	s.set(s.statement[0], s.statement[1])
}

// callee returns the range of the function whose first argument is the name, or nil. It is empty for a tuple.
func (s *site) callee() []int {
	from := max(s.start-window, 0)
	head, isFirst := strings.CutSuffix(strings.TrimRight(s.text[from:s.start-len(s.quote)], spaces), "(")
	if !isFirst {
		return nil
	}
	return []int{from + len(trimPath(head)), from + len(head)}
}

// trimPath takes a name such as os.environ or std::getenv off the end of a text.
func trimPath(text string) string {
	return strings.TrimRightFunc(text, func(c rune) bool { return c < 0x80 && isWordByte(byte(c)) || strings.ContainsRune(".:$", c) })
}

// call reads f("N", v), whose first argument ends at an offset.
func (s *site) call(offset int) {
	at := s.callee()
	function := s.text[at[0]:at[1]]
	offset = s.skip(offset, spaces)
	switch rest := s.from(offset); {
	case isOneOf(function, s.Getters):
		s.Role = Reads
	case strings.HasPrefix(rest, ")") && function != "" && !strings.HasPrefix(strings.TrimLeft(rest, ") "), "= "):
		s.Role = Reads // it is given nothing to set
	case strings.HasPrefix(rest, ","):
		s.Shape, s.statement[0] = Argument, at[0]
		s.exported = strings.Contains(strings.ToLower(function), "env")
		s.field(s.skip(offset+1, spaces))
		s.statement[1] += len(lastArguments.FindString(s.from(s.statement[1])))
		if isOneOf(function, s.Setters) {
			s.store()
		} else {
			s.guessFromCallee(function)
		}
	}
}

// lastArguments matches the end of setenv("N", "v", 1) after its value.
var lastArguments = regexp.MustCompile(`^\s*(,\s*\d?\s*)?\)`)

// store takes note that the language's own library puts the value into the environment.
func (s *site) store() {
	if s.standsAlone() {
		s.Path = fact.Straight
	}
}

var operators = []string{"==", "!=", "=~", "::=", ":=", "?=", "+=", "=>", "=", "::", ":"}

// operator reads what follows a name that ends at an offset.
func (s *site) operator(offset int) {
	container, subscript := s.container(offset)
	if subscript {
		s.statement[0], offset = s.statement[0]-len(container)-1, offset+1
	}
	start, operator := s.skip(offset, blanks), ""
	if i := slices.IndexFunc(operators, func(o string) bool { return strings.HasPrefix(s.from(start), o) }); i >= 0 {
		operator = operators[i]
	}
	operand := start + len(operator)
	switch {
	case operator == "==" || operator == "!=" || operator == "=~":
		s.Role = Reads
	case operator == "+=":
		s.computed(start, operand)
	case operator == "" && subscript && (startsWithAny(s.from(offset-1), "]") || s.Quoting == language.Required && container != "ENV"):
		s.Role = Reads
	case operator == "" || operator == "::" || operator == ":" && s.quote == "" && firstWord(s.from(operand)) != "":
		s.noOperator(start)
	case operator == "=" && start == s.end && (!s.isIdentifier() || s.exported || s.isLineOfScript(operand)):
		s.word(operand)
	default:
		s.Shape = Key
		s.field(s.skip(operand, blanks))
		isKeyword := start == s.end && operator == "=" && unclosed(s.codeBefore(s.start)) >= 0 // as in dict(N=size)
		isKey := s.BareKeys && !slices.Contains([]string{"const", "let", "var"}, s.keyword())
		if s.isIdentifier() && !s.exported && !isKeyword && !isKey && quoteAt(s.from(s.skip(operand, blanks))) == "" {
			s.Role = Reads // a variable or a constant of the program
		}
	}
	if subscript && isOneOf(container, s.Setters) {
		s.store()
	} else if s.Role == Sets && s.isDeclaration() {
		s.Path = fact.Straight
	}
}

// container returns the env of env["N"], ENV{N} or env(N), whose closing bracket is at an offset.
func (s *site) container(offset int) (string, bool) {
	head, rest := strings.TrimSuffix(s.before, s.quote), s.from(offset)
	if len(head) < 2 || rest == "" || !isWordByte(head[len(head)-2]) && head[len(head)-2] != ']' {
		return "", false
	}
	brackets, head := head[len(head)-1:]+rest[:1], head[:len(head)-1]
	return head[len(trimPath(head)):], brackets == "[]" || brackets == "{}" || brackets == "()" && s.keyword() == "env"
}

// isLineOfScript reports whether N=v, in a program's code, stands as it would in a here-document.
func (s *site) isLineOfScript(operand int) bool {
	rest := s.from(operand)
	return strings.HasPrefix(rest, "$") ||
		!strings.ContainsAny(s.before, "(,") && !strings.ContainsAny(rest, "()") && strings.TrimRight(rest, ",;") == rest
}

var (
	// declaration matches the start of a line that puts a variable into an environment, and does nothing else.
	declaration = regexp.MustCompile(`^\s*((export|setenv|%env|%set_env)\s+|Environment\s*=\s*("[^"]*"\s+|\w+=\S*\s+)*"?)$`)
	// makeDeclaration is that of Make, where a variable may be exported on another line.
	makeDeclaration = regexp.MustCompile(`^ *([\w.%/-]+:\s*)?((export|override)\s+)*$`)
)

func (s *site) isDeclaration() bool {
	lineStart := s.start - len(s.before)
	if strings.HasSuffix(strings.TrimRight(s.text[max(lineStart-3, 0):lineStart], "\r\n"), `\`) || s.in.kind == long {
		return false
	}
	return len(s.before) < window && declaration.MatchString(s.before) || s.Embeds == language.Recipes && makeDeclaration.MatchString(s.before)
}

var (
	// takesValue matches the commands after which a name and its value are two words.
	takesValue = regexp.MustCompile(`(^|[\s"';&|(])(setenv|pushenv|ENV|-g?env|%(set_)?env|set\s+-\w*x\w*|set[ (](::)?(env\(|ENV\{))[\s"']*$`)
	// takesNames matches those that take a list of names, and give them no value.
	takesNames = regexp.MustCompile(`(\b(export|unexport|unset|unsetenv|printenv|grep|ifn?def|del|PassEnvironment|pass_?env)` +
		`|(^|[\s"'])-(u|x|e|v|-env|-container-env|g?envlist))$`)
	passes = regexp.MustCompile(`^\s*(export|unexport|unset|unsetenv)\s+([A-Z0-9_]+\s+)*$`)
)

// noOperator reads a name that no operator follows. The next word is at an offset.
func (s *site) noOperator(next int) {
	const names = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_, \t\"'\\=[(^|"
	rest := s.from(next)
	number := rest != "" && isDigit(rest[0]) && !strings.HasPrefix(rest[1:], ">")
	command := takesValue.FindStringSubmatchIndex(s.before[max(len(s.before)-32, 0):])
	switch word := firstWord(rest); {
	case rest != "" && next > s.end+len(s.quote) && (command != nil || number && s.exported):
		s.Shape, s.exported = Argument, true
		if command != nil {
			s.statement[0] = s.start - min(len(s.before), 32) + command[4]
		}
		s.word(next)
	case number && !s.isIdentifier():
	case passes.MatchString(s.before) && s.in.kind == bare:
		s.Role = Passes
	case s.isIdentifier(), s.exported, takesNames.MatchString(strings.TrimRight(s.before, names)),
		s.quote != "" && (word == "in" || word == "not"):
		s.Role = Reads
	}
}

// startsPair reports whether the name is the value of a key "name" or "key".
func (s *site) startsPair() bool {
	keyword, separator := strings.ToLower(s.keyword()), strings.TrimRight(s.before, " \t\"'\\")
	return (keyword == "name" || keyword == "key") && strings.TrimRight(separator, ":=") != separator &&
		!strings.HasPrefix(s.from(s.end), "=")
}

var (
	// valueKey matches the key "value" or "default", after the comments and the keys that may come first.
	valueKey = regexp.MustCompile(`^[,;]?\s*((#|description:|type:|required:).*\s*)*(\\*["']?(?i:value|default|defaultValue)\\*["']?[ \t]*[:=][ \t]*)`)
	// envList matches the key "env" with its items, up to the name of one.
	envList = regexp.MustCompile(`\benv:[\s\[{-]*((name|value): [^\n,}]*[\s{},-]*)*name: ["']?$`)
	// valueFirst matches the start of an item whose "value" comes before its "name".
	valueFirst = regexp.MustCompile(`(\{|- )(\s*["']?value["']?\s*[:=][^{}\n]*\n?[^{}\n-]*)$`)
)

// pair reads the "value" that belongs to a "name", which ends at an offset.
func (s *site) pair(offset int) {
	s.Shape, s.exported = Pair, true
	from := max(s.start-window, 0)
	if s.Form == language.YAML && envList.MatchString(s.text[from:s.start]) {
		s.Path = fact.Straight
	}
	if s.valueAfter(offset) {
		return
	}
	if at := valueFirst.FindStringSubmatchIndex(s.text[from:s.start]); at != nil && s.valueAfter(from+at[4]) {
		return
	}
	if strings.EqualFold(s.keyword(), "name") {
		s.computed(s.start, s.end)
	} else {
		s.Role = Reads // the key of a ConfigMap, from which a value is taken
	}
}

// valueAfter reads a "value" if that is the next key after an offset, and reports whether it is.
func (s *site) valueAfter(offset int) bool {
	at := valueKey.FindStringSubmatchIndex(s.text[offset:min(offset+window, len(s.text))])
	if at != nil {
		s.Shape, s.statement[0] = Pair, offset+at[6]
		s.field(offset + at[7])
	}
	return at != nil
}
