package scan

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
)

// shape is what stands on either side of a name, outside its own quotes. read takes the offset at which the shape ends.
type shape struct {
	before, after func() *regexp.Regexp
	read          func(s *site, end int)
}

func around(before, after string, read func(*site, int)) shape {
	return shape{pattern(`(?m:` + before + `)$`), pattern(`^(?m:` + after + `)`), read}
}

const (
	// subscript precedes the name in env["N"], ENV{N} and env(N).
	subscript = `[\w\]]\[|\w\{|\benv\(`
	// operator gives a key its value. The colon of N:word is none.
	operator = `[ \t]*(=>|\|\|=|:*\??=|:\B)`
	// colon ends a key, which may have quotes.
	colon = `["'\\]*[ \t]*[:=][ \t]*`
	// valueKey is the key "value" or "default", after the comments and the keys that may come first.
	valueKey = `\s*((#|description:|type:|required:).*\s*)*["'\\]*(?i:value|default|defaultValue)` + colon
	// takesValue has the commands after which a name and its value are two words.
	takesValue = `(^|[\s"';&|(])(setenv|pushenv|ENV|-g?env|set\s+-\w*x\w*|set[ (](::)?(env\(|ENV\{))[ \t"']*`
)

// shapes is in the order in which they are tried.
var shapes = []shape{
	around(`\$\{`, `:?=`, fallback),                                 // ${N:=v}
	around(`\$(\{[#!]?|\(\(|\{\{ env\.)?|\{(oc\.)?env:`, ``, reads), // $N, ${N:-v}, $((N)), ${{ env.N }}, {env:N}
	around(`[$%]\(`, `[):]`, reads),                                 // $(N), $(N:a=b), %(N)s
	around(``, `[])}]?[ \t]*(==|!=|=~)`, reads),                     // N == v
	around(``, `[])}]?[ \t]*\+=`, computed),                         // N += v
	around(`%(set_)?env +`, `( *= *| +)`, magic),                    // %env N=v
	around(``, `=>?`, equals),                                       // N=v
	around(``, `:`+valueKey, key),                                   // N: with a key "value" below it
	around(``, operator, key),                                       // N: v, N = v, N ?= v
	around(subscript, `[])}]`+operator, key),                        // env["N"] = v
	around(`(?i)\b(name|key)`+colon, `[,;]?`+valueKey, entry),       // name: N, value: v
	around(`(?i)\bname`+colon, ``, lastOfEntry),                     // value: v, name: N
	around(`(?i)\bkey`+colon, ``, reads),                            // the key of a ConfigMap, from which a value is taken
	around(takesValue, `[)}]?[ \t]+`, command),                      // setenv N v
	around(`[\w\]]\[`, `\]`, reads),                                 // env["N"]
	around(`[%{]`, `[%}]`, placeholder),                             // %N%, {N}
	around(`\(\s*`, `\s*[,)]\s*`, call),                             // f("N", v)
}

// shape reads a name that is not in a comment.
func (s *site) shape() {
	const keyword = 64 // bytes, since a search for the end of a text is slow
	end := s.end + len(s.quote)
	before := s.text[max(s.start-keyword, 0):max(s.start-len(s.quote), 0)]
	for _, shape := range shapes {
		if at := shape.after().FindStringIndex(s.text[end:]); at != nil && shape.before().MatchString(before) {
			shape.read(s, end+at[1])
			return
		}
	}
	bare(s, end)
}

func reads(s *site, _ int) { s.Role = Reads }

func placeholder(s *site, end int) {
	s.Role = Reads
	if s.quote != "" {
		bare(s, end)
	}
}

func fallback(s *site, _ int) {
	s.exported = true
	s.set(s.start-len("${"), s.start-1+Closing(s.from(s.start-1)))
}

// scriptValue matches the rest of a line after the name of N=v, if it can be that of a here-document in a program.
var scriptValue = pattern(`^=([^()]*[^(),;])?$`)

func equals(s *site, end int) {
	isScript := strings.HasPrefix(s.after, "=$") || s.exported && strings.HasSuffix(s.before, " ") ||
		!strings.ContainsAny(s.before, "(,") && scriptValue().MatchString(s.after)
	switch {
	case s.quote != "", s.text[end-1] == '>', s.isMakeVariable():
		key(s, end)
	case !s.isIdentifier, isScript:
		s.word(end)
	case s.bracket(s.start) >= 0: // as in dict(N=size)
		s.field(end)
	default:
		key(s, end)
	}
}

var declaresConstant = pattern(`\b(const|let|var) +$`)

