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

// token matches a comment, a string, a statement with the rest of its line, or what opens or closes a block.
var token = lazy.Regexp(`(?m)(?s:(?:--)?\[=*\[.*?(?:\]=*\]|\z))|--.*|^[ \t]*#.*|"[^"\n]*"|'[^'\n]*'|` +
	`(?P<start>^[ \t]*)?\b(?:module[ \t]+)?` +
	`(?:(?P<verb>(?:un)?setenv|pushenv|(?:append|prepend|remove).path)|(?:always.|try.)?load|depends.on|add)` +
	`[ \t("']+(?P<name>[\w./+-]+)["']?` +
	`(?:[ \t,]+(?:"(?P<value>[^"$[\\\n]*)"|'(?P<value>[^'\\\n]*)'|\{(?P<value>[^{}\n]*)\}|(?P<bare>[^\s"'{}$[\\;()]+)))?` +
	`(?P<end>[ \t)]*;?[ \t]*(?:(?:--|#).*)?\r?$)?` +
	`|(?P<block>[{}]|\b(?:if|do|function|end)\b)`)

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
