package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/environ"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/state"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// declarer is one export, declare, typeset, local or readonly.
type declarer struct {
	*process
	command string
	on, off string // the letters of the options so far, after a - and after a +
	// bare holds the names with no value that came last, and assigned the name that had a value, if that came last.
	bare     []value.Text
	assigned value.Text
}

func (p *process) declaration(c *syntax.DeclClause) {
	d, e := &declarer{process: p, command: c.Variant.Value}, &p.expand
	var steps []func() // bash expands every argument before it assigns any
	later := func(words ...value.Text) { steps = append(steps, func() { d.words(words...) }) }
	for _, a := range c.Args {
		switch {
		case a.Name == nil:
			p.checkDollar(a.Value)
			later(e.Fields(a.Value)...)
		case a.Naked:
			later(p.src.Literal(a.Name))
		case a.Array != nil || a.Index != nil: // its options say what kind of array it is
			steps = append(steps, func() { d.assign(p.src.Literal(a.Name), func() environ.Binding { return e.Assignment(a) }) })
		case a.Value != nil && len(e.Braces(a.Value)) > 1:
			for _, word := range e.Braces(a.Value) {
				later(value.Concat([]value.Text{p.src.Literal(a.Name), e.Word(word)}, "="))
			}
		default:
			b := e.Assignment(a)
			steps = append(steps, func() { d.assign(p.src.Literal(a.Name), func() environ.Binding { return b }) })
		}
	}
	for _, step := range steps {
		step()
	}
	if len(c.Args) == 0 || d.has("fFp") || len(c.Args) == 1 && d.on != "" {
		p.listVariables(p.src.At(c))
	}
	p.m.SetStatus(state.Yes)
}

func (d *declarer) has(letters string) bool { return strings.ContainsAny(d.on, letters) }

// words takes arguments that were not assignments until they were expanded.
func (d *declarer) words(args ...value.Text) {
	for _, arg := range args {
		name, t, assigns := arg.Cut("=")
		if !assigns {
			d.checkRestOfValue(arg)
		}
		switch word := name.String(); {
		case name.Reason().Cause == value.OwnExport:
			d.vars.Respell()
		case !name.Known():
			d.ledger.Hand(arg)
			d.vars.UnknownName(name)
		case strings.HasPrefix(word, "-"):
			d.on += word[1:]
		case strings.HasPrefix(word, "+"):
			d.off += word[1:]
		case d.has("f") && (d.command == "export" || d.has("x")):
			d.exported[word] = true
		case d.has("fFp"):
			d.ledger.Claim(name, fact.Reads)
		case word == "" && len(d.bare) > 0:
			d.notSet(fact.SpacedAssignment, d.bare[len(d.bare)-1], "")
		case !syntax.ValidName(word):
			first, _, _ := name.Cut(" ") // what follows a space may be a secret
			d.notSet(fact.BadName, first, "")
		case assigns:
			d.assign(name, func() environ.Binding { return environ.Scalar(t) })
		default:
			d.ledger.Claim(name, fact.PassesOn)
			d.declare(word, func(environ.Attributes) {})
			d.bare = append(d.bare, name)
		}
	}
}

func (d *declarer) assign(name value.Text, evaluate func() environ.Binding) {
	d.checkSplitName(append(d.bare, name))
	d.declare(name.String(), func(given environ.Attributes) {
		b := evaluate()
		b.Attributes |= given & (environ.Exported | environ.Reference)
		d.expand.Assign(name, b)
	})
	d.bare, d.assigned = nil, name
}

var attributes = map[rune]environ.Attributes{
	'A': environ.Associative, 'i': environ.Integer, 'l': environ.Recased, 'u': environ.Recased, 'n': environ.Reference,
	'r': environ.ReadOnly, 'x': environ.Exported,
}

// declare applies the options to a name: some before assign gives it a value, and the others after.
func (d *declarer) declare(name string, assign func(given environ.Attributes)) {
	var given, taken environ.Attributes
	for _, letter := range d.on {
		given |= attributes[letter]
	}
	switch {
	case d.command == "export" && d.has("n") || strings.Contains(d.off, "x"):
		given, taken = given&^environ.Reference, environ.Exported
	case d.command == "export":
		given |= environ.Exported
	case d.command == "readonly":
		given |= environ.ReadOnly
	case !d.has("g"):
		d.makeLocal(name)
	}
	if first := given &^ (environ.ReadOnly | environ.Exported); first != 0 {
		d.vars.Mark(name, first, environ.Outside)
	}
	assign(given)
	for _, b := range d.vars.Get(name).Values {
		if target := b.Text().String(); b.Has(environ.Reference) && syntax.ValidName(target) {
			d.vars.Mark(target, given&environ.Exported, taken)
		}
	}
	d.vars.Mark(name, given&(environ.ReadOnly|environ.Exported), taken)
}
