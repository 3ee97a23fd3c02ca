// Package modulefile reads what a file of Lmod or Environment Modules does whenever
// it is loaded. It knows the plain statements at the top level, in Lua and Tcl. Any other
// mention of a setting is left to the scanner, which makes that setting unresolved.
package modulefile

import (
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/word"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// Action is what a Step does.
type Action int8

// The actions.
const (
	Set   Action = iota
	Unset        // a variable
	Load         // another module
)

// Step is one statement of a module file.
type Step struct {
	Action
	Name, Value word.Text
}

const luaString = `\s*["']([^"'\\]*)["']\s*`

var (
	luaCall = lazy.Compile(`^(\w+)\s*\(` + luaString + `(?:,` + luaString + `)?\)\s*;?\s*(?:--.*)?$`)
	tclCall = lazy.Compile(`^(?:module\s+)?([\w-]+)\s+([\w./+-]+)(?:\s+(?:"([^"$[\\]*)"|\{([^{}]*)\}|([^\s"{$[\\;]+)))?\s*(?:;\s*#.*)?$`)
	// These find where blocks, long strings and long comments start and end.
	luaTokens = lazy.Compile(`--\[\[|--.*|"[^"]*"|'[^']*'|\[=*\[|\]=*\]|\b(?:if|do|function|repeat|end|until)\b`)
	luaQuote  = lazy.Compile(`\]=*\]`)
	removal   = lazy.Compile(`\bunsetenv\W+(\w+)`)
	loading   = lazy.Compile(`^[^"']*?\b(?:(?:always_|try_)?load|depends[_-]on)\b[\s("']+([\w./+-]+)`)
)

// Read returns the steps of a file, in order.
func Read(f textfile.File) []Step {
	var steps []Step
	n := nesting{lua: strings.HasSuffix(f.Name, ".lua")}
	for _, line := range word.Literal(f.Unix(), finding.Pos{File: f.Name, Line: 1}).Lines() {
		code, pos := strings.TrimSpace(line.String()), line.Pos()
		top, quoted := n.depth == 0, n.quoted
		if n.pass(code); quoted || strings.HasPrefix(code, "#") || strings.HasPrefix(code, "--") {
			continue
		}
		if step, ok := statement(code, n.lua, pos); ok && top {
			steps = append(steps, step)
		} else if m := removal().FindStringSubmatch(code); m != nil {
			steps = append(steps, Step{Set, word.Literal(m[1], pos), word.Unknown("may be removed by its module", pos)})
		} else if m := loading().FindStringSubmatch(code); m != nil {
			steps = append(steps, Step{Action: Load, Name: append(word.Literal(m[1], pos), word.Unknown("depends on its module", pos)...)})
		}
	}
	return steps
}

func statement(code string, lua bool, pos finding.Pos) (Step, bool) {
	call := tclCall
	if lua {
		call = luaCall
	}
	m := call().FindStringSubmatch(code)
	if m == nil {
		return Step{}, false
	}
	step := Step{Name: word.Literal(m[2], pos), Value: word.Literal(strings.Join(m[3:], ""), pos)}
	switch {
	case m[1] == "setenv":
	case m[1] == "unsetenv":
		step.Action = Unset
	case word.Among(m[1], " load add always_load always-load depends_on depends-on ") && step.Value.Size() == 0:
		step.Action = Load
	default:
		return Step{}, false
	}
	return step, true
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
		end := luaQuote().FindStringIndex(code)
		if end == nil {
			return
		}
		code, n.quoted = code[end[1]:], false
	}
	for _, token := range luaTokens().FindAllString(code, -1) {
		switch {
		case token[0] == '[' || token == "--[[":
			n.quoted = true
		case token[0] == ']':
			n.quoted = false
		case n.quoted:
		case word.Among(token, " end until "):
			n.depth--
		case word.Among(token, " if do function repeat "):
			n.depth++
		}
	}
}

// IsForRocSHMEM reports whether a module is named for rocSHMEM, or for a library
// that is built on it.
func IsForRocSHMEM(name string) bool {
	name = strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(name))
	return strings.Contains(name, "rocshmem") || strings.Contains(name, "deepep") || strings.Contains(name, "tritondist")
}

// IsToolchain reports whether a module's name, without its version, is that of a
// compiler or a common tool. Such a module sets paths, wherever it is kept.
func IsToolchain(name string) bool {
	first, _, _ := strings.Cut(strings.ToLower(name), "-")
	return word.Among(first, " amd anaconda anaconda3 aocc apptainer cce clang cmake conda cpe cray craype cuda gcc gnu intel libfabric llvm lumi"+
		" miniconda miniconda3 miniforge miniforge3 ninja partition prgenv python rocm singularity ucx ")
}
