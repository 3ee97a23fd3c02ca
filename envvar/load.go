package envvar

import "reflect"

// Setting is a variable with its effective value.
type Setting struct {
	Var
	Value string // in canonical spelling; the default if the text was refused
	Set   bool   // a source holds the variable, perhaps empty or refused
	From  Entry  // the name that was used, its raw text and its origin
	Err   *Error // why the text was refused, or nil
}

// Load reads the variables from sources, or from [Process] if there is none. For
// each variable the last source that has any of its names wins; two names in
// that source must agree.
//
// The result is complete even with an error: a refused variable keeps its
// default. The error joins an [*Error] for each refusal.
func (r *Registry[T]) Load(sources ...Source) (T, error) {
	value, errs := r.load(sources, nil)
	return *value, joinAtCaller(errs, r.skip)
}

// Inspect is Load, and also says of each variable, in declaration order, where
// its value came from.
func (r *Registry[T]) Inspect(sources ...Source) (T, []Setting, error) {
	outcomes := make([]outcome, len(r.fields))
	value, errs := r.load(sources, outcomes)
	settings := r.Settings(*value)
	for i, o := range outcomes {
		settings[i].Set, settings[i].From = o.set, o.from
		if len(o.errs) > 0 {
			settings[i].Err = o.errs[0]
		}
	}
	return *value, settings, joinAtCaller(errs, r.skip)
}

type outcome struct {
	set  bool
	from Entry
	errs []*Error
}

// load fills outcomes unless it is nil.
func (r *Registry[T]) load(sources []Source, outcomes []outcome) (*T, []*Error) {
	if len(sources) == 0 {
		sources = []Source{Process()}
	}
	value := r.fresh()
	root := reflect.ValueOf(value).Elem()
	var errs []*Error
	for i := range r.fields {
		f := &r.fields[i]
		entries := f.find(sources)
		if len(entries) == 0 {
			continue
		}
		refused := f.assign(root.FieldByIndex(f.index), entries)
		errs = append(errs, refused...)
		if outcomes != nil {
			outcomes[i] = outcome{true, entries[0], refused}
		}
	}
	return value, errs
}

// find returns the field's entries in the last source that has any.
func (f *field) find(sources []Source) []Entry {
	var entries []Entry
	for i := len(sources) - 1; i >= 0 && len(entries) == 0; i-- {
		for _, name := range f.names {
			if raw, origin, ok := sources[i].Lookup(name); ok {
				entries = append(entries, Entry{name, raw, origin})
			}
		}
	}
	return entries
}

// assign sets dst if all entries are valid and agree.
func (f *field) assign(dst reflect.Value, entries []Entry) []*Error {
	if len(entries) == 1 {
		if err := f.parse(dst, entries[0].Raw); err != nil {
			return []*Error{refusal(entries[0], err)}
		}
		return nil
	}
	var errs []*Error
	var first Entry
	var agreed reflect.Value
	for _, e := range entries {
		switch value, err := f.parsed(e.Raw); {
		case err != nil:
			errs = append(errs, refusal(e, err))
		case !agreed.IsValid():
			first, agreed = e, value
		case f.kind.format(value) != f.kind.format(agreed):
			errs = append(errs, refusal(e, because(ErrConflict, "disagrees with %s=%q, another name of the same variable", first.Name, first.Raw)))
		}
	}
	if errs == nil {
		dst.Set(agreed)
	}
	return errs
}

func refusal(e Entry, err error) *Error {
	return &Error{Name: e.Name, Raw: e.Raw, Origin: e.Origin, Err: err}
}
