package envvar

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
)

// limits holds the values that narrow a type. A bound that is not given is the
// invalid Value.
type limits struct {
	min, max, not reflect.Value
	oneOf         []string
	listed        []string // the choices of a listedEnum
	among         []string // the numbers that a schema allows, in canonical spelling
}

// restrict reads the limits of s from sp. With an error, it returns the text at fault.
func (s *scalar) restrict(sp *spec) (string, error) {
	s.oneOf = sp.oneOf
	if len(s.oneOf) > 0 && !isString(s.typ) {
		return "", because(ErrDeclaration, "oneOf needs a string type")
	}
	for _, bound := range []struct {
		key, text string
		value     *reflect.Value
	}{{"min", sp.min, &s.min}, {"max", sp.max, &s.max}, {"not", sp.not, &s.not}} {
		text := bound.text
		if text == "" {
			continue
		}
		if !isNumber(s.typ) {
			return "", because(ErrDeclaration, "min, max and not need a numeric type")
		}
		value := newValue(s.typ)
		if err := s.parse(value, text); err != nil {
			return text, because(ErrDeclaration, "bad %s: %v", bound.key, err)
		}
		if isNaN(value) {
			return text, because(ErrDeclaration, "bad %s: %v", bound.key, errNotNumber)
		}
		*bound.value = value
	}
	var among []string
	for _, text := range sp.among {
		value := newValue(s.typ)
		if err := s.parse(value, text); err != nil {
			return text, because(ErrDeclaration, "bad enum: %v", err)
		}
		among = append(among, s.canonical(value))
	}
	s.among = among
	return "", nil
}

// check holds v against the limits.
func (s *scalar) check(v reflect.Value) error {
	switch {
	case len(s.oneOf) > 0:
		return s.checkWords(v)
	case len(s.among) > 0 && !slices.Contains(s.among, s.canonical(v)):
		return because(ErrRange, "must be %s", listChoices(s.among))
	case isNaN(v) && (s.min.IsValid() || s.max.IsValid()):
		return because(ErrRange, "%v", errNotNumber)
	case s.min.IsValid() && compare(v, s.min) < 0:
		cause := ErrRange
		if zero := reflect.Zero(s.typ); compare(v, zero) < 0 && compare(s.min, zero) >= 0 {
			cause = errors.Join(ErrRange, ErrNegative)
		}
		return because(cause, "must be at least %s", s.canonical(s.min))
	case s.max.IsValid() && compare(v, s.max) > 0:
		return because(ErrRange, "must be at most %s", s.canonical(s.max))
	case s.not.IsValid() && compare(v, s.not) == 0:
		return because(ErrRange, "must not be %s", s.canonical(s.not))
	}
	return nil
}

// A nameList is a string type that holds several words, each of which oneOf checks.
type nameList interface{ Names() []string }

func (s *scalar) checkWords(v reflect.Value) error {
	list, ok := reflect.TypeAssert[nameList](v.Addr())
	if !ok {
		if slices.Contains(s.oneOf, v.String()) {
			return nil
		}
		return notAChoice(v.String(), s.oneOf)
	}
	for _, name := range list.Names() {
		if !slices.Contains(s.oneOf, name) {
			return fmt.Errorf("item %q %w", name, notAChoice(name, s.oneOf))
		}
	}
	return nil
}

// span returns the range of an integer type: its width, narrowed by min and max.
func (s *scalar) span() span {
	whole := unsignedSpan(s.typ.Bits())
	if isSigned(s.typ) {
		whole = signedSpan(s.typ.Bits())
	}
	if s.min.IsValid() {
		whole.min = numberOf(s.min)
	}
	if s.max.IsValid() {
		whole.max = numberOf(s.max)
	}
	return whole
}

// allowed puts the limits into words. With wholeRange, a maximum always comes with
// a minimum, even that of a 64-bit type.
func (s *scalar) allowed(wholeRange bool) string {
	var words []string
	switch {
	case len(s.oneOf) > 0 && has[nameList](s.typ):
		words = []string{"any of " + strings.Join(s.oneOf, ", ")}
	case len(s.among) > 0:
		words = []string{listChoices(s.among)}
	case len(s.choices()) > 0:
		words = []string{listChoices(s.choices())}
	case s.magnitude != nil && (s.typ.Bits() < 64 || s.max.IsValid() && (wholeRange || isUnsigned(s.typ))):
		words = []string{s.spell(s.span().min) + " to " + s.spell(s.span().max)}
	case s.min.IsValid() && s.max.IsValid():
		words = []string{s.canonical(s.min) + " to " + s.canonical(s.max)}
	case s.min.IsValid():
		words = []string{"at least " + s.canonical(s.min)}
	case s.max.IsValid():
		words = []string{"at most " + s.canonical(s.max)}
	}
	if s.not.IsValid() {
		words = append(words, "not "+s.canonical(s.not))
	}
	return strings.Join(words, ", ")
}

// choices returns the words that s takes, in the form of [Enum].
func (s *scalar) choices() []string {
	if len(s.oneOf) == 0 && s.name == "enum" {
		return s.enumChoices()
	}
	return s.oneOf
}

func (s *scalar) enumChoices() []string {
	if s.listed != nil {
		return s.listed
	}
	return choicesOf(newValue(s.typ))
}

func isNaN(v reflect.Value) bool { return v.CanFloat() && math.IsNaN(v.Float()) }

// compare orders two numbers of one type.
func compare(a, b reflect.Value) int {
	switch {
	case a.CanInt():
		return cmp.Compare(a.Int(), b.Int())
	case a.CanUint():
		return cmp.Compare(a.Uint(), b.Uint())
	}
	return cmp.Compare(a.Float(), b.Float())
}

func numberOf(v reflect.Value) number {
	if v.CanInt() {
		return signedNumber(v.Int())
	}
	return number{abs: v.Uint()}
}
