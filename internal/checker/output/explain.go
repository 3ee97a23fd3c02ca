package output

import (
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/release"
	"github.com/rocshmem-go/rocshmem/internal/text/quote"
)

// fact is one labelled line about a variable.
type fact struct{ label, text string }

var readers = map[string]string{
	"both": "AMD's C++ library and rocshmem-go",
	"cxx":  "only AMD's C++ library",
	"go":   "only rocshmem-go",
}

// facts serves both explain and the reference page.
func facts(v envvar.Var) []fact {
	ranks := "may differ between PEs"
	if v.Tag.Get("pes") == "same" {
		ranks = "must be the same on all PEs"
	}
	var former []string
	for _, n := range config.Names() {
		if n.Kind == config.NameFormer && n.Current == v.Name {
			former = append(former, n.Name)
		}
	}
	var kept []fact
	for _, f := range []fact{
		{"type", v.Type},
		{"default", display(v, v.Default)},
		{"allowed", v.Allowed},
		{"ranks", ranks},
		{"acted on by", readers[v.Tag.Get("readBy")]},
		{"also read as", strings.Join(v.Also, ", ")},
		{"no longer read", strings.Join(former, ", ")},
		{"C++ library", release.Note(v.Name)},
	} {
		if f.text != "" {
			kept = append(kept, f)
		}
	}
	return kept
}

// ExplainSetting writes all that is known of a setting, and its present value.
func (s Style) ExplainSetting(setting rules.Setting) string {
	now := "not set"
	if setting.Err != nil {
		now = "refused: " + quote.Word(setting.Err.Raw) + " " + setting.Err.Err.Error()
	} else if setting.Set {
		now = display(setting.Var, setting.Value) + ", from " + setting.From.Name + "=" + quote.Word(setting.From.Raw)
	}
	text := s.paint(bold, setting.Name) + " (" + setting.Category + ")\n" + wrap("  ", setting.Description) + "\n"
	for _, f := range append(facts(setting.Var), fact{"now", now}) {
		text += wrap("  "+f.label+pad(f.label, 16), f.text)
	}
	return text
}

var kindWords = map[config.NameKind]string{
	config.NameAlias:      "A former name.",
	config.NameFormer:     "A former name.",
	config.NameFork:       "A setting of a fork. Neither AMD's C++ library nor rocshmem-go reads it.",
	config.NameUnreleased: "A setting of the C++ library's development versions only.",
	config.NameForeign:    "Not a setting.",
}

// ExplainName writes what is known of a name that is not a current one.
func (s Style) ExplainName(n config.NameInfo) string {
	text := kindWords[n.Kind] + " " + n.Note
	if n.Current != "" {
		text += " Use " + n.Current + "."
	}
	return s.paint(bold, quote.Terminal(n.Name)) + "\n" + wrap("  ", text)
}
