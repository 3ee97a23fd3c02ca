package expansion

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/state"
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
	if v.list && (index(p) == "*" || p.Names == syntax.NamesPrefix) && (q >= double || f.separators == "") {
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

// index returns the subscript of p, where $@ and $* have themselves.
func index(p *syntax.ParamExp) string {
	if word, ok := p.Index.(*syntax.Word); ok {
		return word.Lit()
	}
	return p.Param.Value
}

func (e *Expander) count(n int, p *syntax.ParamExp) value.Text {
	return number{n: n}.text(e.Script.At(p))
}

func (e *Expander) lookUp(p *syntax.ParamExp) parameter {
	name, list := p.Param.Value, index(p) == "@" || index(p) == "*"
	if p.Names != 0 {
		return e.namesWith(p)
	}
	if p.Excl && !list {
		target := value.Concat(e.lookUp(&syntax.ParamExp{Dollar: p.Dollar, Rbrace: p.Rbrace, Param: p.Param}).items, " ")
		name = target.String()
		if !syntax.ValidName(name) {
			e.Ledger.Listed = value.IndirectName.Of(p.Param.Value, e.Script.At(p))
			return one(value.Unknown(e.Ledger.Listed))
		}
		e.Ledger.Show(target)
	}
	position, _ := strconv.Atoi(name)
	isArgument := position > 0 || strings.ContainsAny(name, "@*#")
	if isArgument {
		name = "@"
	}
	b := e.Vars.Pick(name)
	switch {
	case b.Has(state.Outside) && isArgument:
		return one(e.unknown(value.Argument, "the argument $"+p.Param.Value, p))
	case b.Has(state.Outside):
		if t := e.Shell.Special(name, e.Script.At(p)); t != nil {
			return one(t)
		}
		return parameter{outside: true, list: list}
	case list && !p.Excl:
		return parameter{items: b.Items, list: true}
	case p.Index == nil && p.Param.Value != "#":
		return item(b, max(position-1, 0))
	case !b.Has(state.Associative) && !state.Counted(b.Items):
		return item(b, len(b.Items))
	case isArgument:
		return one(e.count(len(b.Items), p))
	case list:
		keys := slices.Clip(b.Keys)
		for i := len(keys); i < len(b.Items); i++ {
			keys = append(keys, e.count(i, p))
		}
		return parameter{items: keys, list: true}
	}
	i, why := e.subscript(b, p.Index)
	if why.Cause != "" { // any may be meant, so each is checked
		i, _ = e.Machine.Choose(len(b.Items)+1, why)
		if i == 0 {
			return one(value.Unknown(why))
		}
		i--
	}
	return item(b, i)
}

// item returns one of an array, or else an earlier one that may be any number of words.
func item(b state.Binding, i int) parameter {
	for k, t := range b.Items {
		if k == i || state.MayBeWords(t) && !b.Has(state.Associative) {
			return one(t)
		}
	}
	return parameter{}
}

// namesWith expands ${!PREFIX@}, with which a script passes all settings on.
func (e *Expander) namesWith(p *syntax.ParamExp) parameter {
	if !e.Ledger.MayBeSetting(p.Param.Value) {
		return one(e.unknown(value.Operator, p.Param.Value, p))
	}
	names := parameter{list: true}
	for _, name := range slices.Sorted(slices.Values(e.Ledger.Names())) {
		if strings.HasPrefix(name, p.Param.Value) && e.Vars.Pick(name).Has(state.Defined) {
			names.items = append(names.items, value.Computed(name, e.Script.At(p)))
		}
	}
	return names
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
			e.Vars.Set(e.Script.Literal(p.Param), v.items[0])
		}
		return false
	case whole.String() == value.Hole && !whole[0].IsPlace():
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
		e.Vars.Set(e.Script.Literal(p.Param), v.items[0])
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
	whole, counted := value.Concat(v.items, ""), v.list && state.Counted(v.items)
	result := e.unknown(value.Operator, p.Param.Value, p)
	switch {
	case counted && p.Length:
		result = e.count(len(v.items), p)
	case counted && p.Slice != nil:
		if from, to, known := e.bounds(p, len(v.items)); known {
			return v.items[from:to]
		}
	case slices.ContainsFunc(whole, value.Piece.IsPlace):
		_, operator, _ := strings.Cut(e.Script.Code(p), "%")
		if folder := e.Files.Locate(whole, ".."); operator == "/*}" && folder != nil {
			result = folder
		}
	case whole.Is(value.Outside) && e.Ledger.Follows(p.Param.Value): // N=${N:8} is more than N=$N
	case !whole.Known():
		result = value.Unknown(whole.Reason())
	case len(v.items) != 1 || whole.Size() > maxOperand || strings.ContainsFunc(whole.String(), isNotASCII):
	case p.Length:
		result = e.count(whole.Size(), p)
	case p.Slice != nil:
		if from, to, known := e.bounds(p, whole.Size()); known {
			result = whole.Slice(from, to)
		}
	default:
		if edited, known := e.edit(p, whole.String()); known {
			result = value.Computed(edited, e.Script.At(p))
			if from := strings.Index(whole.String(), edited); from >= 0 { // a part keeps its spans
				result = whole.Slice(from, from+len(edited))
			}
		}
	}
	return []value.Text{result}
}

func isNotASCII(r rune) bool { return r > unicode.MaxASCII } // so its length depends on the locale

