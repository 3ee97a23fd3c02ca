package envvar

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/text/layout"
	"github.com/rocshmem-go/rocshmem/internal/text/quote"
)

// facts returns what someone who sets v should know beside its description: its
// type, default, allowed values, options and other names.
func (v Var) facts() []layout.Fact {
	facts := []layout.Fact{{Label: "type", Text: v.Type}}
	add := func(when bool, label, text string) {
		if when && text != "" {
			facts = append(facts, layout.Fact{Label: label, Text: text})
		}
	}
	declared := v.variable
	add(v.hasDefault(), "default", layout.Value(v.Type, v.Default))
	add(v.Required, "required", "yes")
	add(declared.inSection && declared.mustBeSet(), "required", "if any variable of its section is set")
	add(v.Secret, "secret", "yes")
	add(true, "allowed", declared.allowed(false))
	add(true, "form", form(declared.codec))
	add(declared.file, "given as", "the path of a file that holds it")
	add(slices.Contains(declared.fileNames, declared.name()+"_FILE"), "or in the file at", v.Name+"_FILE")
	add(declared.expand, "expands", "${NAME}")
	add(true, "also read as", strings.Join(v.Also, ", "))
	add(true, "deprecated", strings.Join(v.Deprecated, ", "))
	return facts
}

// hasDefault reports whether Default is worth telling. With no tag, it is the zero
// value, which may be none that a user could set.
func (v Var) hasDefault() bool {
	declared := v.variable
	if declared == nil || declared.defaultText != "" {
		return true
	}
	return !declared.mustBeSet() && !declared.secret && isPlain(declared.typ) &&
		declared.codec.validate(newValue(declared.typ)) == nil
}

// form shows how a list or a map is written.
func form(c codec) string {
	switch c := withoutPointer(c).(type) {
	case list:
		return quote.Word(c.elem.typeName() + c.separator + "...")
	case mapping:
		pairs := quote.Word(c.key.typeName() + c.pairSeparator + c.elem.typeName() + c.separator + "...")
		if c.ofLists {
			return pairs + " with a key once for each of its items"
		}
		return pairs
	}
	return ""
}

// Help describes the variables by category, in 80 columns.
func (r *Registry[T]) Help() string {
	var lines []string
	for _, c := range r.Categories() {
		lines = append(lines, quote.Terminal(c.Name))
		for _, v := range c.Vars {
			lines = append(lines, "  "+quote.Terminal(v.Name))
			if v.Description != "" {
				lines = append(lines, layout.Indent(v.Description)...)
			}
			var facts []string
			for _, f := range v.facts() {
				facts = append(facts, f.Label+": "+f.Text)
			}
			lines = append(lines, layout.Indent(strings.Join(facts, "; "))...)
		}
		lines = append(lines, "")
	}
	return strings.Join(lines, "\n")
}

// Markdown returns what [Registry.Help] says as a reference page. It has a heading
// of level 2 for each category, and one of level 3 for each variable.
func (r *Registry[T]) Markdown() string {
	var b strings.Builder
	for _, c := range r.Categories() {
		b.WriteString(layout.MarkdownCategory(c.Name))
		for _, v := range c.Vars {
			b.WriteString(layout.MarkdownVariable(v.Name, v.Description, v.facts()))
		}
	}
	return strings.TrimPrefix(b.String(), "\n")
}
