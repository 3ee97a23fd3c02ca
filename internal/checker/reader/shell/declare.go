package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/environ"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/ledger"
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
	d, e := &declarer{process: p, command: c.Variant.Value}, p.expander()
	// Bash expands every argument before it assigns any.
	var steps []func()
	later := func(words ...value.Text) { steps = append(steps, func() { d.words(words) }) }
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
	if len(c.Args) == 0 || strings.Contains(d.on, "p") || len(c.Args) == 1 && d.on != "" {
		p.printUnknown()
		if p.substituting {
			p.ledger.Listed = p.because(value.ListedNames, c)
		}
	}
	p.m.Status = state.Yes
}

func (d *declarer) has(letters string) bool { return strings.ContainsAny(d.on, letters) }
func (d *declarer) exports() bool           { return d.command == "export" || d.has("x") }

// words takes arguments that were not assignments until they were expanded.
func (d *declarer) words(args []value.Text) {
	for _, arg := range args {
		name, t, assigns := arg.Cut("=")
		if !assigns {
			d.checkRestOfValue(arg)
		}
		switch word := name.String(); {
		case name.Reason().Cause == value.OwnExport:
			d.respell()
		case !name.Known():
			d.ledger.Hand(arg)
			d.vars.UnknownName(name)
		case strings.HasPrefix(word, "-"):
			d.on += word[1:]
		case strings.HasPrefix(word, "+"):
			d.off += word[1:]
		case d.has("f") && d.exports():
			d.functions.export(word)
		case d.has("fFp"):
			d.ledger.Claim(name, fact.Reads)
			d.printUnknown()
		case word == "" && len(d.bare) > 0:
			d.notSet(fact.SpacedAssignment, d.bare[len(d.bare)-1], "")
		case !syntax.ValidName(word):
			if words := name.Split(" \t\n", ""); len(words) > 0 { // what follows a space may be a secret
				d.notSet(fact.BadName, words[0], "")
			}
		case assigns:
			d.assign(name, func() environ.Binding { return environ.Scalar(t) })
		default:
			d.ledger.Claim(name, fact.PassesOn)
			d.declare(word)
			d.finish(word)
			d.bare = append(d.bare, name)
		}
	}
}

// notSet records a line that was meant to set a name, if that is like a setting's.
func (p *process) notSet(why fact.FlawKind, name value.Text, subject string) bool {
	if p.ledger.LikeSetting(name.String()) {
		p.ledger.Flaw(fact.Flaw{Kind: why, Name: name.String(), At: name.At(), Subject: subject})
	}
	return p.ledger.LikeSetting(name.String())
}

// checkDollar records a word such as $N=v.
func (p *process) checkDollar(word *syntax.Word) {
	name, isParameter := word.Parts[0].(*syntax.ParamExp)
	if !isParameter || name.Param == nil || name.Exp != nil || name.Excl || len(word.Parts) < 2 {
		return
	}
	if rest, isLiteral := word.Parts[1].(*syntax.Lit); isLiteral && strings.HasPrefix(rest.Value, "=") && p.ledger.IsSetting(name.Param.Value) {
		p.notSet(fact.DollarName, p.src.Literal(name.Param), "")
	}
}

// checkSplitName records words that would be the name of a setting with _ for each space.
func (p *process) checkSplitName(words []value.Text) bool {
	for ; len(words) > 1; words = words[1:] {
		if whole := value.Concat(words, "_").String(); p.ledger.MayBeSetting(whole) && p.ledger.IsSetting(whole) {
			p.ledger.Flaw(fact.Flaw{Kind: fact.SplitName, Name: words[0].String(), At: words[0].At(), Subject: whole})
			return true
		}
	}
	return false
}

// checkRestOfValue records the b of "export NAME=a b", unless it may be a variable to export.
func (d *declarer) checkRestOfValue(arg value.Text) {
	name, word := d.assigned, arg.String()
	d.assigned = nil
	if d.command != "export" || !d.ledger.IsSetting(name.String()) || !arg.Known() || strings.TrimSpace(word) == "" {
		return
	}
	isList := strings.HasSuffix(d.vars.Get(name.String()).Values[0].Text().String(), ",")
	fromOutside := (word == strings.ToUpper(word) || strings.HasSuffix(word, "_proxy")) && !isList // as PATH and http_proxy are
	if syntax.ValidName(word) && (fromOutside || d.ledger.Follows(word) || d.src.Names(word) || d.vars.Get(word).Any(environ.IsDefined)) {
		return
	}
	d.ledger.Flaw(fact.Flaw{Kind: fact.CutAtSpace, Name: name.String(), At: name.At()})
}

func (d *declarer) assign(name value.Text, evaluate func() environ.Binding) {
	const longestName = 8 // in words
	d.checkSplitName(append(d.bare[max(len(d.bare)-longestName, 0):], name))
	d.declare(name.String())
	b := evaluate()
	if d.exports() {
		b.Attributes |= environ.Exported
	}
	if d.command != "export" && d.has("n") {
		b.Attributes |= environ.Reference
	}
	d.expander().Assign(name, b)
	d.finish(name.String())
	d.bare, d.assigned = nil, name
}

// declare applies the options that hold for the value which comes with them.
func (d *declarer) declare(name string) {
	if d.command != "export" && d.command != "readonly" && !d.has("g") {
		d.makeLocal(name)
	}
	var given environ.Attributes
	for letter, attribute := range map[string]environ.Attributes{"A": environ.Associative, "i": environ.Integer, "lu": environ.Recased} {
		if d.has(letter) {
			given |= attribute
		}
	}
	if d.command != "export" && d.has("n") {
		given |= environ.Reference
	}
	if given == 0 {
		return
	}
	d.vars.Change(name, func(b environ.Binding) environ.Binding {
		if given.Has(environ.Associative) && !b.Has(environ.Associative) {
			b.Items = nil
		}
		b.Attributes = b.Attributes&^environ.Outside | given
		return b
	})
}

// finish applies the options that hold from then on.
func (d *declarer) finish(name string) {
	var given, taken environ.Attributes
	if d.command == "readonly" || d.has("r") {
		given = environ.ReadOnly
	}
	if d.command == "export" && d.has("n") || strings.Contains(d.off, "x") {
		taken = environ.Exported
	} else if d.exports() {
		given |= environ.Exported
	}
	names := []string{name}
	for _, b := range d.vars.Get(name).Values {
		if target := b.Text().String(); b.Has(environ.Reference) && syntax.ValidName(target) {
			names = append(names, target)
		}
	}
	for _, name := range names {
		if !d.vars.Get(name).Any(func(b environ.Binding) bool { return !b.Has(given) || b.Attributes&taken != 0 }) {
			continue
		}
		d.vars.Change(name, func(b environ.Binding) environ.Binding {
			b.Attributes = b.Attributes&^taken | given
			if b.Has(environ.Followed | environ.Exported) {
				d.ledger.Export(ledger.Place{Name: name, At: b.At})
			}
			return b
		})
	}
}
