// Package dotenv reads .env files, as Compose does.
package dotenv

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Read is the [fact.Reader] of a .env file, whose one launch is a process that gets its variables.
func Read(r *fact.Recorder, f *fact.File) error {
	x := interpolate.New(r)
	file, err := Parse(x, f, Options{})
	if err != nil {
		return err
	}
	for _, e := range file.Assigned {
		x.Record(e, fact.Straight)
	}
	launch := fact.Launch{Program: "environment", At: interpolate.Start(f), Role: fact.Program, Open: file.Open}
	launch.Env = slices.DeleteFunc(file.Env.Variables(), func(v fact.Variable) bool { return !r.Follows(v.Name) })
	r.Launches = append(r.Launches, launch)
	return nil
}

// File is what a .env file says.
type File struct {
	Env interpolate.Env
	// Assigned has each line that gives a value, in order.
	Assigned []interpolate.Entry
	// Open names the first line that is not understood.
	Open value.Reason
}

// Options say what a file is for, and which variables it may refer to beside its own.
type Options struct {
	// Compose means that the file is known to be for Compose, and for no shell.
	Compose bool
	// Raw is Compose's format with no quotes and no references.
	Raw     bool
	Outer   interpolate.Lookup // these win over the file's own; it may be nil
	Earlier interpolate.Lookup // those of the files before it; it may be nil
}

// Parse reads f. It records claims and gaps, and leaves the assignments to its caller.
// An error of syntax is returned and not kept in x, since the file may be only one of a source's.
func Parse(x *interpolate.Expander, f *fact.File, options Options) (*File, error) {
	p := parser{Options: options, Cursor: interpolate.Source(f).Cursor(), x: x}
	if f.IsBinary() {
		p.Until(value.Hole)
		return nil, syntaxError("it has a NUL byte", p.Here())
	}
	for p.Rest() != "" && x.Err() == nil {
		p.While(blanks)
		switch {
		case p.Accept("\n"), p.Rest() == "":
		case p.Rest()[0] == '#':
			x.ClaimAll(p.Until("\n"), fact.Comment)
		case p.Raw:
			p.rawLine()
		default:
			if err := p.line(); err != nil {
				return nil, err
			}
		}
	}
	return &p.file, x.Err()
}

func syntaxError(what string, at value.Span) error {
	return &fact.Error{Reason: value.Reason{Cause: value.Syntax, Subject: what, At: at}}
}

const blanks = " \t\r\v\f\u00a0\ufeff"

type parser struct {
	Options
	*value.Cursor
	x    *interpolate.Expander
	file File
}

func (p *parser) rawLine() {
	at := p.Here()
	switch name, text, assigned := p.Until("\n").Cut("="); {
	case name.Size() == 0 || strings.ContainsAny(name.String(), blanks):
		p.notUnderstood(at)
	case assigned:
		p.assign(name, text)
	default:
		p.inherit(name)
	}
}

// line reads one line, and those that its quotes span.
func (p *parser) line() error {
	at := p.Here()
	if p.Accept("export ") || p.Accept("export\t") {
		p.While(blanks)
	}
	name := p.While(interpolate.NameChars + ".-[]")
	p.While(blanks)
	switch rest := p.Rest(); {
	case name != nil && (strings.HasPrefix(rest, "=") || strings.HasPrefix(rest, ": ")):
		p.Take(1)
		text, err := p.value(interpolate.Entry{Name: name.String(), At: name.At()})
		p.assign(name, text)
		return err
	case name != nil && (rest == "" || rest[0] == '\n' || rest[0] == '#'):
		p.inherit(name)
	default:
		p.Until("\n")
		p.notUnderstood(at)
	}
	return nil
}

func (p *parser) assign(name, text value.Text) {
	e := interpolate.Entry{Name: name.String(), At: name.At(), Text: interpolate.Placed(text, name.At())}
	p.file.Env.Set(e)
	p.file.Assigned = append(p.file.Assigned, e)
}

// inherit takes a line that is only a name.
func (p *parser) inherit(name value.Text) {
	p.x.ClaimAll(name, fact.PassesOn)
	text, set := p.lookup(name.String())
	if !set {
		p.assign(name, value.Unknown(value.Reason{Cause: value.Inherited, At: name.At()}))
	} else if own, has := p.file.Env.Get(name.String()); !has || !own.Text.Equal(text) {
		p.assign(name, text)
	}
}

func (p *parser) notUnderstood(at value.Span) {
	if p.file.Open == (value.Reason{}) {
		p.file.Open = p.x.Gap(fact.UnknownLine, at, value.Reason{Cause: value.UnreadCode, At: at})
	}
}

func (p *parser) lookup(name string) (value.Text, bool) {
	for _, get := range [...]interpolate.Lookup{p.Outer, p.file.Env.Lookup, p.Earlier} {
		if get == nil {
			continue
		}
		if text, ok := get(name); ok {
			return text, true
		}
	}
	return nil, false
}

// shellQuoted matches a shell's word in single quotes. The files that 6c51a14 wrote with
// "export --format env" hold such words, and must keep opening.
var shellQuoted = regexp.MustCompile(`^'[^']*'(\\''[^']*')*$`)

// value reads what follows the equals sign.
func (p *parser) value(of interpolate.Entry) (value.Text, error) {
	spaced := p.While(blanks) != nil
	at := p.Here()
	line, _, _ := strings.Cut(p.Rest(), "\n")
	switch {
	case strings.HasPrefix(line, "#") && spaced && !p.Compose: // to Compose, "X= # none" is not empty
		return nil, nil
	case !strings.HasPrefix(line, `"`) && !strings.HasPrefix(line, "'"):
		return p.expand(of, p.uncommented(), nil), nil
	case closingQuote(line) != len(line)-1 && shellQuoted.MatchString(line):
		p.x.Gap(fact.ShellQuotes, at, value.Reason{})
		return unescape(p.Until("\n").Slice(1, len(line)-1), map[string]string{`'\''`: "'"}), nil
	}
	end := closingQuote(p.Rest())
	if end < 0 {
		return nil, syntaxError("a quote is never closed", at)
	}
	text := p.Take(end+1).Slice(1, end)
	p.While(blanks)
	switch {
	case p.Rest() != "" && p.Rest()[0] != '\n' && p.Rest()[0] != '#':
		p.Until("\n")
		return value.Unknown(value.Reason{Cause: value.Dialect, Subject: "text after its closing quote", At: at}), nil
	case line[0] == '"':
		return p.expand(of, text, escapes), nil
	}
	return unescape(text, map[string]string{`\'`: "'"}), nil
}

// uncommented takes a value up to its comment. To Compose, a tab starts none.
func (p *parser) uncommented() value.Text {
	line, _, _ := strings.Cut(p.Rest(), "\n")
	line, _, _ = strings.Cut(line, " #")
	if !p.Compose {
		line, _, _ = strings.Cut(line, "\t#")
	}
	return p.Take(len(strings.TrimRight(line, blanks)))
}

// closingQuote returns the index of the quote that closes s[0], or -1.
func closingQuote(s string) int {
	for i := 1; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case s[0]:
			return i
		}
	}
	return -1
}
