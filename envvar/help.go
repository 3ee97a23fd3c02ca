package envvar

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"
)

// Fact is one labelled line about a variable, such as "default" and "8080".
type Fact struct{ Label, Text string }

// Facts returns what someone who sets v should know beside its description: its
// type, default, allowed values, options and other names.
func (v Var) Facts() []Fact {
	facts := []Fact{{"type", v.Type}}
	add := func(when bool, label, text string) {
		if when && text != "" {
			facts = append(facts, Fact{label, text})
		}
	}
	add(v.hasDefault(), "default", v.display(v.Default))
	add(v.Required, "required", "yes")
	add(v.Secret, "secret", "yes")
	if f := v.field; f != nil {
		add(true, "allowed", cmp.Or(f.tag.Get("allowed"), f.scalar.allowed(false)))
		add(true, "form", form(f.codec))
		add(f.LoadFile, "given as", "the path of a file that holds it")
		add(f.Expand, "expands", "${NAME}")
	}
	add(true, "also read as", strings.Join(v.Also, ", "))
	return facts
}

// hasDefault reports whether Default is worth telling. With no tag, it is the zero
// value, which may be none that a user could set.
func (v Var) hasDefault() bool {
	f := v.field
	if f == nil || f.DefaultValue != "" {
		return true
	}
	zero := reflect.New(f.typ).Elem()
	return !f.required() && !f.secret && isPlain(f.typ) && f.codec.validate(zero) == nil
}

// form shows how a list or a map is written.
func form(c codec) string {
	switch c := c.(type) {
	case pointer:
		return form(c.target)
	case list:
		return word(c.elem.typeName() + c.separator + "...")
	case mapping:
		return word(c.key.typeName() + c.pairSeparator + c.elem.typeName() + c.separator + "...")
	}
	return ""
}

// Help describes the variables by category, in 80 columns.
func (r *Registry[T]) Help() string {
	var lines []string
	for _, c := range r.Categories() {
		lines = append(lines, printable(c.Name))
		for _, v := range c.Vars {
			lines = append(lines, "  "+printable(v.Name))
			if v.Description != "" {
				lines = append(lines, indent(v.Description)...)
			}
			var facts []string
			for _, f := range v.Facts() {
				facts = append(facts, f.Label+": "+f.Text)
			}
			lines = append(lines, indent(strings.Join(facts, "; "))...)
		}
		lines = append(lines, "")
	}
	return strings.Join(lines, "\n")
}

// Markdown returns a reference with a heading of level 2 for each category, and
// one of level 3 for each variable. Under that stand its description and what
// facts returns, or [Var.Facts] if facts is nil.
func (r *Registry[T]) Markdown(facts func(Var) []Fact) string {
	if facts == nil {
		facts = Var.Facts
	}
	var b strings.Builder
	for _, c := range r.Categories() {
		fmt.Fprintf(&b, "\n## Category %s\n", escapeMarkdown(c.Name))
		for _, v := range c.Vars {
			fmt.Fprintf(&b, "\n### %s\n\n", escapeMarkdown(v.Name))
			if v.Description != "" {
				fmt.Fprintf(&b, "%s\n\n", escapeMarkdown(v.Description))
			}
			for _, f := range facts(v) {
				fmt.Fprintf(&b, "- **%s:** %s\n", escapeMarkdown(f.Label), escapeMarkdown(f.Text))
			}
		}
	}
	return strings.TrimPrefix(b.String(), "\n")
}
