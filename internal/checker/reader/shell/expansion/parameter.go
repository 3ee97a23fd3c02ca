package expansion

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/environ"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/files"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// parameter is the value of one before any operator applies.
type parameter struct {
	items   []value.Text
	list    bool // it has [@] or [*]
	set     bool
	outside bool
}

func one(t value.Text) parameter { return parameter{items: []value.Text{t}, set: true} }

func (e *Expander) parameter(f *fields, p *syntax.ParamExp, q quoting) {
	switch {
	case p.Param == nil:
		f.add(value.Unknown(e.reason(value.Expression, "", p)))
		return
	case p.Names != 0:
		e.namesWith(f, p)
		return
	}
	v := e.lookUp(p)
	if p.Exp != nil && p.Exp.Op <= syntax.AssignUnsetOrNull && e.conditional(f, p, &v, q) {
		return
	}
	if v.outside {
		v.items = []value.Text{value.Unknown(e.reason(value.Outside, p.Param.Value, p))}
	}
	items := e.operate(p, v)
	if v.list && (p.Param.Value == "*" || index(p) == "*") && (q >= double || f.separators == "") {
		separator := " "
		if ifs := e.Vars.Get("IFS").Values[0]; ifs.Has(environ.Defined) {
			separator = ifs.Text().Slice(0, 1).String()
		}
		items, v.list = []value.Text{value.Concat(items, separator)}, false
	}
	if len(items) == 0 && !v.list {
		items = []value.Text{nil}
	}
	for i, item := range items {
		if i > 0 {
			f.end()
		}
		if v.list && q >= double { // an unknown item may stand for several
			f.with(value.Borrowed, func() { f.add(item) })
		} else {
			f.addExpansion(item, q, value.Borrowed)
		}
	}
}

// namesWith expands ${!PREFIX@}, with which a script passes all settings on.
func (e *Expander) namesWith(f *fields, p *syntax.ParamExp) {
	if p.Param.Value == "" || !e.Ledger.MayBeSetting(p.Param.Value) {
		f.add(value.Unknown(e.reason(value.Operator, p.Param.Value, p)))
		return
	}
	for _, name := range slices.Sorted(slices.Values(e.Ledger.Names())) {
		if strings.HasPrefix(name, p.Param.Value) && e.Vars.Pick(name).Has(environ.Defined) {
			f.end()
			f.add(value.Computed(name, e.Script.At(p)).With(value.Borrowed))
		}
	}
}

func index(p *syntax.ParamExp) string {
	if word, ok := p.Index.(*syntax.Word); ok {
		return word.Lit()
	}
	return ""
}

func (e *Expander) lookUp(p *syntax.ParamExp) parameter {
	name, list := p.Param.Value, index(p) == "@" || index(p) == "*"
	if p.Excl && !list {
		target := e.lookUp(&syntax.ParamExp{Dollar: p.Dollar, Rbrace: p.Rbrace, Param: p.Param})
		t := value.Concat(target.items, " ")
		if !syntax.ValidName(t.String()) {
			why := e.reason(value.IndirectName, name, p)
			e.Ledger.Listed = why
			return one(value.Unknown(why))
		}
		name = t.String()
		e.Ledger.Claim(t, fact.Reads)
	}
	if position, err := strconv.Atoi(name); err == nil && position > 0 || name == "@" || name == "*" || name == "#" {
		return e.argument(p, position)
	}
	b := e.Vars.Pick(name)
	switch {
	case b.Has(environ.Outside):
		if t, special := e.Shell.Special(name, e.Script.At(p)); special {
			return one(t)
		}
		return parameter{outside: true, list: list}
	case list && p.Excl:
		return parameter{items: e.keys(b, p), list: true, set: true}
	case list:
		return parameter{items: b.Items, list: true, set: len(b.Items) > 0}
	case p.Index == nil:
		return item(b.Items, 0)
	case !b.Has(environ.Associative) && !environ.Counted(b.Items):
		return one(uncounted(b.Items))
	}
	i, why := e.subscript(b, p.Index)
	if why == (value.Reason{}) {
		return item(b.Items, i)
	}
	if i, chosen := e.Machine.Choose(len(b.Items)+1, why); chosen && i < len(b.Items) { // any may be meant, so each is checked
		return item(b.Items, i)
	}
	return one(value.Unknown(why))
}

