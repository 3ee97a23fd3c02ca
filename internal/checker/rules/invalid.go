package rules

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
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
	found := j.review(refused(whole), whole, Environment{})
	if j.Expert != nil && s.Is.Owner != "" {
		found = append(found, j.Expert.Value(whole)...)
	}
	if s.Whole == "" || len(found) == 0 {
		return found
	}
	allowed := ""
	switch {
	case s.Declared.Allowed != "":
		allowed = " (" + s.Declared.Allowed + ")"
	case s.Declared.Type == "signed":
		allowed = " (a whole number)"
	case s.Declared.Type != "":
		allowed = " (its type is " + s.Declared.Type + ")"
	}
	f := s.aboutValue(found[0].Code, "cut short", "%s=%q is not what this setting takes%s; what may be a secret is not shown",
		s.Name, s.Text, allowed)
	f.Severity = found[0].Severity
	return []finding.Finding{f}
}

// refused finds a value that its variable refuses.
func refused(s Subject) []finding.Finding {
	if s.Unresolved || s.Declared.Name == "" {
		return nil
	}
	_, err := s.Declared.Canonical(s.Text)
	refusal, is := errors.AsType[*envvar.Error](err)
	if !is {
		return nil
	}
	f := s.Invalid("refused", "%s=%q %v", s.Name, s.Text, refusal.Err)
	meant, isListed := Repair(s.Declared, s.Text), s.Is.Owner == ""
	if digit := switchWords[strings.ToLower(strings.TrimSpace(s.Text))]; isListed && s.Declared.Type == "signed" && takes(s.Declared, digit) {
		meant = cmp.Or(meant, digit)
	}
	if meant != "" {
		f.Advice = finding.Advice{Action: finding.Set, Name: s.Name, Value: meant, Sure: isRespelling(s, meant)}
	} else if !s.Declared.Required && !s.Declared.Secret && (!isListed || s.Text == "") { // only an expert knows what a removal loses
		f.Advice.Action = finding.Remove
	}
	return []finding.Finding{f}
}

// isRespelling reports whether a repair is the very value that was written: the one word that
// differs from it only in case, or a size without its unit where only digits are read.
func isRespelling(s Subject, meant string) bool {
	text := strings.TrimSpace(s.Text)
	if size := envvar.Size(0); s.Declared.Type == "size" && size.UnmarshalText([]byte(text)) == nil {
		return meant == strconv.FormatUint(uint64(size), 10)
	}
	isAnother := func(word string) bool { return word != meant && strings.EqualFold(word, text) }
	return s.Declared.Choices != nil && strings.EqualFold(meant, text) && !slices.ContainsFunc(s.Declared.Choices, isAnother)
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
		f := byEffect[flaw.Kind.Effect](s, finding.Kind(flaw.Kind.Name), "%s", row.Text).RelatedTo(flaw.Related)
		f.At, f.Pos, f.Value, f.Fix = flaw.At, finding.PosOf(flaw.At), flaw.Subject+s.Text, row.Cure
		if row.Quote && s.IsPlain() {
			f.Advice, f.Written.Value = finding.Advice{Action: finding.Set, Name: s.Name, Value: s.Text, Sure: true}, s.Pieces
		}
		c.found = append(c.found, f)
	}
}

var byEffect = map[fact.Effect]func(Subject, finding.Kind, string, ...any) finding.Finding{
	fact.Fails: Subject.Invalid, fact.Ignored: Subject.NoEffect,
	fact.Alters: Subject.Suspicious, fact.Misnamed: Subject.Unknown,
}
