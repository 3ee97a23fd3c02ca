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
		skipped = `(?s:(?:--)?\[=*\[.*?(?:\]=*\]|\z))|--.*|^[ \t]*#.*|"[^"\n]*"|'[^'\n]*'`
		start   = `(?P<start>^[ \t]*)?\b(?:module[ \t]+)?`
		verb    = `(?P<verb>(?:un)?setenv|pushenv|(?:append|prepend|remove).path|(?:always.|try.)?load|depends.on|add)`
		name    = `[ \t("']+(?P<name>[\w./+-]+)["']?`
		literal = `(?:[ \t,]+(?P<value>"[^"$[\\\n]*"|'[^'\\\n]*'|\{[^{}\n]*\}|[^\s"'{}$[\\;()]+))?`
		end     = `(?P<end>[ \t)]*;?[ \t]*(?:(?:--|#).*)?\r?$)?`
		block   = `[{}]|\b(?:if|do|function|end)\b`
	)
	return regexp.MustCompile(`(?m)` + skipped + `|` + start + verb + name + literal + end + `|` + block)
})

// statements returns those of a file in Lua or in Tcl, in order.
func statements(text value.Text, isLua bool) (all []statement) {
	blocks := map[string]int{"{": 1, "}": -1}
	if isLua {
		blocks = map[string]int{"if": 1, "do": 1, "function": 1, "end": -1}
	}
	source, rest, depth := text.String(), text.Cursor(), 0
	for _, at := range tokens().FindAllStringSubmatchIndex(source, -1) {
		rest.Take(at[0] - (len(source) - len(rest.Rest())))
		token := rest.Take(at[1] - at[0])
		part := func(name string) (value.Text, bool) {
			i := 2 * tokens().SubexpIndex(name)
			return token.Slice(at[i]-at[0], at[i+1]-at[0]), at[i] >= 0
		}
		depth += blocks[token.String()]
		if verb, found := part("verb"); found {
			name, _ := part("name")
			t, _ := part("value")
			_, starts := part("start")
			_, ends := part("end")
			isVariable := isLua && t != nil && t.Unquoted().Equal(t)
			if strings.HasPrefix(t.String(), "{") {
				t = t.Slice(1, t.Size()-1)
			}
			all = append(all, statement{verb.String(), name, t.Unquoted(), depth == 0 && starts && ends && !isVariable})
		}
	}
	return all
}

func (s statement) loads() bool {
	return !strings.HasSuffix(s.verb, "env") && !strings.HasSuffix(s.verb, "path")
}
