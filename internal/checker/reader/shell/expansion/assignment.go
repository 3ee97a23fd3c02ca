package expansion

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/budget"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/environ"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/script"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Assignment returns the value that one gives.
func (e *Expander) Assignment(a *syntax.Assign) environ.Binding {
	name, b := a.Name.Value, environ.Binding{Attributes: environ.Defined}
	var old environ.Binding
	if a.Append || a.Index != nil || a.Array != nil && e.Vars.Get(name).Values[0].Has(environ.Associative) {
		old = e.Vars.Pick(name)
		b.Attributes |= old.Attributes & environ.Associative
		e.Machine.Spend(len(old.Items)/8 + len(old.Text())/4)
	}
	if a.Append || a.Index != nil {
		if old.Text().Reason().Cause == value.TooLarge { // more would only fill it again
			return environ.Scalar(old.Text())
		}
		b.Items, b.Keys = slices.Clone(old.Items), slices.Clone(old.Keys)
	}
	switch {
	case a.Array != nil:
		for _, element := range a.Array.Elems {
			if element.Index != nil {
				e.setElement(&b, element.Index, func(value.Text) value.Text { return e.Word(element.Value) })
			} else if element.Value != nil && !b.Has(environ.Associative) {
				b.Items = append(b.Items, e.Fields(element.Value)...)
			}
		}
	case a.Index != nil:
		e.setElement(&b, a.Index, func(old value.Text) value.Text {
			if !a.Append {
				old = nil
			}
			return slices.Concat(old, e.Word(a.Value))
		})
	default:
		t := e.Word(a.Value)
		if e.Script.EndsInCR(a) && e.Ledger.LikeSetting(name) {
			t = slices.Concat(t, e.CR(a))
		}
		if old.Has(environ.Integer | environ.Defined) {
			t = slices.Concat(value.Computed("+", e.Script.At(a)), t)
		}
		if len(old.Text()) > 0 {
			t = slices.Concat(old.Text(), t)
		}
		return environ.Scalar(t)
	}
	return b
}

// Assign is [environ.Variables.Assign], but it works out the value of an integer variable.
func (e *Expander) Assign(name value.Text, b environ.Binding) {
	isInteger := func(old environ.Binding) bool { return old.Has(environ.Integer) }
	if len(b.Items) == 1 && e.Vars.Get(name.String()).Any(isInteger) {
		b.Items = []value.Text{e.Evaluate(b.Text()).Text(name.At())}
	}
	e.Vars.Assign(name, b)
}

func (e *Expander) setElement(b *environ.Binding, index syntax.ArithmExpr, from func(old value.Text) value.Text) {
	i, why := e.subscript(*b, index)
	switch known := why == (value.Reason{}); {
	case known && i >= 0 && i < len(b.Items):
		b.Items[i] = from(b.Items[i])
	case known && b.Has(environ.Associative):
		b.Items, b.Keys = append(b.Items, from(nil)), append(b.Keys, e.key(index))
	case known && i == len(b.Items):
		b.Items = append(b.Items, from(nil))
	default: // a sparse array, or an index that is not known
		b.Items = append(b.Items, from(nil), value.Unknown(e.reason(value.Expression, "", index)))
		b.Keys, b.Attributes = nil, b.Attributes&^environ.Associative
	}
}

// subscript returns the place of an element, which may be out of range.
func (e *Expander) subscript(b environ.Binding, expr syntax.ArithmExpr) (int, value.Reason) {
	if b.Has(environ.Associative) {
		key := e.key(expr)
		return slices.IndexFunc(b.Keys, key.Equal), key.Reason()
	}
	n := e.Arithmetic(expr)
	if n.n < 0 {
		n.n += int64(len(b.Items))
	}
	return int(n.n), n.why
}

// key reads a subscript as a string, though the parser has taken it for arithmetic.
func (e *Expander) key(expr syntax.ArithmExpr) value.Text {
	if word, ok := expr.(*syntax.Word); ok && word.Lit() == "" {
		return e.Word(word)
	}
	code := e.Script.Written(expr)
	if !strings.ContainsAny(code.String(), "$'\"\\`") {
		return code
	}
	inner, cmd := e.reparse("key=", code, "")
	if call, ok := cmd.(*syntax.CallExpr); ok && len(call.Args) == 0 && len(call.Assigns) == 1 {
		return inner.Word(call.Assigns[0].Value)
	}
	return value.Unknown(e.reason(value.Expression, "", expr))
}

// reparse returns the one command that some text makes between two strings, or nil.
func (e *Expander) reparse(before string, t value.Text, after string) (*Expander, syntax.Command) {
	e.Machine.Spend(budget.Parse + t.Size())
	at := t.At()
	at.End = at.Start
	parsed, err := script.Parse(slices.Concat(value.Computed(before, at), t, value.Computed(after, at)))
	if err != nil || len(parsed.Tree.Stmts) != 1 {
		return nil, nil
	}
	inner := *e
	inner.Script = parsed
	return &inner, parsed.Tree.Stmts[0].Cmd
}
