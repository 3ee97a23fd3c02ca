package expansion

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/environ"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/files"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// parameter is the value of one before any operator applies. It is unset if it has no items.
type parameter struct {
	items   []value.Text
	list    bool // it has [@] or [*]
	outside bool
}

func one(t value.Text) parameter { return parameter{items: []value.Text{t}} }

func (e *Expander) parameter(f *fields, p *syntax.ParamExp, q quoting) {
	if p.Param == nil {
		f.add(e.unknown(value.Expression, "", p), 0)
		return
	}
	v := e.lookUp(p)
	isConditional := p.Exp != nil && p.Exp.Op <= syntax.AssignUnsetOrNull
	if isConditional && e.conditional(f, p, &v, q) {
		return
	}
	switch {
	case v.outside:
		v.items = []value.Text{e.unknown(value.Outside, p.Param.Value, p)}
	case len(v.items) == 0 && !v.list:
		v = one(nil)
	}
	if p.Length || p.Slice != nil || p.Repl != nil || p.Exp != nil && !isConditional {
		v.items = e.operate(p, v)
	}
	if v.list && (p.Param.Value == "*" || index(p) == "*" || p.Names == syntax.NamesPrefix) && (q >= double || f.separators == "") {
		separators := e.separators()
		v = one(value.Concat(v.items, separators[:min(len(separators), 1)]))
	}
	for i, item := range v.items {
		if i > 0 {
			f.end()
		}
		if v.list && q >= double { // an unknown item may stand for several
			f.add(item, value.Borrowed)
		} else {
			f.split(item, q, value.Borrowed)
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
	if p.Names != 0 {
		return e.namesWith(p)
	}
	if p.Excl && !list {
		target := value.Concat(e.lookUp(&syntax.ParamExp{Dollar: p.Dollar, Rbrace: p.Rbrace, Param: p.Param}).items, " ")
		if !syntax.ValidName(target.String()) {
			e.Ledger.Listed = e.unknown(value.IndirectName, name, p).Reason()
			return one(value.Unknown(e.Ledger.Listed))
		}
		name = target.String()
		e.Ledger.Claim(target, fact.Reads)
	}
	if name != "0" && strings.Trim(name, "0123456789@*#") == "" {
		return e.argument(p)
	}
	b := e.Vars.Pick(name)
	switch {
	case b.Has(environ.Outside):
		if t := e.Shell.Special(name, e.Script.At(p)); t != nil {
			return one(t)
		}
		return parameter{outside: true, list: list}
	case list && !p.Excl:
		return parameter{items: b.Items, list: true}
	case p.Index == nil:
		return item(b.Items, 0)
	case !b.Has(environ.Associative) && !environ.Counted(b.Items):
		return uncounted(b.Items)
	case list:
		keys := slices.Clip(b.Keys)
		for i := len(keys); i < len(b.Items); i++ {
			keys = append(keys, value.Computed(strconv.Itoa(i), e.Script.At(p)))
		}
		return parameter{items: keys, list: true}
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

// namesWith expands ${!PREFIX@}, with which a script passes all settings on.
func (e *Expander) namesWith(p *syntax.ParamExp) parameter {
	if p.Param.Value == "" || !e.Ledger.MayBeSetting(p.Param.Value) {
		return one(e.unknown(value.Operator, p.Param.Value, p))
	}
	names := parameter{list: true}
	for _, name := range slices.Sorted(slices.Values(e.Ledger.Names())) {
		if strings.HasPrefix(name, p.Param.Value) && e.Vars.Pick(name).Has(environ.Defined) {
			names.items = append(names.items, value.Computed(name, e.Script.At(p)))
		}
	}
	return names
}

func (e *Expander) argument(p *syntax.ParamExp) parameter {
	name, args := p.Param.Value, e.Vars.PickArguments()
	position, _ := strconv.Atoi(name)
	switch {
	case args.Has(environ.Outside):
		return one(e.unknown(value.Argument, "the argument $"+name, p))
	case name == "@" || name == "*":
		return parameter{items: args.Items, list: true}
	case name == "#" && environ.Counted(args.Items):
		return one(value.Computed(strconv.Itoa(len(args.Items)), e.Script.At(p)))
	case name == "#" || !environ.Counted(args.Items[:min(max(position-1, 0), len(args.Items))]):
		return uncounted(args.Items)
	}
	return item(args.Items, position-1)
}

func item(items []value.Text, i int) parameter {
	if i < 0 || i >= len(items) {
		return parameter{}
	}
	return parameter{items: items[i : i+1]}
}

// uncounted returns the first item that may be any number of words.
func uncounted(items []value.Text) parameter {
	return item(items, slices.IndexFunc(items, environ.MayBeWords))
}

// conditional applies the operators - = + and ?, and reports whether that gave the whole result.
func (e *Expander) conditional(f *fields, p *syntax.ParamExp, v *parameter, q quoting) bool {
	op, whole, word := p.Exp.Op.String(), value.Concat(v.items, " "), p.Exp.Word
	op, orNull := strings.CutPrefix(op, ":")
	present := len(v.items) > 0 && (!orNull || whole.Size() > 0)
	switch {
	case op == "?":
		if orNull && !present && !v.outside && !v.list { // the script goes on only if a user fills it in
			*v = one(e.unknown(value.Outside, p.Param.Value, p))
			e.Vars.Assign(e.Script.Literal(p.Param), environ.Scalar(v.items[0]))
		}
		return false
	case whole.String() == value.Hole && !files.IsPlace(whole[0]):
		way, chosen := 0, false
		if word != nil && e.Script.Code(word) != `""` { // an empty default adds nothing to check
			way, chosen = e.Machine.Choose(2, whole.Reason())
		}
		if !chosen {
			f.split(whole, q, value.Borrowed)
			return true
		}
		present = way == 0
	case present && op != "+" && word != nil && e.Ledger.Follows(p.Param.Value):
		present = !e.Machine.TryUnreached() // the default of a setting is checked even where it is not used
	}
	e.Machine.Taint.Default = e.Machine.Taint.Default || v.outside
	switch {
	case present && op != "+":
		return false
	case op == "=":
		*v = one(e.unsplit(word, q).With(value.Default))
		e.Vars.Assign(e.Script.Literal(p.Param), environ.Scalar(v.items[0]))
		return false
	}
	f.open = f.open || q >= double && !v.list
	if outer := f.traits; present == (op == "+") && word != nil {
		f.traits |= value.Default
		e.parts(f, word.Parts, max(q, operand))
		f.traits = outer
	}
	return true
}

// operate applies the operators that measure or change a value.
func (e *Expander) operate(p *syntax.ParamExp, v parameter) []value.Text {
	whole, at := value.Concat(v.items, ""), e.Script.At(p)
	unknown := []value.Text{e.unknown(value.Operator, p.Param.Value, p)}
	isDirname := p.Exp != nil && p.Exp.Op == syntax.RemSmallSuffix && e.pattern(p.Exp.Word) == "/*"
	switch place, counted := (files.Place{}).Locate(whole), v.list && environ.Counted(v.items); {
	case isDirname && !whole.Known() && place.Known():
		return []value.Text{place.Join("..").Text(at)}
	case counted && p.Length:
		return []value.Text{value.Computed(strconv.Itoa(len(v.items)), at)}
	case counted && p.Slice != nil:
		return e.sublist(p, v.items, unknown)
	case !whole.Known() && files.IsPlace(value.Unknown(whole.Reason())[0]):
		return unknown
	case !whole.Known():
		return []value.Text{value.Unknown(whole.Reason())}
	}
	operator, results := e.knownOperator(p), make([]value.Text, len(v.items))
	for i, item := range v.items {
		if operator == nil || item.Size() > maxOperand {
			return unknown
		}
		result, err := expand.Literal(&expand.Config{Env: expand.ListEnviron("v=" + item.String())}, wordOf(operator))
		if err != nil {
			return unknown
		}
		e.Machine.Spend(100 + len(result)/16)
		results[i] = value.Computed(result, at)
		if from := strings.Index(item.String(), result); from >= 0 && !p.Length { // a part keeps its spans
			results[i] = item.Slice(from, from+len(result))
		}
	}
	return results
}

func (e *Expander) sublist(p *syntax.ParamExp, items, unknown []value.Text) []value.Text {
	from, length := e.arithmetic(p.Slice.Offset), number{n: len(items)}
	if p.Slice.Length != nil {
		length = e.arithmetic(p.Slice.Length)
	}
	if p.Index == nil {
		from.n-- // arguments count from 1
	}
	if from.unknown != nil || length.unknown != nil || from.n < 0 || length.n < 0 {
		return unknown
	}
	items = items[min(from.n, len(items)):]
	return items[:min(length.n, len(items))]
}

// knownOperator returns p on a variable v, with nothing left in it to expand. It is nil if an operand
// is not known, and for the forms in which package expand differs from bash.
func (e *Expander) knownOperator(p *syntax.ParamExp) *syntax.ParamExp {
	operator, known := &syntax.ParamExp{Param: &syntax.Lit{Value: "v"}, Length: p.Length}, true
	integer := func(expr syntax.ArithmExpr) syntax.ArithmExpr {
		if expr == nil {
			return nil
		}
		n := e.arithmetic(expr)
		known = known && n.unknown == nil && n.n >= -maxOperand && n.n <= maxOperand
		return n.word()
	}
	switch {
	case p.Slice != nil:
		operator.Slice = &syntax.Slice{Offset: integer(p.Slice.Offset), Length: integer(p.Slice.Length)}
	case p.Repl != nil:
		glob, with := e.pattern(p.Repl.Orig), e.Word(p.Repl.With).String()
		operator.Repl = &syntax.Replace{All: p.Repl.All, Orig: literal(glob), With: wordOf(&syntax.SglQuoted{Value: with})}
		known = !strings.ContainsAny(glob, "("+value.Hole) && strings.IndexAny(glob, "#%") != 0 &&
			len(with) <= maxOperand && !strings.ContainsAny(with, "&"+value.Hole)
	case p.Exp != nil:
		glob := e.pattern(p.Exp.Word)
		operator.Exp = &syntax.Expansion{Op: p.Exp.Op, Word: literal(glob)}
		known = p.Exp.Op != syntax.OtherParamOps && !strings.ContainsAny(glob, `\(`+value.Hole)
	}
	if !known {
		return nil
	}
	return operator
}

func literal(s string) *syntax.Word { return wordOf(&syntax.Lit{Value: s}) }

// Assignment returns the value that one gives.
func (e *Expander) Assignment(a *syntax.Assign) environ.Binding {
	name, b := a.Name.Value, environ.Binding{Attributes: environ.Defined}
	if a.Append || a.Index != nil {
		old := e.Vars.Pick(name)
		if old.Text().Reason().Cause == value.TooLarge { // more would only fill it again
			return environ.Scalar(old.Text())
		}
		e.Machine.Spend(len(old.Items)/8 + len(old.Text())/4)
		b.Items, b.Keys, b.Attributes = slices.Clone(old.Items), slices.Clone(old.Keys), b.Attributes|old.Attributes&environ.Associative
	} else if a.Array != nil && e.Vars.May(name, environ.Associative) {
		b.Attributes |= environ.Associative
	}
	switch {
	case a.Array != nil:
		for _, element := range a.Array.Elems {
			if element.Index != nil {
				*e.element(&b, element.Index) = e.Word(element.Value)
			} else if element.Value != nil && !b.Has(environ.Associative) {
				b.Items = append(b.Items, e.Fields(element.Value)...)
			}
		}
	case a.Index != nil:
		t, element := e.Word(a.Value), e.element(&b, a.Index)
		if a.Append {
			t = slices.Concat(*element, t)
		}
		*element = t
	default:
		t := e.Word(a.Value)
		if cr := e.Script.CR(a); cr != nil && e.Ledger.LikeSetting(name) {
			t = slices.Concat(t, cr)
		}
		if len(b.Text()) > 0 {
			if e.Vars.May(name, environ.Integer) {
				t = slices.Concat(value.Computed("+", e.Script.At(a)), t)
			}
			t = slices.Concat(b.Text(), t)
		}
		return environ.Scalar(t)
	}
	return b
}

// Assign is [environ.Variables.Assign], but it works out the value of an integer variable.
func (e *Expander) Assign(name value.Text, b environ.Binding) {
	if len(b.Items) == 1 && e.Vars.May(name.String(), environ.Integer) {
		b.Items = []value.Text{e.evaluate(b.Text()).text(name.At())}
	}
	e.Vars.Assign(name, b)
}

// element returns the item of an array that a subscript names, which it adds if need be.
func (e *Expander) element(b *environ.Binding, index syntax.ArithmExpr) *value.Text {
	i, why := e.subscript(*b, index)
	switch known := why == (value.Reason{}); {
	case known && i >= 0 && i < len(b.Items):
		return &b.Items[i]
	case known && b.Has(environ.Associative):
		b.Keys = append(b.Keys, e.key(index))
	case !known || i != len(b.Items): // any number of items may lie between
		b.Items = append(b.Items, e.unknown(value.Expression, "", index))
		b.Keys, b.Attributes = nil, b.Attributes&^environ.Associative
	}
	b.Items = append(b.Items, nil)
	return &b.Items[len(b.Items)-1]
}

// subscript returns the place of an element, which may be out of range.
func (e *Expander) subscript(b environ.Binding, expr syntax.ArithmExpr) (int, value.Reason) {
	if b.Has(environ.Associative) {
		key := e.key(expr)
		return slices.IndexFunc(b.Keys, key.Equal), key.Reason()
	}
	n := e.arithmetic(expr)
	if n.n < 0 {
		n.n += len(b.Items)
	}
	return n.n, n.unknown.Reason()
}

// key reads a subscript as a string, though the parser has taken it for arithmetic.
func (e *Expander) key(expr syntax.ArithmExpr) value.Text {
	if word, ok := expr.(*syntax.Word); ok && word.Lit() == "" {
		return e.Word(word)
	}
	if strings.ContainsAny(e.Script.Code(expr), "$'\"\\`") {
		return e.unknown(value.Expression, "", expr)
	}
	return e.Script.Written(expr)
}
