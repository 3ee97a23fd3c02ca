package output

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/release"
	"github.com/rocshmem-go/rocshmem/internal/text/layout"
	"github.com/rocshmem-go/rocshmem/internal/text/quote"
)

var readers = map[string]string{
	"both": "AMD's C++ library and rocshmem-go",
	"cxx":  "only AMD's C++ library",
	"go":   "only rocshmem-go",
}

// facts serves both explain and the reference page.
func facts(v envvar.Var) []layout.Fact {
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
	return slices.DeleteFunc([]layout.Fact{
		{Label: "type", Text: v.Type},
		{Label: "default", Text: layout.Value(v.Type, v.Default)},
		{Label: "allowed", Text: v.Allowed},
		{Label: "also read as", Text: strings.Join(v.Also, ", ")},
		{Label: "ranks", Text: ranks},
		{Label: "acted on by", Text: readers[v.Tag.Get("readBy")]},
		{Label: "former names", Text: strings.Join(former, ", ")},
		{Label: "newest C++", Text: release.Note(v.Name)},
	}, func(f layout.Fact) bool { return f.Text == "" })
}

// history says, for each range of releases, how they read a name.
func history(name string) []layout.Fact { return describe(name, release.Rows(name)) }

// describe has a fact for each of a setting's rows, which may be those of its other names.
func describe(name string, rows []*release.Row) []layout.Fact {
	var all []layout.Fact
	for _, row := range rows {
		v, _ := rocshmem.Declared(row.Name)
		var parts []string
		if row.Parser.Takes != "" {
			parts = append(parts, "Takes "+row.Parser.Takes+".")
		}
		if row.Default == release.Unknown {
			parts = append(parts, "The default is not established.")
		} else if row.Default != "" {
			parts = append(parts, "The default is "+display(v, row.Default)+".")
		}
		if needs := row.Needs(); len(needs) > 0 {
			parts = append(parts, "It needs a build with "+strings.Join(needs, ", ")+".")
		}
		if row.Quirk != "" {
			parts = append(parts, "It "+row.Quirk+".")
		}
		if row.Remark != "" {
			parts = append(parts, row.Remark)
		}
		label := row.In.String()
		if row.Name != name {
			label += ", as " + row.Name
		}
		all = append(all, layout.Fact{Label: label, Text: strings.Join(append(parts, evidence(row)), " ")})
	}
	return all
}

func evidence(row *release.Row) string {
	var by [release.Source + 1]release.Set
	for _, r := range row.In.List() {
		by[row.Firmness(r)] = by[row.Firmness(r)].With(r)
	}
	var parts []string
	for _, f := range []release.Firmness{release.Source, release.Manual} {
		if by[f] == row.In {
			return "(From its " + f.String() + ".)"
		} else if by[f] != 0 {
			parts = append(parts, "the "+f.String()+" of "+by[f].String())
		}
	}
	switch {
	case len(parts) == 0:
		return "(Inferred.)"
	case by[release.Inferred] != 0:
		return "(From " + strings.Join(parts, ", and ") + "; otherwise inferred.)"
	}
	return "(From " + strings.Join(parts, ", and ") + ".)"
}

// settingHistory is history for all names of a setting, oldest first.
func settingHistory(name string) []layout.Fact {
	rows := slices.Clone(release.Rows(name))
	for _, old := range release.Recorded() {
		if old != name && release.Current(old) == name {
			rows = append(rows, release.Rows(old)...)
		}
	}
	slices.SortStableFunc(rows, func(a, b *release.Row) int { return cmp.Compare(a.In.List()[0], b.In.List()[0]) })
	return describe(name, rows)
}

func (s Style) byRelease(history []layout.Fact) string {
	var text string
	for _, f := range history {
		text += wrap("  ", f.Label+":") + wrap("      ", f.Text)
	}
	if text == "" {
		return ""
	}
	return "\n" + s.paint(bold, "By release") + "\n" + text
}

