package rocshmem

import (
	"fmt"
	"strconv"

	"github.com/rocshmem-go/rocshmem/internal/release"
)

// Effect is all that a job can tell of how a setting was written. Ranks agree on the
// setting if their effects are equal.
type Effect struct {
	value   string // canonical, or in words if refused
	meaning string // to the C++ library
	whole   string // of a value that is cut
	refused bool
	fatal   bool
}

// EffectOf returns the effect of a setting that is not unresolved.
func (o Options) EffectOf(s Setting) Effect {
	e := Effect{value: o.valueOf(s), whole: s.Whole}
	if s.Err != nil {
		e.value, e.refused = "the refused "+written(s, s.Err.Name, s.Err.Raw), true
	}
	if s.CXX != nil && o.Target != Go {
		e.meaning, e.fatal = s.CXX.Meaning, s.CXX.Fatal
	}
	return e
}

// valueOf returns a setting's value, which if it is not set is the default of the job's release.
func (o Options) valueOf(s Setting) string {
	if !s.Set && s.CXX != nil && o.Target != Go && o.Release != release.None && s.CXX.Value != release.Unknown {
		return s.CXX.Value
	}
	return s.Value
}

// Words describes a setting's effect. It names the C++ library's reading only where
// that is not the value.
func (o Options) Words(s Setting) string {
	e := o.EffectOf(s)
	if e.refused {
		return e.value
	}
	words := Describe(s.Var, e.value)
	if e.value == "" {
		words = "no value"
	}
	if s.CXX != nil && o.Target != Go && s.Set && (e.fatal || e.meaning != s.Value && e.meaning != s.CXX.Row.Means(s.Value)) {
		return fmt.Sprintf("%s (written %s: %s %s)", words, written(s, s.From.Name, s.From.Raw), o.Release.Title(), Outcome(s.Var, *s.CXX))
	}
	return words
}

func written(s Setting, name, raw string) string {
	if name != s.Name {
		return name + "=" + strconv.Quote(raw)
	}
	return strconv.Quote(raw)
}
