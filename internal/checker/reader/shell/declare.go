package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/state"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// declarer is one export, declare, typeset, local or readonly.
type declarer struct {
	*process
	command string
	on, off string // the letters of the options so far, after a - and after a +
	// bare holds the names with no value that came last, and assigned the last name that had one.
	bare     []value.Text
	assigned value.Text
	after    int // how many words have come since that
}

func (p *process) declaration(c *syntax.DeclClause) {
	d, e := &declarer{process: p, command: c.Variant.Value}, &p.expand
	var words []value.Text // bash expands every argument before it assigns any
	for _, a := range c.Args {
		switch {
		case a.Name == nil:
			p.checkDollar(a.Value)
			words = append(words, e.Fields(a.Value)...)
		case a.Naked:
			words = append(words, p.src.Literal(a.Name))
		case a.Array != nil || a.Index != nil: // the options before it say what kind of array it is
			d.words(words...)
			words = nil
			d.assign(p.src.Literal(a.Name), func() state.Binding { return e.Assignment(a) })
		default:
			last := *a // of N={1,2}
			if a.Value != nil {
				all := e.Braces(a.Value)
				last.Value = all[len(all)-1]
				if len(all) > 1 {
					p.notSet(fact.LastOfBraces, p.src.Literal(a.Name), "")
				}
			}
			words = append(words, value.Concat([]value.Text{p.src.Literal(a.Name), e.Assignment(&last).Text()}, "="))
		}
	}
	d.words(words...)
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
		case name.Is(value.OwnExport):
			d.vars.Respell()
		case !name.Known():
			d.ledger.Escape(arg)
			d.vars.UnknownName(name)
		case strings.HasPrefix(word, "-"):
			d.on += word[1:]
		case strings.HasPrefix(word, "+"):
			d.off += word[1:]
		case d.has("f") && (d.command == "export" || d.has("x")):
			d.vars.Mark(word+"()", state.Exported, 0)
		case d.has("fFp"):
			d.ledger.Claim(name, fact.Reads)
		case word == "" && len(d.bare) > 0:
			d.notSet(fact.SpacedAssignment, d.bare[len(d.bare)-1], "")
			d.bare = nil
		case !assigns && d.isValueWithoutSign(word):
		case !syntax.ValidName(word):
			first, _, _ := name.Cut(" ") // what follows a space may be a secret
			d.notSet(fact.BadName, first, "")
		case assigns:
			d.assign(name, func() state.Binding { return state.Holding(t, state.Defined) })
		default:
			d.ledger.Claim(name, fact.PassesOn)
			d.declare(word, func(state.Attributes) {})
			d.bare = append(d.bare, name)
		}
	}
}

func (d *declarer) assign(name value.Text, evaluate func() state.Binding) {
	d.checkSplitName(append(d.bare, name))
	d.declare(name.String(), func(given state.Attributes) {
		b := evaluate()
		b.Attributes |= given & (state.Exported | state.Reference)
		d.expand.Assign(name, b)
	})
	d.bare, d.assigned, d.after = nil, name, 0
}

var attributes = map[rune]state.Attributes{
	'A': state.Associative, 'i': state.Integer, 'l': state.Recased, 'u': state.Recased, 'n': state.Reference,
	'r': state.ReadOnly, 'x': state.Exported,
}

// declare applies the options to a name: some before assign gives it a value, and the others after.
func (d *declarer) declare(name string, assign func(given state.Attributes)) {
	var given, taken state.Attributes
	for _, letter := range d.on {
		given |= attributes[letter]
	}
	switch {
	case d.command == "export" && d.has("n") || strings.Contains(d.off, "x"):
		given, taken = given&^state.Reference, state.Exported
	case d.command == "export":
		given |= state.Exported
	case d.command == "readonly":
		given |= state.ReadOnly
	case !d.has("g"):
		d.makeLocal(d.vars.Cell(name))
	}
	if first := given &^ (state.ReadOnly | state.Exported); first != 0 {
		d.vars.Mark(name, first, state.Outside)
	}
	assign(given)
	for _, b := range d.vars.Get(name).Values {
		if target := b.Text().String(); b.Has(state.Reference) && syntax.ValidName(target) {
			d.vars.Mark(target, given&state.Exported, taken)
		}
	}
	d.vars.Mark(name, given&(state.ReadOnly|state.Exported), taken)
}