// ExplainSetting writes all that is known of a setting, and its present value.
func (s Style) ExplainSetting(setting rocshmem.Setting) string {
	all := append(facts(setting.Var), layout.Fact{Label: "now", Text: now(setting)})
	if setting.Release != release.None {
		all = append(all, layout.Fact{Label: "your release", Text: inRelease(setting)})
	}
	text := s.paint(bold, setting.Name) + " (" + setting.Category + ")\n" + wrap("  ", setting.Description) + "\n"
	for _, f := range all {
		text += wrap("  "+f.Label+pad(f.Label, 16), f.Text)
	}
	return text + s.byRelease(settingHistory(setting.Name))
}

func now(s rocshmem.Setting) string {
	switch {
	case s.Err != nil:
		return "refused: " + quote.Word(s.Err.Raw) + " " + s.Err.Err.Error()
	case s.Set:
		return display(s.Var, s.Value) + ", from " + s.From.Name + "=" + quote.Word(s.From.Raw)
	}
	return "not set"
}

func inRelease(s rocshmem.Setting) string {
	switch {
	case s.CXX == nil:
		return s.Release.Title() + " does not read it"
	case s.CXX.Value == release.Unknown && !s.Set:
		return s.Release.Title() + " reads " + s.CXX.Row.Name
	}
	return s.Release.Title() + " reads " + s.CXX.Row.Name + ", and now " + rocshmem.Outcome(s.Var, *s.CXX)
}

// ExplainRule writes what a finding's code means.
func (s Style) ExplainRule(r rules.Rule) string {
	return s.paint(bold, string(r.Code)) + " (" + string(r.Severity) + ")\n" + wrap("  ", r.Summary+" "+r.Help)
}

// Index lists what explain takes: the settings by category, the other names that a release reads, and the codes.
func (s Style) Index(settings []rocshmem.Setting) string {
	var b strings.Builder
	category := ""
	for _, v := range settings {
		if v.Category != category {
			category = v.Category
			b.WriteString(s.paint(bold, quote.Terminal(category)) + "\n")
		}
		b.WriteString("  " + quote.Terminal(v.Name+pad(v.Name, 44)+v.Type) + "\n")
	}
	b.WriteString(s.paint(bold, "names that only some releases read") + "\n")
	for _, name := range release.Recorded() {
		if v, _ := config.Registry().Lookup(name); v.Name != name && release.Readers(name) != 0 {
			b.WriteString(wrap("  "+name+pad(name, 44), release.Readers(name).String()))
		}
	}
	b.WriteString(s.paint(bold, "codes of findings") + "\n")
	for _, r := range rules.Table {
		b.WriteString(wrap("  "+string(r.Code)+pad(string(r.Code), 16), r.Summary))
	}
	return b.String()
}

var kindWords = map[config.NameKind]string{
	config.NameAlias:      "A former name.",
	config.NameFormer:     "A former name.",
	config.NameFork:       "A setting of a fork. Neither AMD's C++ library nor rocshmem-go reads it.",
	config.NameUnreleased: "A setting of the C++ library alone.",
	config.NameForeign:    "Not a setting.",
}

// ExplainName writes what is known of a name that is not a current one. The
// release may be none.
func (s Style) ExplainName(n config.NameInfo, r release.Release) string {
	text, known := kindWords[n.Kind]+" "+n.Note, r != release.None && n.Kind != config.NameForeign
	switch {
	case known && r.Row(n.Name) != nil:
		text += " With " + r.Title() + " it is right as it is."
	case known && len(r.Setting(n.Name)) > 0:
		text += " With " + r.Title() + ", use " + r.Setting(n.Name)[0].Name + "."
	case known:
		text += " With " + r.Title() + " it has no effect."
	case n.Kind == config.NameFork && n.Current != "":
		text += " AMD's nearest is " + n.Current + "."
	case n.Current != "":
		text += " The current name is " + n.Current + "."
	}
	text = s.paint(bold, quote.Terminal(n.Name)) + "\n" + wrap("  ", text)
	if release.Current(n.Name) == n.Name { // else its history is a part of its setting's
		text += s.byRelease(history(n.Name))
	}
	return text
}
