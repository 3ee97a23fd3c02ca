package modules

import (
	"regexp"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/files"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

type action int8

const (
	set action = iota
	unset
	load
	touch // a statement that is not understood names the variable
)

// step is one statement of a module file.
type step struct {
	action
	name, value value.Text
	// conditional means that it stands in a block, and so may not run.
	conditional bool
}

const luaString = `\s*["']([^"'\\]*)["']\s*`

var (
	luaCall = regexp.MustCompile(`^(\w+)\s*\(` + luaString + `(?:,` + luaString + `)?\)\s*;?\s*(?:--.*)?$`)
	tclCall = regexp.MustCompile(`^(?:module\s+)?([\w-]+)\s+([\w./+-]+)` +
		`(?:\s+(?:"([^"$[\\]*)"|\{([^{}]*)\}|([^\s"{$[\\;]+)))?\s*(?:;\s*#.*)?$`)
	// These find where blocks, long strings and long comments start and end.
	luaTokens = regexp.MustCompile(`--\[\[|--.*|"[^"]*"|'[^']*'|\[=*\[|\]=*\]|\b(?:if|do|function|repeat|end|until)\b`)
	luaQuote  = regexp.MustCompile(`\]=*\]`)
	loading   = regexp.MustCompile(`^[^"']*?\b(?:(?:always_|try_)?load|depends[_-]on)\b[\s("']+([\w./+-]+)`)
	changing  = regexp.MustCompile(`\b(?:(?:un)?setenv|pushenv|(?:append|prepend|remove)[_-]path)\W+(\w+)`)
)

var actions = map[string]action{
	"setenv": set, "unsetenv": unset,
	"load": load, "add": load, "always_load": load, "always-load": load, "depends_on": load, "depends-on": load,
}

// steps returns those of a file in Lua or in Tcl, in order.
func steps(f *fact.File) []step {
	var all []step
	n := nesting{lua: strings.HasSuffix(f.Name, ".lua")}
	for _, line := range files.Whole(f).Lines() {
		line = line.Trim(" \t")
		code, before := line.String(), n
		n.pass(code)
		if before.quoted || strings.HasPrefix(code, "#") || strings.HasPrefix(code, "--") {
			continue
		}
		if s, ok := statement(line, n.lua); ok {
			s.conditional = before.depth > 0
			all = append(all, s)
		} else if at := changing.FindStringSubmatchIndex(code); at != nil {
			all = append(all, step{action: touch, name: line.Slice(at[2], at[3])})
		} else if at := loading.FindStringSubmatchIndex(code); at != nil {
			rest := value.Unknown(value.Reason{Cause: value.Expression, At: line.At()})
			all = append(all, step{action: load, name: append(line.Slice(at[2], at[3]), rest...)})
		}
	}
	return all
}

func statement(line value.Text, lua bool) (step, bool) {
	call := tclCall
	if lua {
		call = luaCall
	}
	at := call.FindStringSubmatchIndex(line.String())
	if at == nil {
		return step{}, false
	}
	action, known := actions[line.String()[at[2]:at[3]]]
	s := step{action: action, name: line.Slice(at[4], at[5])}
	for at = at[6:]; len(at) > 0; at = at[2:] {
		s.value = append(s.value, line.Slice(at[0], at[1])...)
	}
	return s, known && (action != load || s.value == nil)
}

// nesting follows the blocks of a file, line by line.
type nesting struct {
	lua    bool
	depth  int
	quoted bool // within a long string or comment of Lua
}

func (n *nesting) pass(code string) {
	if !n.lua {
		if !strings.HasPrefix(code, "#") {
			n.depth += strings.Count(code, "{") - strings.Count(code, "}")
		}
		return
	}
	if n.quoted {
		end := luaQuote.FindStringIndex(code)
		if end == nil {
			return
		}
		code, n.quoted = code[end[1]:], false
	}
	for _, token := range luaTokens.FindAllString(code, -1) {
		switch {
		case token[0] == '[' || token == "--[[":
			n.quoted = true
		case token[0] == ']':
			n.quoted = false
		case n.quoted:
		case token == "end" || token == "until":
			n.depth--
		case token == "if" || token == "do" || token == "function" || token == "repeat":
			n.depth++
		}
	}
}
