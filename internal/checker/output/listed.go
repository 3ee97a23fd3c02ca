package output

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/text/layout"
	"github.com/rocshmem-go/rocshmem/internal/text/quote"
)

// ExplainListed writes what a schema says of a variable, and its present value.
func (s Style) ExplainListed(setting rocshmem.Setting) string {
	yes := map[bool]string{true: "yes"}
	all := []layout.Fact{
		{Label: "type", Text: setting.Type},
		{Label: "default", Text: setting.Default},
		{Label: "allowed", Text: setting.Allowed},
		{Label: "required", Text: yes[setting.Required]},
		{Label: "secret", Text: yes[setting.Secret]},
		{Label: "also read as", Text: strings.Join(setting.Also, ", ")},
		{Label: "deprecated", Text: strings.Join(setting.Deprecated, ", ")},
		{Label: "now", Text: now(setting)},
	}
	text := s.paint(bold, quote.Terminal(setting.Name)) + " (" + quote.Terminal(setting.Category) + ")\n"
	if setting.Description != "" {
		text += wrap("  ", quote.Terminal(setting.Description)) + "\n"
	}
	for _, f := range slices.DeleteFunc(all, func(f layout.Fact) bool { return f.Text == "" }) {
		text += wrap("  "+f.Label+pad(f.Label, 16), quote.Terminal(f.Text))
	}
	return text
}

func rowWithoutDefault(s envvar.Setting) layout.Row {
	shown := plainSetting(s)
	shown.NoDefault = true
	r := shown.Row()
	switch {
	case !s.Set:
		r.Value, r.From = "(not set)", ""
	case s.Err != nil:
		r.Value = "(refused)"
	}
	return r
}

// typedIfPlain keeps as a string what only stands for a value: "", "[secret]" or "${CORES}".
func typedIfPlain(v envvar.Var, value string) json.RawMessage {
	if strings.Trim(value, "-0123456789") != "" || !json.Valid([]byte(value)) {
		v.Type = "string"
	}
	return typed(v, value)
}