func key(s *site, end int) {
	s.field(end)
	isKey := s.lang.BareKeys && !declaresConstant().MatchString(s.before)
	if s.isIdentifier && !s.exported && !isKey && quoteAt(strings.TrimSpace(s.from(end))) == "" {
		s.Role = Reads // a variable or a constant of the program
	}
}

func entry(s *site, end int) {
	s.exported = true
	s.field(end)
}

// valueFirst matches what precedes the name in an item whose key "value" comes first.
var valueFirst = pattern(`(?i)[-{]\s*["']?value["']?[ \t]*:([^\n{}]*)\s*["']?name["']?[ \t]*:[\s"']*$`)

func lastOfEntry(s *site, end int) {
	s.exported = true
	if at := valueFirst().FindStringSubmatchIndex(s.text[:s.start]); at != nil {
		s.field(at[2])
	} else {
		computed(s, end) // as with valueFrom
	}
}

func command(s *site, end int) {
	s.exported = true
	s.word(end)
}

// magic reads the value of IPython's %env, which is the rest of the line with any quotes.
func magic(s *site, end int) {
	s.exported = true
	if s.in != "" { // the line ends with the string that holds it
		s.word(end)
	} else {
		s.set(end, end+len(strings.TrimRight(s.from(end), " \t")))
	}
}

var setter = pattern(`(?i)(^|[._])(set|export)\w*$`)

// call reads f("N", v), f("N") or a tuple.
func call(s *site, end int) {
	head := strings.TrimRight(s.text[:s.start], spaces+`"'\`)
	function := s.holder(len(head))
	isCall, onlyName := lastWord(head[:len(head)-1]) != "", strings.Contains(s.text[s.end:end], ")")
	switch {
	case s.quote == "", onlyName && !isCall:
		bare(s, s.end)
	case onlyName, isCall && slices.Contains(s.lang.Getters, lastWord(function)):
		s.Role = Reads
	default:
		s.field(end)
		s.exported = s.exported || isCall && (isEnvironment(function) || setter().MatchString(function))
		if isCall && !s.exported { // as in get_size("N", "8G")
			s.Path = fact.Doubtful
		}
	}
}

var (
	// takesNames matches the commands that take a list of names, and give them no value.
	takesNames = pattern(`(\b(export|unexport|unset|unsetenv|printenv|grep|ifn?def|del|PassEnvironment|pass_?env)` +
		`|(^|[\s"'=])-(u|x|e|v|-env|-container-env|g?envlist))[A-Z0-9_, \t"'\\=[(^|]*$`)
	passes   = pattern(`^\s*(export|unexport|unset|unsetenv)\s+([A-Z0-9_]+\s+)*$`)
	number   = pattern(`^\s*\d([^>]|$)`) // not the 2 of 2>log
	isMember = pattern(`^["']\s+(in|not)\b`)
)

// bare reads a name that is in none of the shapes.
func bare(s *site, end int) {
	s.Role = Bare
	switch {
	case !s.isIdentifier && number().MatchString(s.from(end)):
	case s.in == "" && passes().MatchString(s.before):
		s.Role = Passes
	case s.isIdentifier, takesNames().MatchString(s.before), s.quote != "" && isMember().MatchString(s.after):
		s.Role = Reads
	}
}

var (
	// declaration matches the start of a line that puts a variable into an environment, and does nothing else.
	declaration = pattern(`^\s*((export|setenv|%env|%set_env)\s+|Environment\s*=\s*("[^"]*"\s+|\w+=\S*\s+)*"?)$`)
	// programDeclaration is that of a program, or of Lmod.
	programDeclaration = pattern(`^\s*(os\.environ(\[|\.setdefault\()|(setenv|pushenv|(os|t)\.Setenv|std::env::set_var)\()["']$`)
	// makeDeclaration is that of Make, where a variable may be exported on another line.
	makeDeclaration = pattern(`^ *([\w.%/-]+:\s*)?((export|override)\s+)*$`)
)

// isDeclaration reports whether the name's line puts it into an environment, and nothing else takes its value.
func (s *site) isDeclaration() bool {
	lineStart := s.start - len(s.before)
	previous := strings.TrimRight(s.code[:lineStart], spaces+comment)
	if s.in == long || len(s.before) == window || strings.HasSuffix(previous, `\`) {
		return false
	}
	if s.inProgram && s.in == quoted {
		open := s.bracket(lineStart)
		return programDeclaration().MatchString(s.before) && (open < 0 || s.code[open] == '{') && !strings.HasSuffix(previous, "=")
	}
	return declaration().MatchString(s.before) || s.isMakeVariable()
}

func (s *site) isMakeVariable() bool {
	return s.lang.Make && s.in == "" && makeDeclaration().MatchString(s.before) &&
		!strings.HasSuffix(strings.TrimRight(s.text[:s.start], spaces), `\`)
}
