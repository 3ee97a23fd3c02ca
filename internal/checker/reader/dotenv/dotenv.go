// Package dotenv reads .env files, as Compose does.
package dotenv

import (
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

// Read is the [fact.Reader] of a .env file, whose one launch is a process that gets its variables.
func Read(r *fact.Recorder, f *fact.File) error {
	x := interpolate.New(r)
	var p Parser
	for _, e := range p.Parse(x, f) {
		x.Record(e, fact.Straight)
	}
	x.Launch(fact.Launch{Program: "environment", At: interpolate.Start(f), Role: fact.Program, Open: p.Open}, p.Env, nil)
	return x.Err()
}

// Parser reads one file after another into one environment.
type Parser struct {
	// Compose means that the files are known to be for Compose, and for no shell.
	Compose bool
	// Raw is Compose's format with no quotes and no references.
	Raw bool
	// Outer has the variables that a reference prefers to those of the files. It may be nil.
	Outer func(name string) value.Text

	Env interpolate.Env
	// Open says why Env may lack something.
	Open value.Reason
}

const blanks = " \t\r\v\f\u00a0\ufeff"

// Parse returns each line that gives a value. It records claims and gaps, and leaves the assignments to its caller.
func (p *Parser) Parse(x *interpolate.Expander, f *fact.File) (assigned []interpolate.Entry) {
	for c := interpolate.Source(f).Cursor(); c.Rest() != "" && x.Err() == nil; {
		c.While(blanks + "\n")
		at := c.Here()
		if c.Accept("export ") || c.Accept("export\t") {
			c.While(blanks)
		}
		name := c.While(interpolate.NameChars + ".-[]")
		c.While(blanks)
		e := interpolate.Named(name, nil)
		switch {
		case name == nil && atEnd(c):
			x.ClaimAll(c.Until("\n"), fact.Comment)
			continue
		case atEnd(c):
			x.ClaimAll(name, fact.PassesOn)
			if own := p.Env.Lookup(e.Name); own != nil && own.Equal(p.lookup(e.Name)) { // it is only exported
				continue
			}
			e = e.Inherit(p.lookup(e.Name))
		case name != nil && (c.Accept("=") || strings.HasPrefix(c.Rest(), ": ") && c.Accept(":")):
			text, syntax := p.value(x, c)
			e = x.Expand(interpolate.Named(name, text), syntax, p.lookup)
		default:
			c.Until("\n")
			if p.Open == (value.Reason{}) {
				p.Open = x.Gap(fact.UnknownLine, at, value.UnreadCode.At(at))
			}
			continue
		}
		p.Env.Set(e)
		assigned = append(assigned, e)
	}
	return assigned
}

// atEnd reports whether a line has no more than a comment left.
func atEnd(c *value.Cursor) bool { return c.Rest() == "" || c.Rest()[0] == '\n' || c.Rest()[0] == '#' }

func (p *Parser) lookup(name string) value.Text {
	if p.Outer != nil && p.Outer(name) != nil {
		return p.Outer(name)
	}
	return p.Env.Lookup(name)
}

// The syntax of a value, by its quotes.
var (
	sequence = interpolate.Sequence
	bare     = interpolate.Syntax{
		sequence("$$", "$"), interpolate.Placeholder("$((", "))", value.ShellOnly),
		interpolate.Placeholder("$(", ")", value.ShellOnly), interpolate.Placeholder("`", "`", value.ShellOnly),
		interpolate.Reference,
	}
	double = append(interpolate.Syntax{
		sequence(`\a`, "\a"), sequence(`\b`, "\b"), sequence(`\f`, "\f"), sequence(`\n`, "\n"),
		sequence(`\r`, "\r"), sequence(`\t`, "\t"), sequence(`\v`, "\v"),
		sequence(`\\`, `\`), sequence(`\"`, `"`), sequence("\\`", "`"), sequence(`\$`, "$"),
	}, bare...)
	single = interpolate.Syntax{sequence(`\'`, "'")}
)

// value takes what follows the equals sign, and returns it without its quotes.
func (p *Parser) value(x *interpolate.Expander, c *value.Cursor) (value.Text, interpolate.Syntax) {
	if p.Raw {
		return c.Until("\n"), nil
	}
	spaced := c.While(blanks) != nil
	at := c.Here()
	line, _, _ := strings.Cut(c.Rest(), "\n")
	if !strings.HasPrefix(line, `"`) && !strings.HasPrefix(line, "'") {
		line, _, _ = strings.Cut(line, " #")
		if !p.Compose { // to Compose, neither a tab nor the blank in "X= # none" starts a comment
			line, _, _ = strings.Cut(line, "\t#")
			if spaced && atEnd(c) {
				line = ""
			}
		}
		return c.Take(len(strings.TrimRight(line, blanks))), bare
	}
	size := len(quoted().FindString(c.Rest()))
	if size != len(line) && shellQuoted().MatchString(line) {
		x.Gap(fact.ShellQuotes, at, value.Reason{})
		return c.Take(len(line)).Unquoted(), interpolate.Syntax{sequence(`'\''`, "'")}
	}
	if size == 0 {
		return x.Unclosed("a quote", c.Until("\n")), nil
	}
	text := c.Take(size).Unquoted()
	c.While(blanks)
	switch {
	case !atEnd(c):
		c.Until("\n")
		return value.Unknown(value.Dialect.Of("text after its closing quote", at)), nil
	case line[0] == '"':
		return text, double
	}
	return text, single
}

var (
	quoted = lazy.Regexp(`(?s)^"(\\.|[^"\\])*"|^'(\\.|[^'\\])*'`)
	// shellQuoted matches a shell's word in single quotes. The files that 6c51a14 wrote with
	// "export --format env" hold such words, and must keep opening.
	shellQuoted = lazy.Regexp(`^'[^']*'(\\''[^']*')*$`)
)
