package captured

import (
	"strings"
	"unicode"

	"github.com/rocshmem-go/rocshmem/internal/checker/job"
)

// pair cuts NAME=value. A name in an environment need not be a shell's.
func pair(s string) (name, text string, ok bool) {
	name, text, ok = strings.Cut(s, "=")
	odd := func(c rune) bool {
		return !isNameRune(c) && !strings.ContainsRune("%().:+-/", c) && !unicode.IsLetter(c)
	}
	return name, text, ok && name != "" && !strings.ContainsFunc(name, odd)
}

// nulSeparated reads the output of "env -0". Ordinals stand for lines.
func (r *reader) nulSeparated(text string) error {
	n := 0
	for entry := range strings.SplitSeq(strings.TrimSuffix(text, "\x00"), "\x00") {
		n++
		if n > 1 && strings.Trim(entry, "\r\n") == "" { // left by an editor, or by a process that changed its title
			continue
		}
		name, value, ok := strings.Cut(entry, "=")
		if !ok || name == "" || strings.ContainsFunc(name, func(c rune) bool { return !unicode.IsPrint(c) || c == unicode.ReplacementChar }) {
			return job.Errorf(r.pos(n), "is not NAME=value, so this is a binary file and not the output of env -0")
		}
		r.set(r.variable(name, value, n))
	}
	return nil
}

// entry is a line of the output of env.
type entry struct {
	text string
	line int
}

// entries leaves out blank lines, and the bodies of functions.
func entries(text string) []entry {
	all := strings.Split(text, "\n")
	lastBrace := -1
	for i, line := range all {
		if line == "}" {
			lastBrace = i
		}
	}
	var kept []entry
	for i := 0; i < len(all); i++ {
		if strings.TrimSpace(all[i]) == "" {
			continue
		}
		kept = append(kept, entry{all[i], i + 1})
		if i < lastBrace && opensFunction(all[i]) {
			i = functionEnd(all, i)
		}
	}
	return kept
}

func opensFunction(line string) bool {
	_, text, ok := pair(line)
	return ok && strings.HasPrefix(text, "() {")
}

// functionEnd returns the index of the last line of the function that starts at
// lines[start], or start if it has no end.
func functionEnd(lines []string, start int) int {
	_, value, _ := pair(lines[start])
	f := OpenFunction(value)
	for i := start + 1; i < len(lines); i++ {
		if !f.Takes(lines[i]) {
			return i - 1
		} else if f.Closed() {
			return i
		}
	}
	return start
}

// env reads the output of "env". A line that is no variable continues the value
// before it, or is other output in the same log; there is no telling which.
func (r *reader) env(text string) {
	last := -1 // the variable on the line before, in r.vars
	for _, e := range entries(text) {
		name, value, ok := pair(e.text)
		if ok {
			r.set(r.variable(name, value, e.line))
			if last, ok = r.index[name]; !ok {
				last = -1
			}
			continue
		}
		if strings.HasPrefix(strings.TrimSpace(e.text), "#") {
			continue
		}
		r.stray(e.text, e.line)
		if last >= 0 {
			v := &r.vars[last]
			v.Unresolved, v.Maybe, v.Text = "may go on in the next line", append(v.Maybe, v.Value), ""
		}
		last = -1
	}
}

func isEnv(text string) bool {
	var signs evidence
	variables, others := 0, 0
	for _, e := range entries(text) {
		name, value, ok := pair(e.text)
		switch {
		case !ok && (variables == 0 || strings.HasPrefix(e.text, "export ") || e.text[0] == '#'):
			return false
		case !ok:
			others++
		case setByShell(name) && opensFunction(e.text) || !strings.ContainsAny(value, "$`\"'"):
			signs.add(name)
			fallthrough
		default:
			variables++
		}
	}
	// Lines of other kinds are commands, unless a shell surely wrote the rest.
	return signs.enough() && (others == 0 || signs >= 5)
}