// bounds returns those of ${name:offset:length} among n bytes or items.
func (e *Expander) bounds(p *syntax.ParamExp, n int) (from, to int, known bool) {
	offset, length := e.arithmetic(p.Slice.Offset), number{n: n}
	if p.Slice.Length != nil {
		length = e.arithmetic(p.Slice.Length)
	}
	from = offset.n
	if from < 0 {
		from += n
	} else if p.Param.Value == "@" || p.Param.Value == "*" {
		from-- // arguments count from 1
	}
	from = min(from, n)
	if length.n < 0 && index(p) != "@" && index(p) != "*" { // it counts from the end of a string
		length.n += n - from
	}
	return from, from + min(length.n, n-from), offset.unknown == nil && length.unknown == nil && min(from, length.n) >= 0
}

// edit applies an operator with a pattern, but not in the forms in which package expand differs from bash.
func (e *Expander) edit(p *syntax.ParamExp, s string) (edited string, known bool) {
	operator := &syntax.ParamExp{Param: &syntax.Lit{Value: "v"}}
	if p.Repl != nil {
		glob, with := e.pattern(p.Repl.Orig), e.Word(p.Repl.With).String()
		operator.Repl = &syntax.Replace{All: p.Repl.All, Orig: literal(glob), With: wordOf(&syntax.SglQuoted{Value: with})}
		known = !strings.ContainsAny(glob+with, "(&#%"+value.Hole) && len(with) <= maxOperand
	} else {
		glob := e.pattern(p.Exp.Word)
		operator.Exp = &syntax.Expansion{Op: p.Exp.Op, Word: literal(glob)}
		known = p.Exp.Op != syntax.OtherParamOps && !strings.ContainsAny(glob, `\(`+value.Hole)
	}
	if !known {
		return "", false
	}
	edited, err := expand.Literal(&expand.Config{Env: expand.ListEnviron("v=" + s)}, wordOf(operator))
	e.Machine.Spend(100 + len(edited)/16)
	return edited, err == nil
}

func literal(s string) *syntax.Word { return wordOf(&syntax.Lit{Value: s}) }

// Assignment returns the value that one gives.
func (e *Expander) Assignment(a *syntax.Assign) state.Binding {
	name, b := a.Name.Value, state.Binding{Attributes: state.Defined}
	if a.Append || a.Index != nil {
		old := e.Vars.Pick(name)
		if old.Text().Reason().Cause == value.TooLarge { // more would only fill it again
			return state.Holding(old.Text(), state.Defined)
		}
		e.Machine.Spend(len(old.Items)/8 + len(old.Text())/4)
		b.Items, b.Keys, b.Attributes = slices.Clone(old.Items), slices.Clone(old.Keys), b.Attributes|old.Attributes&state.Associative
	} else if a.Array != nil && e.Vars.Get(name).May(state.Associative) {
		b.Attributes |= state.Associative
	}
	switch {
	case a.Array != nil:
		for _, element := range a.Array.Elems {
			if element.Index != nil {
				t := e.Word(element.Value)
				*e.element(&b, element.Index) = t
				if b.Has(state.Associative) { // it may become a setting in a way that is not followed
					e.Ledger.MayEscape(value.Concat([]value.Text{e.key(element.Index), t}, ": "))
				}
			} else if element.Value != nil && !b.Has(state.Associative) {
				b.Items = append(b.Items, e.Fields(element.Value)...)
			}
		}
	case a.Index != nil:
		t, element := e.Word(a.Value), e.element(&b, a.Index)
		if a.Append {
			t = slices.Concat(*element, t)
		}
		*element = t
		if b.Has(state.Associative) { // the key has a value here, even if the script goes on to print it
			e.Ledger.Escape(e.Script.Written(a.Index))
		}
	default:
		t := e.Word(a.Value)
		if cr := e.Script.CR(a); cr != nil && e.Ledger.LikeSetting(name) {
			t = slices.Concat(t, cr)
		}
		if len(b.Text()) > 0 {
			if e.Vars.Get(name).May(state.Integer) {
				t = slices.Concat(value.Computed("+", e.Script.At(a)), t)
			}
			t = slices.Concat(b.Text(), t)
		}
		return state.Holding(t, state.Defined)
	}
	return b
}

// Assign is [environ.Variables.Assign], but it works out the value of an integer variable.
func (e *Expander) Assign(name value.Text, b state.Binding) {
	if len(b.Items) == 1 && e.Vars.Get(name.String()).May(state.Integer) {
		b.Items = []value.Text{e.evaluate(b.Text()).text(name.At())}
	}
	e.Vars.Assign(name, b)
}

// element returns the item of an array that a subscript names, which it adds if need be.
func (e *Expander) element(b *state.Binding, index syntax.ArithmExpr) *value.Text {
	i, why := e.subscript(*b, index)
	switch known := why.Cause == ""; {
	case known && i >= 0 && i < len(b.Items):
		return &b.Items[i]
	case known && b.Has(state.Associative):
		b.Keys = append(b.Keys, e.key(index))
	case !known || i != len(b.Items): // any number of items may lie between
		b.Items = append(b.Items, e.unknown(value.Expression, "", index))
		b.Keys, b.Attributes = nil, b.Attributes&^state.Associative
	}
	b.Items = append(b.Items, nil)
	return &b.Items[len(b.Items)-1]
}

// subscript returns the place of an element, which may be out of range.
func (e *Expander) subscript(b state.Binding, expr syntax.ArithmExpr) (int, value.Reason) {
	if b.Has(state.Associative) {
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
