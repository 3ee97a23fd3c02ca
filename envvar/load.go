package envvar

import (
	"errors"
	"os"
	"reflect"
	"slices"
	"strings"
)

// Load reads the variables from sources, or from [Process] if there is none. For
// each variable the last source that has any of its names wins; two names in
// that source must agree.
//
// The result is complete even with an error: a refused variable keeps its
// default. The error joins an [*Error] for each refusal.
func (r *Registry[T]) Load(sources ...Source) (T, error) {
	var value T
	l := r.newLoader(&value, sources)
	l.run()
	return value, joinAtCaller(l.errs, l.options.CallerSkip)
}

// Inspect is Load, and also says of each variable, in declaration order, where
// its value came from. [Listing] prints and logs the result.
func (r *Registry[T]) Inspect(sources ...Source) (T, []Setting, error) {
	var value T
	l := r.newLoader(&value, sources)
	l.keepSettings()
	l.run()
	return value, l.settings, joinAtCaller(l.errs, l.options.CallerSkip)
}

// Default returns a T in which each variable has its default: what Load makes of
// an empty environment.
func (r *Registry[T]) Default() T {
	var value T
	r.newLoader(&value, []Source{Entries()}).fill()
	return value
}

// These are the origins of a value that no source holds.
const (
	defaultOrigin = "default"
	givenOrigin   = "given"
)

// A reading is one text on its way to a value.
type reading struct {
	Entry
	isPath    bool // Raw leads to a file that holds the text
	isContent bool // Raw is the text of a file

	quotesSecret bool   // the expansion of Raw holds text that must not be shown
	path         string // of the file, if isPath
	text         string // what is parsed
	value        reflect.Value
	err          error
}

func (r *reading) isFromFile() bool { return r.isPath || r.isContent }

// A loader is the state of one load.
type loader struct {
	*declarations
	*walker
	errs     []*Error
	settings []Setting           // nil unless they are kept
	quotable map[*slot]quotation // of the slots filled so far; nil unless one has the option expand
}

func (r *Registry[T]) newLoader(value *T, sources []Source) *loader {
	d, errs := r.declared()
	l := d.newLoader(reflect.ValueOf(value).Elem(), sources)
	l.errs = append(errs, l.errs...)
	return l
}

func (d *declarations) newLoader(root reflect.Value, sources []Source) *loader {
	l := &loader{declarations: d}
	switch {
	case len(sources) == 0:
		sources = []Source{Process()}
	case slices.Contains(sources, nil):
		l.errs = append(l.errs, &Error{Name: "Source", Err: because(ErrDeclaration, "is nil")})
		sources = slices.DeleteFunc(slices.Clone(sources), func(s Source) bool { return s == nil })
	}
	l.walker = d.walk(root, &stack{sources: sources, emptyIsUnset: d.options.EmptyIsUnset})
	return l
}

func (l *loader) keepSettings() { l.settings = make([]Setting, 0, len(l.slots)) }

func (l *loader) run() {
	l.fill()
	l.errs = append(l.errs, l.runChecks()...)
	if slices.Contains(l.sources.sources, Process()) {
		l.unset() // last, since one variable may refer to another
	}
}

func (l *loader) fill() {
	if slices.ContainsFunc(l.slots, func(s slot) bool { return s.expand }) {
		l.quotable = map[*slot]quotation{}
	}
	buffer := make([]reading, 2)
	for i := range l.slots {
		s := &l.slots[i]
		l.fillSlot(s, l.sources.find(s.variable, s.prefix, buffer))
	}
	for _, item := range l.stores {
		item.in.SetMapIndex(item.key, item.value)
	}
}

