//go:build linux

package kernel

import (
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/text/cxx"
)

// entryCall makes a kernel that was queued before a failure do nothing after it. A
// driver cannot take a launch back, and holding launches on the host would leave
// the GPU idle between any two.
const entryCall = " ::rs::enter();"

// entries finds the bodies of kernels. It maps each word that begins a kernel's
// declaration to true: __global__, and the macros that stand for such a beginning.
type entries map[string]bool

func newEntries() entries { return entries{"__global__": true} }

// declaration follows the tokens from such a word to the kernel's body.
type declaration struct {
	open  bool
	depth int // of parentheses
	last  string
}

// next reports whether a token opens a kernel's body.
func (d *declaration) next(text string, starts entries) (body bool) {
	switch {
	case starts[text]:
		*d = declaration{open: true}
	case text == "(":
		d.depth++
	case text == ")":
		d.depth--
		d.open = d.open && d.depth >= 0
	case text == "{":
		body = d.open && d.depth == 0 && (d.last == ")" || d.last == "noexcept")
		d.open = false
	case text == ";", text == "}", text == "__device__", text == "__host__":
		d.open = false
	}
	d.last = text
	return body
}

// guard returns code with entryCall at the start of each kernel, on the same line.
func (e entries) guard(code string) string {
	var out strings.Builder
	var outer, inMacro declaration
	var directive []string // the first tokens of a line that starts with #
	endLine := func() {
		if inMacro.open {
			e[directive[2]] = true
		}
		directive, inMacro = nil, declaration{}
	}
	copied := 0
	for _, t := range cxx.Split(code) {
		if t.StartsLine {
			endLine()
		}
		text, body := t.Text, false
		switch {
		case directive == nil && text != "#":
			body = outer.next(text, e)
		case len(directive) < 3:
			directive = append(directive, text)
		case directive[1] == "define":
			body = inMacro.next(text, e)
		}
		if body {
			out.WriteString(code[copied:t.End()] + entryCall)
			copied = t.End()
		}
	}
	endLine()
	return out.String() + code[copied:]
}
