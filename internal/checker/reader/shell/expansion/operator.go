package expansion

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/environ"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/files"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// operate applies the operators that measure or change a value.
func (e *Expander) operate(p *syntax.ParamExp, v parameter) []value.Text {
	if !p.Length && p.Slice == nil && p.Repl == nil && (p.Exp == nil || p.Exp.Op <= syntax.AssignUnsetOrNull) {
		return v.items
	}
	whole, at := value.Concat(v.items, ""), e.Script.At(p)
	onlyCounts := v.list && environ.Counted(v.items) && p.Repl == nil && p.Exp == nil
	isDirname := p.Exp != nil && p.Exp.Op == syntax.RemSmallSuffix && p.Exp.Word != nil && p.Exp.Word.Lit() == "/*"
	switch place := (files.Place{}).Locate(whole); {
	case isDirname && !whole.Known() && place.Known():
		return []value.Text{place.Join("..").Text(at)}
	case !whole.Known() && !onlyCounts:
		why := whole.Reason()
		if files.IsPlace(value.Piece{Why: why}) {
			why = e.reason(value.Operator, p.Param.Value, p)
		}
		return []value.Text{value.Unknown(why)}
	case v.list && p.Length:
		return []value.Text{value.Computed(strconv.Itoa(len(v.items)), at)}
	case v.list && p.Slice != nil:
		return e.sublist(p, v.items)
	case !v.list && len(v.items) == 0:
		v.items = []value.Text{nil}
	}
	operator, known := e.knownOperator(p)
	results := make([]value.Text, len(v.items))
	for i, item := range v.items {
		if !known || item.Size() > maxOperand {
			return e.unknownResult(p)
		}
		result, err := expand.Literal(&expand.Config{Env: expand.ListEnviron("v=" + item.String())}, wordOf(operator))
		if err != nil {
			return e.unknownResult(p)
		}
		e.Machine.Spend(100 + len(result)/16)
		results[i] = value.Computed(result, at)
		if from := strings.Index(item.String(), result); from >= 0 && !p.Length { // a part keeps its spans
			results[i] = item.Slice(from, from+len(result))
		}
	}
	return results
}

func (e *Expander) unknownResult(p *syntax.ParamExp) []value.Text {
	return []value.Text{value.Unknown(e.reason(value.Operator, p.Param.Value, p))}
}

func wordOf(part syntax.WordPart) *syntax.Word { return &syntax.Word{Parts: []syntax.WordPart{part}} }

func (e *Expander) sublist(p *syntax.ParamExp, items []value.Text) []value.Text {
	from, length := e.Arithmetic(p.Slice.Offset), Number{n: int64(len(items))}
	if p.Slice.Length != nil {
		length = e.Arithmetic(p.Slice.Length)
	}
	if p.Index == nil {
		from.n-- // arguments count from 1
	}
	if !from.known() || !length.known() || from.n < 0 || length.n < 0 {
		return e.unknownResult(p)
	}
	items = items[min(from.n, int64(len(items))):]
	return items[:min(length.n, int64(len(items)))]
}

// knownOperator returns p on a variable v, with nothing left in it to expand. It
// fails for the forms in which package expand differs from bash.
func (e *Expander) knownOperator(p *syntax.ParamExp) (*syntax.ParamExp, bool) {
	operator, known := &syntax.ParamExp{Param: &syntax.Lit{Value: "v"}, Length: p.Length}, true
	integer := func(expr syntax.ArithmExpr) syntax.ArithmExpr {
		if expr == nil {
			return nil
		}
		n := e.Arithmetic(expr)
		known = known && n.known() && n.n >= -maxOperand && n.n <= maxOperand
		return literalOf(n.n)
	}
	switch {
	case p.Slice != nil:
		operator.Slice = &syntax.Slice{Offset: integer(p.Slice.Offset), Length: integer(p.Slice.Length)}
	case p.Repl != nil:
		glob, globKnown := e.pattern(p.Repl.Orig)
		with := e.Word(p.Repl.With).String()
		operator.Repl = &syntax.Replace{
			All: p.Repl.All, Orig: wordOf(&syntax.Lit{Value: glob}), With: wordOf(&syntax.SglQuoted{Value: with}),
		}
		known = globKnown && !strings.Contains(glob, "(") && strings.IndexAny(glob, "#%") != 0 &&
			len(with) <= maxOperand && !strings.ContainsAny(with, "&"+value.Hole)
	case p.Exp != nil:
		glob, globKnown := e.pattern(p.Exp.Word)
		operator.Exp = &syntax.Expansion{Op: p.Exp.Op, Word: wordOf(&syntax.Lit{Value: glob})}
		known = globKnown && p.Exp.Op != syntax.OtherParamOps && !strings.ContainsAny(glob, `\(`)
	}
	return operator, known
}
