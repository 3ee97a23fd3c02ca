package rules

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/checker/words"
	"github.com/rocshmem-go/rocshmem/internal/text/quote"
)

// value judges one value. One that was cut is judged whole, and only the code and severity of that are kept.
func (j Judge) value(s Subject) []finding.Finding {
	whole := s
	whole.Text, whole.Whole = s.Full(), ""
	found := Append(nil, j.review(refused(whole), whole, Environment{}))
	if j.hasExpert(s) {
		found = Append(found, j.Expert.Value(whole)...)
	}
	for _, f := range found {
		if s.Whole != "" {
			return []finding.Finding{cutShort(f, s)}
		}
	}
	return found
}

// cutShort stands for a finding whose words would quote all of the value.
func cutShort(whole finding.Finding, s Subject) finding.Finding {
	takes := strings.Replace(s.Declared.Type, "signed", "signed integer", 1) + ": " + s.Declared.Allowed
	f := aboutValue(whole.Code, whole.Severity)(s, "cut short",
		"%v is not what this setting takes (%s); what may be a secret is not shown", s, strings.TrimSuffix(takes, ": "))
	if from := s.Pieces.At(); s.Pieces.Has(value.Borrowed) && finding.PosOf(from) != f.Pos {
		return f.With("The value comes from " + words.Place(from, f.At)).RelatedTo(from)
	}
	return f
}

// refused finds a value that its variable refuses.
func refused(s Subject) finding.Finding {
	if s.Unresolved || s.Declared.Name == "" {
		return None
	}
	_, err := s.Declared.Canonical(s.Text)
	refusal, is := errors.AsType[*envvar.Error](err)
	if !is {
		return None
	}
	f := Invalid(s, "refused", "%v %v", s, refusal.Err)
	if meant := Repair(s.Declared, s.Text); meant != "" {
		f.Advice = finding.Advice{Action: finding.Set, Name: s.Name, Value: meant, Sure: isRespelling(s, meant)}
	} else if (s.Is.Owner != "" || s.Text == "") && !s.Declared.Required && !s.Declared.Secret { // a list's default may be no cure
		f.Advice.Action = finding.Remove
	}
	return f
}

// isRespelling reports whether a repair is the very value that was written: the one word that
// differs from it only in case, or a size without its unit where only digits are read.
func isRespelling(s Subject, meant string) bool {
	text := strings.TrimSpace(s.Text)
	isAnother := func(word string) bool { return word != meant && strings.EqualFold(word, text) }
	return s.Declared.Type == "size" && meant == inBytes(text) ||
		s.Declared.Choices != nil && strings.EqualFold(meant, text) && !slices.ContainsFunc(s.Declared.Choices, isAnother)
}

// flaws reports the lines that do not do what they say.
func (c *check) flaws() {
	nameAt := map[fact.Origin]value.Span{} // a flaw may mark only the value
	for _, a := range slices.Backward(c.Assignments) {
		for _, t := range a.Value.Texts {
			nameAt[fact.OriginOf(a.Name, t)] = a.At
		}
	}
	for _, flaw := range c.Flaws {
		at := cmp.Or(nameAt[fact.OriginOf(flaw.Name, flaw.Value)], flaw.At)
		s := c.Subject(fact.Variable{Name: flaw.Name, At: at, Value: value.Of(flaw.Value)})
		shown := quote.Word(s.Text)
		if s.Unresolved {
			shown = value.Elision
		}
		flaw.Name = s.Name
		row := words.OfFlaw(flaw, shown)
		f := byEffect[flaw.Kind.Effect](s, finding.Kind(flaw.Kind.Name), "%s", row.Text)
		f.Value, f.Fix = flaw.Subject+s.Text, row.Cure
		if row.Quote && s.IsPlain() {
			f.Advice, f.Written.Value = finding.Advice{Action: finding.Set, Name: s.Name, Value: s.Text, Sure: true}, s.Pieces
		}
		c.add(f.Moved(flaw.At).RelatedTo(flaw.Related))
	}
}

var byEffect = []Maker{fact.Fails: Invalid, fact.Ignored: NoEffect, fact.Alters: Suspicious, fact.Misnamed: Unknown}