func (e *Expander) argument(p *syntax.ParamExp, position int) parameter {
	name, args := p.Param.Value, e.Vars.PickArguments()
	switch {
	case args.Has(environ.Outside):
		return one(value.Unknown(e.reason(value.Argument, "the argument $"+name, p)))
	case name == "@" || name == "*":
		return parameter{items: args.Items, list: true, set: len(args.Items) > 0}
	case name == "#" && environ.Counted(args.Items):
		return one(value.Computed(strconv.Itoa(len(args.Items)), e.Script.At(p)))
	case name == "#" || !environ.Counted(args.Items[:min(position-1, len(args.Items))]):
		return one(uncounted(args.Items))
	}
	return item(args.Items, position-1)
}

func item(items []value.Text, i int) parameter {
	if i < 0 || i >= len(items) {
		return parameter{}
	}
	return one(items[i])
}

// uncounted returns the first item that may be any number of words.
func uncounted(items []value.Text) value.Text {
	return items[slices.IndexFunc(items, environ.MayBeWords)]
}

func (e *Expander) keys(b environ.Binding, p *syntax.ParamExp) []value.Text {
	switch {
	case b.Has(environ.Associative):
		return b.Keys
	case !environ.Counted(b.Items):
		return []value.Text{uncounted(b.Items)}
	}
	keys := make([]value.Text, len(b.Items))
	for i := range keys {
		keys[i] = value.Computed(strconv.Itoa(i), e.Script.At(p))
	}
	return keys
}

// conditional applies the operators - = + and ?, and reports whether that gave the whole result.
func (e *Expander) conditional(f *fields, p *syntax.ParamExp, v *parameter, q quoting) bool {
	op, whole := p.Exp.Op, value.Concat(v.items, " ")
	if op == syntax.ErrorUnset || op == syntax.ErrorUnsetOrNull {
		if op == syntax.ErrorUnsetOrNull && whole.Size() == 0 && !v.outside && !v.list { // the script goes on only if a user fills it in
			why := e.reason(value.Outside, p.Param.Value, p)
			e.Vars.Forget(e.Script.Literal(p.Param), why)
			*v = one(value.Unknown(why))
		}
		return false
	}
	orNull := op == syntax.AlternateUnsetOrNull || op == syntax.DefaultUnsetOrNull || op == syntax.AssignUnsetOrNull
	alternate := op == syntax.AlternateUnset || op == syntax.AlternateUnsetOrNull
	present := v.set && (!orNull || whole.Size() > 0)
	switch {
	case whole.String() == value.Hole && !files.IsPlace(whole[0]):
		way, chosen := 0, false
		if p.Exp.Word != nil && e.Script.Code(p.Exp.Word) != `""` { // an empty default adds nothing to check
			way, chosen = e.Machine.Choose(2, whole.Reason())
		}
		if !chosen {
			f.addExpansion(whole, q, value.Borrowed)
			return true
		}
		present = way == 0
	case present && !alternate && p.Exp.Word != nil && e.Ledger.Follows(p.Param.Value):
		present = !e.Machine.TryUnreached() // the default of a setting is checked even where it is not used
	}
	e.Machine.Taint.Default = e.Machine.Taint.Default || v.outside
	switch {
	case present && !alternate:
		return false
	case op == syntax.AssignUnset || op == syntax.AssignUnsetOrNull:
		*v = one(e.unsplit(p.Exp.Word, q).With(value.Default))
		e.Vars.Assign(e.Script.Literal(p.Param), environ.Scalar(v.items[0]))
		return false
	case q >= double && !v.list:
		f.add(nil)
	}
	if present == alternate && p.Exp.Word != nil {
		f.with(value.Default, func() { e.parts(f, p.Exp.Word.Parts, max(q, operand)) })
	}
	return true
}
