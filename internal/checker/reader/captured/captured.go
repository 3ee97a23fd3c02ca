// Package captured reads an environment that a program wrote down: the output of "env",
// "env -0" or "export -p", or the JSON of rocshmem-env.
package captured

import (
	"sort"
	"strings"
	"unicode"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// Read is a [fact.Reader]. It records one launch.
func Read(r *fact.Recorder, f *fact.File) error {
	e := environment{Recorder: r, file: f, index: map[string]int{}}
	var err error
	switch {
	case f.IsBinary():
		err = e.nulSeparated()
	case isJSON(f.Text):
		err = e.document()
	default:
		err = e.lines()
	}
	if err != nil {
		return err
	}
	// A name within a value or a function is no setting. Those on stray lines have their gaps.
	r.Claim(value.Span{File: f.Name, End: len(f.Text)}, fact.Reads)
	r.Launches = append(r.Launches, fact.Launch{Program: "environment", At: e.line(1), Role: fact.Job, Env: e.vars})
	return nil
}

// environment gathers the variables of one file.
type environment struct {
	*fact.Recorder
	file  *fact.File
	vars  []fact.Variable
	index map[string]int // into vars
}

func (e *environment) line(number int) value.Span { return value.Span{File: e.file.Name, Line: number} }

// set gives a variable its value. One that it replaces is still checked: the file may hold several dumps.
func (e *environment) set(name string, at value.Span, v value.Value) {
	variable := fact.Variable{Name: name, At: at, Value: v}
	e.Assign(fact.Assignment{Variable: variable, Path: fact.Indirect})
	if i, known := e.index[name]; known {
		e.vars[i] = variable
		return
	}
	e.index[name], e.vars = len(e.vars), append(e.vars, variable)
}

func (e *environment) fail(line int, what string) error {
	return &fact.Error{Reason: value.Reason{Cause: value.Syntax, Subject: what, At: e.line(line)}}
}

// nulSeparated reads the output of "env -0". The places of its entries stand for lines.
func (e *environment) nulSeparated() error {
	entries, bad := splitAtNul(e.file.Text)
	if bad > 0 {
		return e.fail(bad, "this is not NAME=value, so this is a binary file and not the output of env -0")
	}
	for i, entry := range entries {
		if name, text, ok := strings.Cut(entry, "="); ok && e.Follows(name) {
			e.set(name, e.line(i+1), value.Of(value.Computed(text, e.line(i+1))))
		}
	}
	return nil
}

// splitAtNul also returns the place of the first entry that is no variable, or 0.
func splitAtNul(text string) (entries []string, bad int) {
	unprintable := func(c rune) bool { return !unicode.IsPrint(c) || c == unicode.ReplacementChar }
	for entry := range strings.SplitSeq(strings.TrimSuffix(text, "\x00"), "\x00") {
		name, _, ok := strings.Cut(entry, "=")
		// An editor, or a process that changed its title, leaves blank entries.
		blank := len(entries) > 0 && strings.Trim(entry, "\r\n") == ""
		if !blank && (!ok || name == "" || strings.ContainsFunc(name, unprintable)) {
			return nil, len(entries) + 1
		}
		entries = append(entries, entry)
	}
	return entries, 0
}

// entry is a variable or a stray line of the output of "env" or "export -p".
type entry struct {
	name, text string     // a stray line has no name
	at         value.Span // of all of its lines
}

// entriesOf leaves out blank lines and functions. unclosed is the line of a quote that does not end, or 0.
func entriesOf(f textfile.File, only syntaxOf) (entries []entry, unclosed int) {
	// If only some lines end in a carriage return, it belongs to their values.
	crlf := strings.Contains(f.Text, "\n") && strings.Count(f.Text, "\n") == strings.Count(f.Text, "\r\n")
	p := Parser{only: only}
	at, offset, number := value.Span{File: f.Name}, 0, 0
	for whole := range strings.Lines(f.Text) {
		line := strings.TrimSuffix(whole, "\n")
		if crlf {
			line = strings.TrimSuffix(line, "\r")
		}
		number++
		if p.statement == nil {
			at.Line, at.Start = number, offset
		}
		at.End, offset = offset+len(line), offset+len(whole)
		switch kind, name, text := p.Line([]byte(line)); {
		case kind == Variable:
			entries = append(entries, entry{string(name), string(text), at})
		case kind == Other && strings.TrimSpace(line) != "":
			entries = append(entries, entry{text: f.Text[at.Start:at.End], at: at})
		}
	}
	if p.statement != nil {
		return entries, at.Line
	}
	return entries, 0
}

func syntaxOfText(text string) syntaxOf {
	first, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if _, ok := cutKeyword([]byte(first)); ok {
		return exports
	}
	return env
}

// lines reads the output of "env" or "export -p".
func (e *environment) lines() error {
	only := syntaxOfText(e.file.Text)
	entries, unclosed := entriesOf(e.file.File, only)
	if unclosed > 0 {
		return e.fail(unclosed, "a quote is never closed")
	}
	for i, entry := range entries {
		if entry.isStray() {
			e.stray(entry.at)
		}
		if entry.name == "" || !e.Follows(entry.name) {
			continue
		}
		name, text := e.spans(entry)
		v := value.Of(text)
		// In the output of env, a stray line may be more of the value, or other output.
		if only == env && i+1 < len(entries) && entries[i+1].isStray() {
			why := value.Reason{Cause: value.NextLine, At: entries[i+1].at}
			v = v.Join(value.Of(value.Unknown(why)), why)
		}
		e.set(entry.name, name, v)
	}
	return nil
}

func (e entry) isStray() bool {
	return e.name == "" && !strings.HasPrefix(strings.TrimSpace(e.text), "#")
}

// spans finds the name of a variable, and its value, within its lines.
func (e *environment) spans(v entry) (name value.Span, text value.Text) {
	source := e.file.Text[v.at.Start:v.at.End]
	name, rest := v.at, v.at
	name.Start += max(strings.Index(source, v.name+"="), 0)
	name.End = name.Start + len(v.name)
	rest.Start = min(name.End+1, rest.End)
	switch written := e.file.Text[rest.Start:rest.End]; {
	case written == v.text:
		return name, value.Literal(v.text, rest)
	case len(written) == len(v.text)+2 && written[1:len(written)-1] == v.text:
		rest.Start, rest.End = rest.Start+1, rest.End-1
		return name, value.Literal(v.text, rest).With(value.Quoted)
	}
	return name, value.Computed(v.text, rest)
}

// stray records a gap for each setting on a line that is not a variable.
func (e *environment) stray(line value.Span) {
	mentions := e.file.Mentions
	first := sort.Search(len(mentions), func(i int) bool { return mentions[i].Start >= line.Start })
	for i := first; i < len(mentions) && mentions[i].Start < line.End; i++ {
		if name := e.file.Text[mentions[i].Start:mentions[i].End]; e.Follows(name) {
			e.Gaps = append(e.Gaps, fact.Gap{Kind: fact.StrayLine, At: mentions[i], Name: name})
		}
	}
}
