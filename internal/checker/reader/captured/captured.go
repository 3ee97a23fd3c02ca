// Package captured reads an environment that a program wrote down: the output of "env",
// "env -0" or "export -p", or the JSON of rocshmem-env.
package captured

import (
	"slices"
	"strings"
	"unicode"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// entry is a variable of a file, or else a stray line, which has no name.
type entry struct {
	name, text string
	at         value.Span // of all of its lines
	// unknown says why the text may not be the value.
	unknown value.Cause
}

// Read is a [fact.Reader]. It records one launch.
func Read(r *fact.Recorder, f *fact.File) error {
	entries, err := entriesOf(f.File)
	if isJSON(f.File) {
		entries, r.Stored, err = readJSON(f.File)
	}
	if err != nil {
		return err
	}
	launch := fact.Launch{Program: "environment", At: f.Start(), Role: fact.Job}
	// A name within a value or a function is no setting. Those on stray lines are left to the scanner.
	unclaimed := value.Span{File: f.Name}
	for _, e := range entries {
		if e.name == "" {
			unclaimed.End = e.at.Start
			r.Claim(unclaimed, fact.Reads)
			unclaimed.Start = e.at.End
		} else if r.Follows(e.name) { // one that is set again is still checked: the file may hold several dumps
			v := e.variable(f.Text)
			r.Assign(fact.Assignment{Variable: v, Path: fact.Indirect})
			if earlier, has := launch.Get(v.Name); has && !earlier.Same(v) {
				why := value.Reason{Subject: "a process with no label"}
				r.Gaps = append(r.Gaps, fact.Gap{Kind: fact.TwoValues, At: v.At, Name: v.Name, Why: why})
			}
			launch.Set(v)
		}
	}
	unclaimed.End = len(f.Text)
	r.Claim(unclaimed, fact.Reads)
	r.Launches = append(r.Launches, launch)
	return nil
}

func (e entry) variable(source string) fact.Variable {
	name, rest := e.at, e.at
	if i := strings.Index(source[e.at.Start:e.at.End], e.name+"="); i >= 0 {
		name.Start += i
		name.End = name.Start + len(e.name)
		rest.Start = name.End + 1
	}
	v := value.Of(value.Computed(e.text, rest))
	switch why := (value.Reason{Cause: e.unknown, At: e.at}); e.unknown {
	case value.NextLine:
		v = v.Join(value.Of(value.Unknown(why)), why)
	case value.WasUnresolved:
		v = value.Of(value.Unknown(why))
	}
	return fact.Variable{Name: e.name, At: name, Value: v}
}

func fail(file string, line int, what string) error {
	return &fact.Error{Reason: value.Reason{Cause: value.Syntax, Subject: what, At: value.Span{File: file, Line: line}}}
}

// nulSeparated reads the output of "env -0". The places of its entries stand for lines.
func nulSeparated(f textfile.File) ([]entry, error) {
	var entries []entry
	unprintable := func(c rune) bool { return !unicode.IsPrint(c) || c == unicode.ReplacementChar }
	for i, pair := range strings.Split(f.Text, "\x00") {
		switch name, text, ok := strings.Cut(pair, "="); {
		case i > 0 && strings.Trim(pair, "\r\n") == "": // an editor, or a process that changed its title, leaves such
		case !ok || name == "" || strings.ContainsFunc(name, unprintable):
			return nil, fail(f.Name, i+1, "this is not NAME=value, so this is a binary file and not the output of env -0")
		default:
			entries = append(entries, entry{name: name, text: text, at: value.Span{File: f.Name, Line: i + 1}})
		}
	}
	return entries, nil
}

// syntaxOf returns Declared for the output of "export -p", and else Plain.
func syntaxOf(text string) Kind {
	first, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if _, ok := cutKeyword([]byte(first)); ok {
		return Declared
	}
	return Plain
}

// entriesOf leaves out blank lines and the bodies of functions.
func entriesOf(f textfile.File) ([]entry, error) {
	if f.IsBinary() {
		return nulSeparated(f)
	}
	// If only some lines end in a carriage return, it belongs to their values.
	crlf := strings.Contains(f.Text, "\n") && strings.Count(f.Text, "\n") == strings.Count(f.Text, "\r\n")
	var entries []entry
	var p Parser
	syntax, at, offset := syntaxOf(f.Text), value.Span{File: f.Name}, 0
	for i, line := range strings.Split(f.Text, "\n") {
		if !p.Open() || p.open.name == nil {
			at.Line, at.Start = i+1, offset
		}
		end := offset + len(line)
		if crlf {
			line = strings.TrimSuffix(line, "\r")
		}
		at.End, offset = offset+len(line), end+1
		switch kind, name, text := p.Line([]byte(line)); {
		case kind == syntax:
			entries = append(entries, entry{name: string(name), text: string(text), at: at})
		case kind != Inside && strings.TrimSpace(line) != "":
			if syntax == Plain && len(entries) > 0 && line[0] != '#' { // it may be more of the value, or other output
				entries[len(entries)-1].unknown = value.NextLine
			}
			entries = append(entries, entry{text: line, at: at})
		}
	}
	if p.Open() && p.open.name != nil {
		return nil, fail(f.Name, at.Line, "a quote is never closed")
	}
	return entries, nil
}

var (
	// setByShell are variables that people do not write down.
	setByShell = []string{"_", "SHLVL", "PWD", "OLDPWD", "LS_COLORS", "SSH_CONNECTION"}
	// setByLogin are in most environments, and in few files that people write.
	setByLogin = []string{"PATH", "HOME", "SHELL", "HOSTNAME", "LOGNAME", "TERM"}
)

// Recognize reports whether the content of f is clearly a captured environment, and not a
// script or a .env file that someone wrote.
func Recognize(f textfile.File) bool {
	if isJSON(f) {
		return isOurs(f.Text)
	}
	start, syntax := strings.TrimSpace(f.Text), syntaxOf(f.Text)
	if !f.IsBinary() && syntax == Plain && nameOf([]byte(start[:min(len(start), 1<<10)])) == nil {
		return false
	}
	entries, err := entriesOf(f)
	signs, needed := 0, 2
	for _, e := range entries {
		switch plain := !strings.ContainsAny(e.text, "$`\"'"); { // PATH=$PATH:/opt is no sign
		case e.name == "" && (syntax == Declared || strings.HasPrefix(e.text, "export ") || e.text[0] == '#'):
			return false
		case e.name == "": // a command, unless a shell surely wrote the rest
			needed = 5
		case strings.HasPrefix(e.name, "BASH_FUNC_"), plain && slices.Contains(setByShell, e.name):
			signs += 2
		case plain && slices.Contains(setByLogin, e.name):
			signs++
		}
	}
	return err == nil && (f.IsBinary() || signs >= needed || syntax == Declared && strings.HasPrefix(start, "declare "))
}
