package launcher

import (
	"regexp"
	"strings"
	"sync"

	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// statement is one of a module file that changes a variable or loads a module.
type statement struct {
	verb        string
	name, value value.Text
	// plain means that it has only literals, and stands alone on its line and outside all blocks.
	plain bool
}

// tokens matches a comment, a string, a statement with the rest of its line, or what opens or closes a block.
var tokens = sync.OnceValue(func() *regexp.Regexp {
	const (
		skipped = `(?s:(?:--)?\[=*\[.*?\]=*\])|--.*|^[ \t]*#.*|"[^"\n]*"|'[^'\n]*'`
		verb    = `\b((?:un)?setenv|pushenv|(?:append|prepend|remove)[_-]path|(?:always.|try.)?load|depends.on|module add)`
		name    = `[ \t("']+([\w./+-]+)["']?`
		literal = `(?:[ \t,]+(?:"([^"$[\\\n]*)"|'([^'\\\n]*)'|\{([^{}\n]*)\}|([^\s"'{$[\\;()]+)))?`
		end     = `([ \t)]*;?[ \t]*(?:(?:--|#).*)?\r?$)?`
	)
	return regexp.MustCompile(`(?m)` + skipped + `|` + verb + name + literal + end + `|[{}]|\b(?:if|do|function|end)\b`)
})

// statements returns those of a file in Lua or in Tcl, in order.
func statements(text value.Text, isLua bool) (all []statement) {
	blocks := map[string]int{"{": 1, "}": -1}
	if isLua {
		blocks = map[string]int{"if": 1, "do": 1, "function": 1, "end": -1}
	}
	source, depth := text.String(), 0
	for _, at := range tokens().FindAllStringSubmatchIndex(source, -1) {
		depth += blocks[source[at[0]:at[1]]]
		if at[2] < 0 {
			continue
		}
		s := statement{verb: source[at[2]:at[3]], name: text.Slice(at[4], at[5])}
		for i := 6; i < 14; i += 2 {
			s.value = append(s.value, text.Slice(at[i], at[i+1])...)
		}
		isVariable := isLua && at[12] >= 0 // a bare word
		s.plain = depth == 0 && at[14] >= 0 && !isVariable
		all = append(all, s)
	}
	return all
}

func (s statement) loads() bool {
	return !strings.HasSuffix(s.verb, "env") && !strings.HasSuffix(s.verb, "path")
}
