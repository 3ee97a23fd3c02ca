package envvar

import (
	"errors"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/text/secret"
)

// Validate checks a T that was built or changed in code: each value must be one that
// Load could have returned, and each struct's own Validate must accept it. Such a
// method may itself call this one.
func (r *Registry[T]) Validate(value T) error {
	d, errs := r.declared()
	w := d.walkValue(reflect.ValueOf(&value).Elem())
	for i := range w.slots {
		s := &w.slots[i]
		if err := s.validate(s.value); err != nil && len(s.names) > 0 {
			made := s.madeInCode()
			made.err, s.failed = err, true
			errs = append(errs, s.refusal(&made))
		}
	}
	if len(w.checks) > 0 && !insideOwnValidate() {
		errs = append(errs, w.runChecks()...)
	}
	return joinAtCaller(errs, d.options.CallerSkip)
}

// validate accepts a value made in code if a load could have returned it.
func (v *variable) validate(value reflect.Value) error {
	if value.IsZero() && v.defaultText == "" && !v.mustBeSet() {
		return nil
	}
	if v.mustBeSet() && isNil(value) {
		return ErrRequired
	}
	if err := v.checkText(v.format(value), v.file || v.fileNames != nil); err != nil {
		return err
	}
	return v.codec.validate(value)
}

// checkLimits holds each item of a given value against the bounds and choices. The value
// need not have a text that reads back: an item may hold a comma.
func (v *variable) checkLimits(value reflect.Value) error {
	switch {
	case value.Type() == v.scalar.typ && isEnum(v.scalar.typ):
		return v.scalar.validate(addressable(value))
	case value.Type() == v.scalar.typ:
		return v.scalar.check(addressable(value))
	case isNil(value):
		return nil
	case value.Kind() == reflect.Pointer:
		return v.checkLimits(value.Elem())
	}
	for _, item := range value.Seq2() {
		if err := v.checkLimits(item); err != nil {
			return err
		}
	}
	return nil
}

// A validator is a struct with rules between its fields.
type validator interface{ Validate() error }

// errOwnRule marks the error of a validator.
var errOwnRule = errors.New("refused by its own Validate")

// An ownRule is the error of a validator.
type ownRule struct{ error }

func (o ownRule) Is(target error) bool { return target == errOwnRule }
func (o ownRule) Unwrap() error        { return o.error }

// runChecks calls Validate on each struct in which nothing has failed so far.
func (w *walker) runChecks() (errs []*Error) {
	for _, c := range w.checks {
		slots := w.slots[c.first:c.end]
		if slices.ContainsFunc(slots, func(s slot) bool { return s.failed }) {
			continue
		}
		err := callValidate(c.value)
		if err == nil {
			continue
		}
		if text := withoutValues(err.Error(), slots); text != err.Error() {
			err = hidden(err, text)
		}
		name := c.group.goName
		if c.prefix != "" {
			name += " at " + c.prefix + "*"
		}
		errs = append(errs, &Error{Name: name, Err: ownRule{err}})
		for i := range slots {
			slots[i].failed = true
		}
	}
	return errs
}

// callValidate works on a copy: some methods of that name also complete the struct, and
// the program calls them again.
//
//go:noinline
func callValidate(value reflect.Value) error {
	if embedsNilValidator(value) {
		// The method may be that of an optional section which is not there.
		defer func() { _ = recover() }()
	}
	v, _ := reflect.TypeAssert[validator](addressable(value).Addr())
	return v.Validate()
}

func embedsNilValidator(value reflect.Value) bool {
	for field, v := range value.Fields() {
		if !field.Anonymous || !has[validator](pointee(field.Type)) {
			continue
		}
		if isNil(v) || isStruct(field.Type) && embedsNilValidator(v) {
			return true
		}
	}
	return false
}

// insideOwnValidate reports whether callValidate is among the nearest callers. A struct's
// Validate is often no more than a call of Registry.Validate, and the two must not loop.
func insideOwnValidate() bool {
	var callers [32]uintptr
	entry := reflect.ValueOf(callValidate).Pointer()
	return slices.ContainsFunc(callers[:runtime.Callers(2, callers[:])], func(pc uintptr) bool {
		return runtime.FuncForPC(pc-1).Entry() == entry
	})
}

// withoutValues takes the values that must not be shown out of a message of the program's own.
func withoutValues(message string, slots []slot) string {
	var texts []string
	for _, s := range slots {
		if !s.hidden && !s.isMasked(s.value) {
			continue
		}
		for _, text := range s.textsIn(s.value) {
			quoted := strconv.Quote(text)
			texts = append(texts, text, quoted[1:len(quoted)-1], strings.TrimSpace(text))
		}
	}
	texts = slices.DeleteFunc(texts, func(text string) bool { return text == "" })
	slices.SortFunc(texts, func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, text := range texts {
		pairs = append(pairs, text, secretText)
	}
	return secret.Redact(strings.NewReplacer(pairs...).Replace(message))
}

// textsIn returns the ways in which a program may print the keys and items of value.
func (v *variable) textsIn(value reflect.Value) (texts []string) {
	if isBytes(value.Type()) {
		texts = append(texts, string(value.Bytes()))
	}
	v.codec.format(value, func(s *scalar, item reflect.Value) string {
		if !item.IsZero() {
			texts = append(texts, s.exact(item), formatText(item))
		}
		return ""
	})
	return texts
}
