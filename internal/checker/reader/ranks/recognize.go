package ranks

import (
	"bytes"
	"regexp"

	"github.com/rocshmem-go/rocshmem/internal/checker/reader/captured"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/label"
)

// HeadSize is how much of a file Recognize needs.
const HeadSize = 64 << 10

var (
	// numberedKeys matches YAML that has numbers for the keys of a mapping.
	numberedKeys = regexp.MustCompile(`\A(?:[^ \n].*\n)*?[^ \n]+:\r?\n +\d+: `)
	nulSeparated = regexp.MustCompile(`\A[^\s=\[]+=[^\x00]*\x00`)
)

// Recognize reports whether decoded text is the start of a dump.
func Recognize(head []byte) bool {
	if bytes.HasPrefix(head, []byte("#!")) || bytes.IndexByte(head, 0) >= 0 && nulSeparated.Match(head) {
		return false
	}
	type tally struct{ lines, variables, code int }
	var all tally
	var styles [label.Kubectl + 1]tally
	_ = label.Scan(bytes.NewReader(head), func(line *label.Line) { // it fails only for a longer text
		var this tally
		if len(line.Text) > 0 || line.By.Style != label.None {
			this.lines = 1
		}
		if bytes.ContainsAny(line.Text, "={\x00") {
			this.code = 1
		}
		if line.By.Style != label.None && !line.Stderr {
			var p captured.Parser
			if kind, name, _ := p.Line(line.Text); kind == captured.Variable && inCapitals(name) {
				this.variables = 1
			}
		}
		for _, t := range []*tally{&all, &styles[line.By.Style]} {
			t.lines, t.variables, t.code = t.lines+this.lines, t.variables+this.variables, t.code+this.code
		}
	})
	best := label.None
	for style, t := range styles {
		if t.variables > styles[best].variables {
			best = label.Style(style)
		}
	}
	const plenty = 20
	own := styles[best]
	mostLines, noOtherCode := 2*own.lines > all.lines, own.variables > 1 && own.code == all.code
	switch best {
	case label.None:
		return false
	case label.Pdsh: // its label looks like a key of YAML, or a message's first word
		return own.variables >= plenty && mostLines || noOtherCode && 2*own.variables >= all.lines
	}
	return (mostLines || own.variables >= plenty || noOtherCode) && !numberedKeys.Match(head)
}
