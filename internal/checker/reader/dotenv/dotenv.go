// Package dotenv reads .env files, as Compose does.
package dotenv

import (
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

// Read is the [fact.Reader] of a .env file, whose one launch is a process that gets its variables.
func Read(r *fact.Recorder, f *fact.File) error {
	x, p := interpolate.New(r), Parser{Format: anyReader}
	for _, e := range p.Parse(x, f) {
		x.Record(e, fact.Straight)
	}
	x.Launch(fact.Launch{Program: "environment", At: f.Start(), Role: fact.Program, Open: p.Open}, p.Env, nil)
	return x.Err()
}

// Parser reads one file after another into one environment.
type Parser struct {
	Format interpolate.Syntax
	// Outer has the variables that a reference prefers to those of the files. It may be nil.
	Outer func(name string) value.Text

	Env interpolate.Env
	// Open says why Env may lack something.
	Open value.Reason
}

// The parts of a line.
const (
	blanks = `[ \t\r\v\f\x{a0}\x{feff}]*`
	end    = blanks + `(?:#.*)?$`
	name   = `(?:export[ \t]+)?(?P<name>[\w.[\]-]+)` + blanks

	double    = `"(?P<double>(?s:\\.|[^"\\])*)"` + end
	single    = `'(?P<single>(?:\\.|[^'\\\n])*)'` + end
	shellWord = `'(?P<shell>[^'\n]*(?:'\\''[^'\n]*)*)'$` // 'it'\''s', as "export --format env" wrote it at 6c51a14
	multiline = `'(?P<single>(?s:\\.|[^'\\])*)'` + end
	goesOn    = `(?P<more>(?:".*"|'.*').+)` // past its closing quote
	unclosed  = `(?P<open>["'].*)`

	quoted = double + `|` + single + `|` + shellWord + `|` + multiline + `|` + goesOn + `|` + unclosed
	bare   = `(?P<bare>.*?)` + blanks
)

// line matches the start of one: a name with its sign, a name alone, a comment, or any other text.
var line = lazy.Regexp(`(?m)\A(?:\n|` + blanks + `)*(?:` + name + `(?:(?P<sign>=|: )|` + end + `)|` + end + `|(?P<other>.+))`)

// Each format matches what follows the sign, and names the value for its quotes.
var (
	// Compose is that of a file which is known to be for no shell. Only a space starts a comment, and not in "X= # none".
	Compose = lazy.Regexp(`(?m)\A` + blanks + `(?:` + quoted + `|` + bare + `(?: #.*)?$)`)
	// Raw is Compose's format with no quotes and no references.
	Raw       = lazy.Regexp(`(?P<raw>.*)`)
	anyReader = lazy.Regexp(`(?m)\A(?:[ \t]+#.*|` + blanks + `(?:` + quoted + `|` + bare + `(?:[ \t]#.*)?$))`)
)

var syntaxes = map[string]interpolate.Syntax{
	"bare": interpolate.Dotenv, "double": interpolate.DotenvDouble,
	"single": interpolate.DotenvSingle, "shell": interpolate.ShellSingle,
}

// Parse returns each line that gives a value. It records claims and gaps, and leaves the assignments to its caller.
func (p *Parser) Parse(x *interpolate.Expander, f *fact.File) (assigned []interpolate.Entry) {
	for c := f.WholeUnix().Cursor(); c.Rest() != "" && x.Err() == nil; {
		_, _, groups := c.Groups(line())
		e := interpolate.Named(groups["name"], nil)
		switch other := groups["other"]; {
		case other != nil && p.Open.Cause == "":
			p.Open = x.Gap(fact.UnknownLine, other.At(), value.UnreadCode.At(other.At()))
			continue
		case e.Name == "":
			continue
		case groups["sign"] != nil:
			e = p.value(x, e, c)
		default:
			x.Claim(e.At, fact.PassesOn)
			if own := p.Env.Lookup(e.Name); own != nil && own.Equal(p.lookup(e.Name)) { // it is only exported
				continue
			}
			e = e.Inherit(p.lookup(e.Name))
		}
		p.Env.Set(e)
		assigned = append(assigned, e)
	}
	return assigned
}

func (p *Parser) lookup(name string) value.Text {
	if p.Outer != nil && p.Outer(name) != nil {
		return p.Outer(name)
	}
	return p.Env.Lookup(name)
}

// value gives an entry what follows the sign.
func (p *Parser) value(x *interpolate.Expander, e interpolate.Entry, c *value.Cursor) interpolate.Entry {
	_, _, groups := c.Groups(p.Format())
	for kind, text := range groups {
		e.Text = interpolate.Placed(text, e.At)
		switch kind {
		case "raw":
		case "more":
			e.Text = value.Unknown(value.Dialect.Of("text after its closing quote", text.At()))
		case "open":
			e.Text = x.Unclosed("quote", text.At())
		case "shell":
			x.Gap(fact.ShellQuotes, e.Text.At(), value.Reason{})
			fallthrough
		default:
			e = x.Expand(e, syntaxes[kind], p.lookup)
		}
	}
	return e
}
