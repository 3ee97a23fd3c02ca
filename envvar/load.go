package envvar

import (
	"os"
	"reflect"
	"slices"
)

// Setting is a variable with its effective value.
type Setting struct {
	Var
	Value string // in canonical spelling; the default if the text was refused
	Set   bool   // a source holds the variable, perhaps empty or refused
	From  Entry  // the name that was used, its raw text and its origin
	Err   *Error // why the variable was refused, or nil
}

// Load reads the variables from sources, or from [Process] if there is none. For
// each variable the last source that has any of its names wins; two names in
// that source must agree.
//
// The result is complete even with an error: a refused variable keeps its
// default. The error joins an [*Error] for each refusal.
func (r *Registry[T]) Load(sources ...Source) (T, error) {
	var value T
	l := r.newLoader(&value, sources)
	l.run(nil)
	return value, joinAtCaller(l.errs, r.callerSkip())
}

// Inspect is Load, and also says of each variable, in declaration order, where
// its value came from. [Listing] prints and logs the result.
func (r *Registry[T]) Inspect(sources ...Source) (T, []Setting, error) {
	var value T
	l := r.newLoader(&value, sources)
	settings := make([]Setting, 0, len(l.fields))
	l.run(&settings)
	return value, settings, joinAtCaller(l.errs, r.callerSkip())
}

// A loader is the state of one load.
type loader struct {
	root    reflect.Value
	sources []Source
	fields  []field
	errs    []*Error
	unsets  bool // the option unset applies

	// These are nil unless a field has the option expand.
	texts   map[string]string // of the variables loaded so far
	secrets map[string]bool   // the secrets, and the variables that quote one
	literal map[string]bool   // those of them in whose text no reference is left
}

func (r *Registry[T]) newLoader(value *T, sources []Source) loader {
	l := loader{root: reflect.ValueOf(value).Elem(), errs: r.check()}
	if l.errs == nil {
		l.prepare(r.schema, sources)
	}
	return l
}

func (l *loader) prepare(s *schema, sources []Source) {
	l.root.Set(s.template)
	if slices.Contains(sources, nil) {
		l.errs = append(l.errs, &Error{Name: "Source", Err: because(ErrDeclaration, "is nil")})
	}
	l.sources, l.fields = usable(sources), s.fields
	l.unsets = s.unsets && slices.Contains(l.sources, Process())
	if s.hasItems {
		l.fields = withItems(s.fields, itemsInSources(l.sources))
	}
	if s.expands {
		l.prepareExpansion()
	}
}

// run fills the struct. It adds each variable to settings, unless that is nil.
func (l *loader) run(settings *[]Setting) {
	entries := make([]Entry, 0, 4)
	for i := range l.fields {
		f := &l.fields[i]
		entries = f.find(l.sources, entries[:0])
		var errs []*Error
		if len(entries) > 0 || !f.preset || l.texts != nil {
			errs = l.fill(f, entries)
			l.errs = append(l.errs, errs...)
		}
		if settings != nil && len(f.names) > 0 {
			*settings = append(*settings, l.setting(f, entries, errs))
		}
	}
	if l.unsets { // last, since one variable may refer to another
		l.unset()
	}
}

func (l *loader) unset() {
	for _, f := range l.fields {
		if !f.Unset {
			continue
		}
		for _, name := range f.names {
			if err := os.Unsetenv(name); err != nil {
				l.errs = append(l.errs, &Error{Name: name, Origin: processOrigin, Err: err})
			}
		}
	}
}

// find appends the field's entries in the last source that has any.
func (f *field) find(sources []Source, entries []Entry) []Entry {
	for i := len(sources) - 1; i >= 0 && len(entries) == 0; i-- {
		for _, name := range f.names {
			if raw, origin, ok := sources[i].Lookup(name); ok {
				entries = append(entries, Entry{name, raw, origin})
			}
		}
	}
	return entries
}

// fill gives f the value of its entries, or else its default.
func (l *loader) fill(f *field, entries []Entry) (errs []*Error) {
	switch {
	case len(entries) > 0:
		errs = l.assign(f, entries)
		if errs != nil {
			f.place(l.root).SetZero()
			_ = l.setDefault(f) // the refusal is the error to report
		}
	case f.required():
		errs = []*Error{{Name: f.name(), Err: f.missing()}}
	default:
		if err := l.setDefault(f); err != nil {
			errs = []*Error{l.refusal(f, Entry{f.name(), f.DefaultValue, "default"}, err)}
		}
	}
	if f.Init {
		allocate(f.place(l.root))
	}
	return errs
}

// assign sets f, and fails unless all entries are valid and agree.
func (l *loader) assign(f *field, entries []Entry) (errs []*Error) {
	dst := f.place(l.root)
	var first *Entry // that which dst holds
	for i, e := range entries {
		value := dst
		if first != nil {
			value = reflect.New(f.typ).Elem()
		}
		switch err := l.read(f, value, e.Raw, false); {
		case err != nil:
			errs = append(errs, l.refusal(f, e, err))
		case first == nil:
			first = &entries[i]
		case !reflect.DeepEqual(value.Interface(), dst.Interface()) && f.codec.format(value) != f.codec.format(dst):
			hidden := l.hides(f)
			errs = append(errs, &Error{Name: e.Name, Raw: hideIf(hidden, e.Raw), Origin: e.Origin, Err: because(ErrConflict,
				"disagrees with %s=%q, another name of the same variable", first.Name, hideIf(hidden, first.Raw))})
		}
	}
	return errs
}

// setDefault parses the default anew, so that no two results share memory. It
// leaves the zero value when it fails.
func (l *loader) setDefault(f *field) error {
	if f.DefaultValue == "" {
		return nil
	}
	dst := f.place(l.root)
	err := l.read(f, dst, f.DefaultValue, true)
	if err != nil {
		dst.SetZero()
	}
	return err
}

// hides reports whether f is a secret, or has quoted one in this load.
func (l *loader) hides(f *field) bool { return f.secret || l.secrets[f.name()] }

func (l *loader) refusal(f *field, e Entry, err error) *Error { return f.refusal(e, err, l.hides(f)) }

func (l *loader) setting(f *field, entries []Entry, errs []*Error) Setting {
	s := Setting{Var: f.describe(), Set: len(entries) > 0}
	s.Secret = l.hides(f)
	s.Value = f.text(f.valueIn(l.root), s.Secret)
	if s.Set {
		s.From = entries[0]
		s.From.Raw = hideIf(s.Secret, s.From.Raw)
	}
	if len(errs) > 0 {
		s.Err = errs[0]
	}
	return s
}