// fillSlot gives s the value that was found, or else leaves the given one, or else sets the default.
func (l *loader) fillSlot(s *slot, found []reading) {
	errs := l.readAll(s, found)
	used := &reading{value: s.value}
	if len(found) > 0 && errs == nil {
		used = &found[0]
		s.value.Set(used.value)
	} else {
		if errs != nil && !s.given {
			s.value.SetZero() // of what the refused text has left
		}
		l.fallBack(s, used)
	}
	if used.err != nil && errs == nil { // after a refusal, that is the error to report
		errs = append(errs, s.refusal(used))
	}
	if s.init {
		allocate(s.value)
	}
	s.failed, s.hidden = errs != nil, s.standIn(used) != ""
	l.errs = append(l.errs, errs...)
	if l.quotable != nil {
		l.quotable[s] = s.quotation(used)
	}
	if l.settings != nil && len(s.names) > 0 {
		l.settings = append(l.settings, s.setting(found, used, errs))
	}
}

// readAll reads each of found, and fails unless all are valid and agree.
func (l *loader) readAll(s *slot, found []reading) (errs []*Error) {
	var first *reading
	for i := range found {
		r := &found[i]
		r.value = s.value
		if s.given || len(found) > 1 { // a refusal must leave the given value, and two names are compared
			r.value = newValue(s.typ)
		}
		r.err = l.read(s, r)
		switch {
		case r.err != nil:
			errs = append(errs, s.refusal(r))
		case first == nil:
			first = r
		case !s.equal(first.value, r.value):
			errs = append(errs, &Error{Name: r.Name, Raw: s.shownRaw(r), Origin: r.Origin, Err: because(ErrConflict,
				"disagrees with %s=%q, another name of the same variable", first.Name, s.shownRaw(first))})
		}
	}
	return errs
}

// fallBack serves a slot that no source has given a value. It parses a default that
// may hold a pointer anew, so that no two results share memory.
func (l *loader) fallBack(s *slot, r *reading) {
	r.Name = s.fullName()
	switch {
	case s.given:
		r.text = s.exact(s.value)
		r.Raw, r.Origin, r.err = r.text, givenOrigin, s.checkLimits(s.value)
		r.isContent, r.quotesSecret = s.file, l.mayHaveQuotedSecret(s)
	case s.mustBeSet():
		r.err = l.missing(s)
	case s.plainDefault.IsValid():
		r.text = s.defaultText
		s.value.Set(s.plainDefault)
	case s.defaultText != "":
		r.Raw, r.Origin, r.isPath = s.defaultText, defaultOrigin, s.file
		if r.err = l.read(s, r); r.err != nil {
			s.value.SetZero()
		}
	}
}

// missing returns the reason for a required variable that is not set.
func (l *loader) missing(s *slot) error {
	kind := ErrRequired
	if s.notEmpty {
		kind = because(errors.Join(ErrRequired, ErrEmpty), "%v", ErrRequired)
	}
	for _, source := range slices.Backward(l.sources.sources) {
		if _, origin, ok := source.Lookup(s.fullName()); ok { // EmptyIsUnset has passed over it
			return because(kind, "is required, but empty (%s)", origin)
		}
	}
	if s.inSection {
		return because(kind, "is required once its section is in use, but not set")
	}
	return kind
}

// read applies the options expand and file to r, and parses the text that comes of it.
func (l *loader) read(s *slot, r *reading) (err error) {
	r.text = r.Raw
	if s.expand && !r.isContent {
		if err := l.expand(s, r); err != nil {
			return err
		}
		if r.text == "" && r.Origin == defaultOrigin && !s.notEmpty {
			return nil // a default that comes to nothing is no default
		}
	}
	if r.isPath {
		r.path, r.text = strings.TrimSpace(r.text), ""
	}
	if r.path != "" {
		if r.text, err = readFile(r.path); err != nil {
			return err
		}
	}
	return s.parse(r)
}

func (l *loader) unset() {
	for i := range l.slots {
		s := &l.slots[i]
		if !s.unset {
			continue
		}
		for _, name := range slices.Concat(s.names, s.fileNames) {
			if err := os.Unsetenv(s.prefix + name); err != nil {
				l.errs = append(l.errs, &Error{Name: s.prefix + name, Origin: processOrigin, Err: err})
			}
		}
	}
}
