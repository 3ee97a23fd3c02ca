package envvar

import (
	"reflect"
	"slices"
)

// Setting is a variable with its effective value. Its texts lack what must not be shown:
// see the package's comment.
type Setting struct {
	Var
	Value string // in canonical spelling; the given value or the default if the text was refused
	Set   bool   // a source holds the variable, perhaps empty or refused
	From  Entry  // the name that was used, its raw text and its origin; just the origin "given" for a given value
	Err   *Error // why the variable was refused, or nil

	given bool // Value is the one that the struct had before the load
}

// setting tells what a load has found for s, and which reading has given the value.
func (s *slot) setting(found []reading, used *reading, errs []*Error) Setting {
	result := Setting{Var: s.describe(), Value: s.shownValue(used), Set: len(found) > 0}
	result.Secret = s.standIn(used) == secretText
	result.given = s.given && (!result.Set || errs != nil)
	if result.Set {
		result.From = Entry{found[0].Name, s.shownRaw(&found[0]), found[0].Origin}
	} else if result.given {
		result.From.Origin = givenOrigin
	}
	if errs != nil {
		result.Err = errs[0]
	}
	return result
}

// Settings returns the variables of value in declaration order. With no source
// to ask, a variable counts as set when it differs from its default.
//
// A program may pass these values on, so a string that does not mask itself is whole even if it
// holds a URL with a password. [Listing] hides that password.
func (r *Registry[T]) Settings(value T) []Setting {
	d, _ := r.declared()
	settings := make([]Setting, 0, len(d.variables))
	for _, s := range d.walkValue(reflect.ValueOf(&value).Elem()).slots {
		if len(s.names) == 0 {
			continue
		}
		made := s.madeInCode()
		result := Setting{Var: s.describe(), Value: s.shownValue(&made), Set: !s.equal(s.value, s.defaultValue())}
		result.Secret = s.standIn(&made) == secretText
		if isString(s.typ) && !s.hidden && !s.mayMask(made.text) {
			result.Value = made.text
		}
		settings = append(settings, result)
	}
	return settings
}

// walkValue finds the slots of a struct that no load has just filled.
func (d *declarations) walkValue(root reflect.Value) *walker {
	w := d.walk(root, nil)
	for i := range w.slots {
		s := &w.slots[i]
		s.hidden = s.secret || s.file || w.mayHaveQuotedSecret(s)
	}
	return w
}

// mayHaveQuotedSecret serves a value that was already in the struct, of which nothing
// tells what an earlier load has expanded into it.
func (w *walker) mayHaveQuotedSecret(s *slot) bool {
	return s.expand && slices.ContainsFunc(w.slots, func(other slot) bool { return other.secret || other.hasOwnForm() })
}

// madeInCode returns the value of a slot of walkValue as if it had been read.
func (s *slot) madeInCode() reading {
	text := s.exact(s.value)
	return reading{
		Entry: Entry{Name: s.fullName(), Raw: text}, text: text, value: s.value,
		isContent: s.file && !s.value.IsZero(), quotesSecret: s.hidden && !s.file,
	}
}
