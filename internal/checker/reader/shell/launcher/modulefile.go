package launcher

import (
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

// statement is one of a module file that changes a variable or loads a module.
type statement struct {
	verb        string // empty if it loads one
	name, value value.Text
	// plain means that it has only literals, and stands alone on its line and outside all blocks.
	plain bool
}

// The parts of a module file, in Lua and in Tcl alike.
const (
	longString = `(?s:(?:--)?\[=*\[.*?(?:\]=*\]|\z))` // [[text]], or the comment --[[text]]
	comment    = `--.*|^[ \t]*#.*`
	anyString  = `"[^"\n]*"|'[^'\n]*'`
	block      = `(?P<block>[{}]|\b(?:if|do|function|end)\b)`

	changes = `(?P<verb>(?:un)?setenv|pushenv|(?:append|prepend|remove).path)`
	loads   = `(?:always.|try.)?load|depends.on|add`
	operand = `[ \t("']+(?P<name>[\w./+-]+)["']?`
	literal = `"(?P<value>[^"$[\\\n]*)"|'(?P<value>[^'\\\n]*)'|\{(?P<value>[^{}\n]*)\}|(?P<bare>[^\s"'{}$[\\;()]+)`
	lineEnd = `[ \t)]*;?[ \t]*(?:(?:--|#).*)?\r?$`
	command = `(?P<start>^[ \t]*)?\b(?:module[ \t]+)?(?:` + changes + `|` + loads + `)` + operand +
		`(?:[ \t,]+(?:` + literal + `))?(?P<end>` + lineEnd + `)?`
)

// token also matches comments and strings, so that no statement is found within them.
var token = lazy.Regexp(`(?m)` + longString + `|` + comment + `|` + anyString + `|` + command + `|` + block)

// statements returns those of a file in Lua or in Tcl, in order.
func statements(text value.Text, isLua bool) (all []statement) {
	depth, blocks := 0, map[string]int{"{": 1, "}": -1}
	if isLua {
		blocks = map[string]int{"if": 1, "do": 1, "function": 1, "end": -1}
	}
	for groups := range text.Matches(token()) {
		depth += blocks[groups["block"].String()]
		_, starts := groups["start"]
		_, ends := groups["end"]
		if name, bare := groups["name"], groups["bare"]; name != nil {
			plain := depth == 0 && starts && ends && (bare == nil || !isLua) // in Lua, a bare word is a variable
			all = append(all, statement{groups["verb"].String(), name, append(bare, groups["value"]...), plain})
		}
	}
	return all
}
