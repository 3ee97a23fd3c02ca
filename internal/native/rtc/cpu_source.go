//go:build linux

package rtc

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/text/cxx"
)

// The functions here read the preprocessor's output, since macros may declare anything.

// entry defines the hipx_kernel of a function.
func entry(symbol, function string) string {
	return fmt.Sprintf("\n#line 1 \"the launch of a kernel\"\nextern \"C\" const hipx_kernel %s = hipx_describe<%s>(%[2]s);\n", symbol, function)
}

// entries defines the hipx_kernel of each kernel that is neither a template nor overloaded.
func entries(tokens cxx.Tokens) string {
	var scopes []string // for each open brace, what it adds to the names within
	definitions := map[string]int{}
	start := 0 // of the declaration in hand
	for i, t := range tokens {
		switch t.Text {
		case "{":
			scopes, start = append(scopes, scopeOf(tokens[start:i])), i+1
		case "}":
			scopes, start = scopes[:max(len(scopes)-1, 0)], i+1
		case ";":
			start = i + 1
		case "__global__":
			name, defined := declared(tokens[i+1:])
			name = strings.Join(scopes, "") + name
			if slices.Contains(scopes, templateScope) || slices.ContainsFunc(tokens[start:i], is("template", "friend")) {
				definitions[name] += 2 // a plain kernel of that name is then overloaded
			} else if defined {
				definitions[name]++
			}
		}
	}
	var code strings.Builder
	for _, name := range slices.Sorted(maps.Keys(definitions)) {
		if definitions[name] == 1 {
			code.WriteString(entry(entryPrefix+strings.ReplaceAll(name, "::", "$"), "::"+name))
		}
	}
	return code.String()
}

// templateScope is that of a class template, whose kernels exist only in its instances.
const templateScope = "<>::"

// scopeOf returns "a::b::" for the head of a namespace or class a::b, and "" for any other.
func scopeOf(head cxx.Tokens) string {
	if slices.ContainsFunc(head, is("template")) {
		return templateScope
	}
	at := slices.IndexFunc(head, is("namespace", "class", "struct", "union"))
	name := ""
	for i := at + 1; at >= 0 && i < len(head); i++ {
		switch t := head[i]; {
		case t.Text == "__attribute__" || t.Text == "alignas":
			i = head.After(i+1) - 1
		case t.Text == "[": // an attribute
			i += max(slices.IndexFunc(head[i:], is("]")), 0)
		case t.Text == ":" && head.Text(i+1) == ":":
			i++
		case t.Text == ":" || t.Text == "final" || t.Text == "#":
			return name
		case t.IsWord():
			name += t.Text + "::"
		}
	}
	return name
}

// declared returns the name of the function whose declaration follows, and whether it has a body.
func declared(tokens cxx.Tokens) (name string, defined bool) {
	for i := 0; i < len(tokens) && tokens[i].Text != ";"; i++ {
		switch tokens[i].Text {
		case "{":
			return name, name != ""
		case "(":
			if name == "" && !slices.Contains([]string{"__attribute__", "alignas", "decltype"}, tokens.Text(i-1)) {
				name = tokens.Text(i - 1)
				for j := i - 1; tokens.Text(j-1) == ":" && tokens.Text(j-2) == ":"; j -= 3 {
					name = tokens.Text(j-3) + "::" + name
				}
			}
			i = tokens.After(i) - 1
		}
	}
	return name, false
}

// An edit puts text in the place of a token. None adds a line.
type edit struct {
	token cxx.Token
	text  string
}

// adapt returns code with what a GPU does by itself spelled out for the CPU.
func adapt(code string, tokens cxx.Tokens) string {
	return apply(code, slices.Concat(bindDynamicShared(tokens), yieldInSpins(tokens), inlineSpecializations(tokens)))
}

func apply(code string, edits []edit) string {
	slices.SortFunc(edits, func(a, b edit) int { return a.token.Start - b.token.Start })
	var out strings.Builder
	copied := 0
	for _, e := range edits {
		if e.token.Start >= copied {
			out.WriteString(code[copied:e.token.Start] + e.text)
			copied = e.token.End()
		}
	}
	return out.String() + code[copied:]
}

func is(texts ...string) func(cxx.Token) bool {
	return func(t cxx.Token) bool { return slices.Contains(texts, t.Text) }
}

// bindDynamicShared makes each "extern __shared__ T name[];" a reference to the
// block's dynamic shared memory.
func bindDynamicShared(tokens cxx.Tokens) (edits []edit) {
	for i, t := range tokens {
		if t.Text != "extern" {
			continue
		}
		end := i + slices.IndexFunc(tokens[i:], is(";", "{"))
		if end < i || !slices.ContainsFunc(tokens[i:end], is("__shared__")) {
			continue
		}
		for j := i + 2; j < end; j++ {
			if tokens[j].Text == "[" && tokens.Text(j+1) == "]" {
				name := tokens[j-1]
				edits = append(edits, edit{t, "static"}, edit{name, "(&" + name.Text + ")"}, edit{tokens[end], " = hipx_dynamic_shared();"})
			}
		}
	}
	return edits
}

// inlineSpecializations lets the compiler skip each "template <> __device__" function
// that no kernel calls, as a GPU's does. Macros often define hundreds.
func inlineSpecializations(tokens cxx.Tokens) (edits []edit) {
	for i, t := range tokens {
		if t.Text == "__device__" && tokens.Text(i-3)+tokens.Text(i-2)+tokens.Text(i-1) == "template<>" {
			head := tokens[i : i+max(slices.IndexFunc(tokens[i:], is("(", ";")), 0)]
			if !slices.ContainsFunc(head, is("inline", "__attribute__")) {
				edits = append(edits, edit{t, "inline"})
			}
		}
	}
	return edits
}

// yieldInSpins lets a block's other threads run during each while loop whose condition
// may read a volatile variable, since it may be waiting for one of them.
func yieldInSpins(tokens cxx.Tokens) (edits []edit) {
	volatile := map[string]bool{"volatile": true}
	for i, t := range tokens {
		if t.Text == "volatile" {
			if end := i + slices.IndexFunc(tokens[i:], is(";", ",", "=", "[", "(", ")", ">")); end > i && tokens[end-1].IsWord() {
				volatile[tokens[end-1].Text] = true
			}
		}
		if t.Text != "while" || tokens.Text(i+1) != "(" {
			continue
		}
		condition := tokens[i+2 : max(tokens.After(i+1), i+2)]
		if slices.ContainsFunc(condition, func(t cxx.Token) bool { return volatile[t.Text] }) && !mayDeclare(condition) {
			edits = append(edits, edit{tokens[i+1], "(hipx_spinning(), "})
		}
	}
	return edits
}

// mayDeclare reports whether a condition starts as "int n = " or "auto *p = " does.
func mayDeclare(condition cxx.Tokens) bool {
	at := slices.IndexFunc(condition, is("=", "{", "(", "[", "!"))
	return at >= 2 && condition[at-1].IsWord() && (condition[at].Text == "{" || condition[at].Text == "=" && condition.Text(at+1) != "=")
}
