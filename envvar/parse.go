package envvar

import (
	"errors"
	"log/slog"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/text/quote"
)

// Parse is the whole start-up of a program in one call: [NewRegistryWithOptions], and
// then [Registry.Parse].
func Parse[T any](value *T, options Options, sources ...Source) (Report, error) {
	var report Report
	r, errs := newRegistry[T](options)
	if errs == nil {
		report, errs = r.parse(value, sources)
	}
	return report, joinAtCaller(errs, options.CallerSkip)
}

// Parse loads into a struct as [Registry.Load] does, and reports the values, their origins,
// and the names that are misspelled or deprecated. The report is complete even with an error.
//
// The struct may be filled already, from code or from a file. A field that is not zero is
// given: a source wins over it, it wins over the default, it satisfies the option required,
// and its bounds are checked. Use a pointer for a zero that must win over a default.
// Sections, slices and maps of structs keep what they have, and are changed in place.
func (r *Registry[T]) Parse(value *T, sources ...Source) (Report, error) {
	d, _ := r.declared()
	report, errs := r.parse(value, sources)
	return report, joinAtCaller(errs, d.options.CallerSkip)
}

func (r *Registry[T]) parse(value *T, sources []Source) (Report, []*Error) {
	if value == nil {
		return Report{}, []*Error{{Name: "Parse", Err: because(ErrDeclaration, "was given a nil pointer")}}
	}
	l := r.newLoader(value, sources)
	unknown := l.unknown()
	l.keepSettings()
	l.run()

	report := Report{Settings: l.settings}
	for _, u := range unknown {
		report.Warnings = append(report.Warnings, u.String())
		for _, e := range l.errs {
			// A program may print nothing but the error.
			if e.Name == u.Nearest && errors.Is(e.Err, ErrRequired) {
				e.Err = because(e.Err, "%v; is %s a misspelling of it?", e.Err, quote.Word(u.Name))
			}
		}
	}
	for _, s := range l.settings {
		if note := s.deprecation(); note != "" {
			report.Warnings = append(report.Warnings, quote.Terminal(withOrigin(s.From.Origin, note)))
		}
	}
	return report, l.errs
}

// deprecation returns a sentence if the name that was used is deprecated, and else "".
func (s Setting) deprecation() string {
	name := s.From.Name
	if !slices.Contains(s.Also, name) && name != s.Name {
		name = strings.TrimSuffix(name, "_FILE")
	}
	switch {
	case !slices.Contains(s.Deprecated, name):
		return ""
	case slices.Contains(s.Deprecated, s.Name):
		return s.From.Name + " is deprecated"
	}
	return s.From.Name + " is deprecated; use " + s.Name + s.From.Name[len(name):]
}

// Report is what a program should say of its settings when it starts. It prints as
// text, and logs as a group.
type Report struct {
	Settings Listing
	Warnings []string // one line for each name that nothing reads, or that is deprecated
}

// String returns the table of the settings, and then the warnings.
func (r Report) String() string {
	if len(r.Warnings) == 0 {
		return r.Settings.String()
	}
	return r.Settings.String() + "\n" + strings.Join(r.Warnings, "\n") + "\n"
}

// LogValue implements [slog.LogValuer], with the keys "settings" and, if there are any, "warnings".
func (r Report) LogValue() slog.Value {
	attrs := []slog.Attr{{Key: "settings", Value: r.Settings.LogValue()}}
	if len(r.Warnings) > 0 {
		attrs = append(attrs, slog.Any("warnings", r.Warnings))
	}
	return slog.GroupValue(attrs...)
}
