package dotenv

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

const (
	maxDepth    = 32               // of ${A:-${B:-...}}
	maxExpanded = textfile.MaxSize // bytes, from all the references of a file
	needsShell  = "has an expansion that works only when a shell sources the file"
)

// expand replaces references, and escapes too if s was in double quotes. If the
// text cannot be known, why says so in words that follow a variable's name.
func (r *reader) expand(s string, quoted bool, depth int) (text, why string, err error) {
	if depth > maxDepth {
		return "", "", fmt.Errorf("references nest deeper than the limit of %d", maxDepth)
	}
	var b strings.Builder
	for s != "" {
		part, n := s[:1], 1
		switch {
		case s[0] == '\\' && quoted && len(s) > 1:
			part, n = s[:2], 2
			if i := strings.IndexByte("abfnrtv\\\"$`", s[1]); i >= 0 {
				part = "\a\b\f\n\r\t\v\\\"$`"[i : i+1]
			}
		case strings.HasPrefix(s, "$(("):
			why = "has arithmetic, which works only when a shell sources the file"
		case s[0] == '`' || strings.HasPrefix(s, "$("):
			why = "depends on a command, which runs only when a shell sources the file"
		case strings.HasPrefix(s, "$$"):
			n = 2
		case strings.HasPrefix(s, "${"):
			if n = closingBrace(s) + 1; n == 0 {
				return "", "has a ${ that is never closed", nil
			}
			part, why, err = r.braced(s[2:n-1], quoted, depth)
		case s[0] == '$' && span(s[1:], "_") > 0:
			n = 1 + span(s[1:], "_")
			part, why, err = r.lookup(s[1:n])
		}
		if why != "" || err != nil {
			return "", why, err
		}
		b.WriteString(part)
		s = s[n:]
	}
	return b.String(), "", nil
}

// braced expands what stands between ${ and }.
func (r *reader) braced(s string, quoted bool, depth int) (text, why string, err error) {
	name := s[:span(s, "_")]
	if name == "" {
		return "", needsShell, nil
	}
	text, why, err = r.lookup(name)
	_, set := r.index[name]
	if name == s || err != nil || set && why != "" {
		return text, why, err
	}
	operator, colon := strings.CutPrefix(s[len(name):], ":")
	set = set && (!colon || text != "")
	if operator == "" || !strings.ContainsAny(operator[:1], "-=+?") {
		return "", needsShell, nil
	}
	switch op := operator[0]; {
	case op == '+' && !set:
		return "", "", nil
	case op != '+' && set:
		return text, "", nil
	case op == '?':
		return "", cmp.Or(why, "needs $"+name+", which is empty"), nil
	}
	return r.expand(operator[1:], quoted, depth+1)
}

func (r *reader) lookup(name string) (text, why string, err error) {
	i, ok := r.index[name]
	if !ok || r.vars[i].Unresolved != "" {
		return "", "depends on $" + name, nil
	}
	if r.expanded += len(r.vars[i].Text); r.expanded > maxExpanded {
		return "", "", fmt.Errorf("references expand to more than the limit of %d MiB", maxExpanded>>20)
	}
	return r.vars[i].Text, "", nil
}

// closingBrace returns the index of the brace that closes the first in s, or -1.
func closingBrace(s string) int {
	open := 0
	for i := range len(s) {
		switch s[i] {
		case '{':
			open++
		case '}':
			if open--; open == 0 {
				return i
			}
		}
	}
	return -1
}
