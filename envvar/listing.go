package envvar

import (
	"log/slog"
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/text/layout"
	"github.com/rocshmem-go/rocshmem/internal/text/secret"
)

// Listing prints and logs the settings of [Registry.Inspect], with their origins.
type Listing []Setting

// String returns a table of the settings by category, which is safe on a terminal.
// A star marks a variable that is set, and "!" one that is refused or missing.
func (l Listing) String() string {
	rows := make([]layout.Row, len(l))
	for i, s := range l {
		rows[i] = s.layout().Row()
		rows[i].From = s.origin()
		if s.Err != nil && !s.Set {
			rows[i].Mark, rows[i].Notes = '!', slices.Insert(rows[i].Notes, 0, s.Err.Err.Error())
		}
		if note := s.deprecation(); note != "" {
			rows[i].Notes = append(rows[i].Notes, note)
		}
	}
	return layout.Table(rows, false)
}

// LogValue implements [slog.LogValuer]. Each setting is a group under its name,
// with the keys "value" and "from", and "error" if it was refused or is missing.
// The value is in canonical spelling, except that a boolean is true or false.
func (l Listing) LogValue() slog.Value {
	groups := make([]slog.Attr, len(l))
	for i, s := range l {
		if s.Type == "bool" && s.Value != "" {
			s.Value = layout.Value(s.Type, s.Value)
		}
		attrs := []slog.Attr{slog.String("value", secret.Redact(s.Value)), slog.String("from", s.origin())}
		if s.Err != nil {
			attrs = append(attrs, slog.String("error", s.Err.Err.Error()))
		}
		groups[i] = slog.GroupAttrs(s.Name, attrs...)
	}
	return slog.GroupValue(groups...)
}

// origin says where the effective value came from.
func (s Setting) origin() string {
	if s.given {
		return givenOrigin
	}
	return s.layout().Origin()
}

func (s Setting) layout() layout.Setting {
	shown := layout.Setting{
		Category: s.Category, Name: s.Name, Type: s.Type, Also: s.Also,
		Value: secret.Redact(s.Value), Default: s.Default, NoDefault: !s.hasDefault(),
		Set: s.Set, From: layout.Entry(s.From),
	}
	if s.From.Name == s.Name && (s.From.Raw == secretText || s.From.Raw == layout.Value(s.Type, s.Value)) {
		shown.From.Raw = shown.Value // how it was written would add nothing
	}
	if s.Err != nil && s.Set {
		shown.Refused = &layout.Entry{Name: s.Err.Name, Raw: s.Err.Raw, Origin: s.Err.Origin}
	}
	return shown
}
