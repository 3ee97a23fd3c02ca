package safety

import (
	"regexp"
	"strings"
)

// eachStatement calls explain with each line that has an occurrence, joined with the lines that continue it.
func (t text) eachStatement(explain func(start int, statement string)) {
	start, end := 0, 0
	for line := range strings.Lines(t.code) {
		end += len(line)
		trimmed := strings.TrimSpace(line)
		continues := strings.HasSuffix(trimmed, `\`) && trimmed[0] != '#' || start < end-len(line) && strings.HasPrefix(trimmed, "#")
		if continues && end < len(t.code) {
			continue
		}
		if len(t.between(start, end)) > 0 {
			explain(start, t.code[start:end])
		}
		start = end
	}
}

// asShell explains each statement as a shell's, once it is respelled.
func (t text) asShell(respell func(string) string) {
	t.explainNames()
	t.eachStatement(func(start int, statement string) { t.embed(start, respell(statement), explainShell) })
}

var spacedAssignment = regexp.MustCompile(`^(?:[ \t]*(?:export|override|ENV|ARG)[ \t]+)*[ \t]*(\w+)[ \t]*[:?]{0,2}=[ \t]*`)

func withoutSpaces(statement string) string {
	return spacedAssignment.ReplaceAllString(statement, "$1=")
}

func explainEnvFile(t text, _ File) { t.asShell(withoutSpaces) }

var prompt = regexp.MustCompile(`^\s*([$!]\s*|%)`)

func explainDocument(t text, _ File) {
	t.asShell(func(statement string) string { return prompt.ReplaceAllString(statement, "") })
	t.explainStores()
}

var (
	makeTarget    = regexp.MustCompile(`^[\w.%/-]+:[ \t]*(export\s)`)
	makeReference = regexp.MustCompile(`(^|\n)\t.*#.*\$[({]$`)
	makeMacro     = regexp.MustCompile(`(?ms)^\s*define\s.*?^\s*endef`)
)

func explainMakefile(t text, _ File) {
	t.asShell(func(statement string) string {
		if strings.HasPrefix(statement, "\t") {
			return strings.ReplaceAll(strings.TrimLeft(statement, "\t @+-"), "$$", "$")
		}
		statement = makeTarget.ReplaceAllString(statement, "$1")
		if other := spacedAssignment.FindStringSubmatch(statement); other != nil && other[1] != t.name {
			return "" // all that follows is its value
		}
		return withoutSpaces(statement)
	})
	for i, o := range t.found { // make expands these before a shell can take them for a comment
		if makeReference.MatchString(t.before(o)) {
			t.found[i].use = unexplained
		}
	}
	for _, at := range makeMacro.FindAllStringIndex(t.code, -1) { // its text may go anywhere
		t.mark(at[0], at[1], unexplained)
	}
}

var instruction = regexp.MustCompile(`(?i)^\s*(ENV|ARG|RUN|CMD|ENTRYPOINT)\s`)

func explainDockerfile(t text, _ File) {
	t.explainNames()
	t.eachStatement(func(start int, statement string) {
		head := instruction.FindStringSubmatch(statement)
		if head == nil {
			return
		}
		start, statement = start+len(head[0]), statement[len(head[0]):]
		if keyword := strings.ToUpper(head[1]); keyword != "ENV" && keyword != "ARG" {
			t.embed(start, statement, explainShell)
			return
		}
		for line := range strings.Lines(statement) { // a comment among them does not end the instruction
			t.embed(start, "ENV "+line, explainShell)
			start += len(line)
		}
	})
}

var unitSetting = regexp.MustCompile(`^\s*Environment\s*=`)

// explainConfig knows the settings of a unit file, and the exports of a template or of another tool's script.
func explainConfig(t text, _ File) {
	t.asShell(func(statement string) string {
		if words := strings.Fields(statement); words[0] == "export" || words[0] == "setenv" {
			return statement
		}
		if unitSetting.MatchString(statement) {
			return unitSetting.ReplaceAllString(statement, "env ")
		}
		return ""
	})
}

// A store is a statement of its own, so that nothing else takes its value.
const (
	statement = `(^|;|[^\s(\[{,=\\][ \t]*\r?\n)\s*`
	literal   = `("[^"\n]*"|'[^'\n]*')`
)

// stores are the ways in which Python, Lua, C and Go set a variable. Each has what stands before the
// name, what stands after it, and what then follows if the value is a literal.
var stores = [][3]*regexp.Regexp{
	store(`(os\.)?environ\[\s*["']`, `["']\s*\]\s*=[^=]`, `["']\s*\]\s*=\s*`+literal+`[ \t]*($|[;#\r\n])`),
	store(`((os\.)?(environ\.setdefault|putenv|Setenv)|setenv|pushenv)\(\s*["']`, `["']\s*,`, `["']\s*,\s*`+literal+`\s*(,\s*\d?\s*)?\)[ \t]*($|[;#/\r\n-])`),
	store(`(os\.)?environ\.update\(\s*\{?([^(){}]*,)?\s*["']?`, `["']?\s*[:=][^=]`, `["']?\s*[:=]\s*`+literal+`\s*[,})]`),
}

func store(before, after, literal string) [3]*regexp.Regexp {
	return [3]*regexp.Regexp{regexp.MustCompile(statement + before + `$`), regexp.MustCompile(`^` + after), regexp.MustCompile(`^` + literal)}
}

// pythonTokens matches a string, a comment or a bracket.
var pythonTokens = regexp.MustCompile(`(?s)""".*?"""|'''.*?'''|"(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])*'|#[^\n]*|[][(){}]`)

func explainProgram(t text, f File) {
	t.explainNames()
	t.explainStores()
	if !strings.HasSuffix(f.Name, ".py") {
		return
	}
	depth := 0
	for _, at := range pythonTokens.FindAllStringIndex(t.code, -1) {
		switch c := t.code[at[0]]; {
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == ')' || c == ']' || c == '}':
			depth--
		case depth > 1 && strings.HasSuffix(t.code[:at[0]], "("): // the argument of a call whose result is taken
			t.mark(at[0], at[1], unexplained)
		}
	}
}

func (t text) explainStores() {
	for i, o := range t.found {
		for _, s := range stores {
			switch {
			case !o.whole || !s[1].MatchString(t.after(o)) || !s[0].MatchString(t.before(o)):
			case s[2].MatchString(t.after(o)):
				t.found[i].use = straight
			default:
				t.found[i].use = harmless
			}
		}
	}
}
