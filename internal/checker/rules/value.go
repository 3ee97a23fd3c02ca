package rules

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/release"
	"github.com/rocshmem-go/rocshmem/internal/text/quote"
)

var remove = finding.Advice{Action: finding.Remove}

func (c *judge) invalid(s subject) []finding.Finding {
	row := c.rowFor(s.Name)
	_, err := canonical(s.declared, row, s.Text)
	refusal, ok := errors.AsType[*envvar.Error](err)
	if !ok || !isOurs(s.Name) && (row == nil || row.Parser.Presence) {
		return nil
	}
	severity, message := c.severityFor(s.Name), fmt.Sprintf("%s=%q %v", s.Name, s.Text, refusal.Err)
	if other := rowWithWord(s.declared, s.Name, s.Text); other != nil && c.Target != Go && !c.Certain() {
		return s.finding(finding.Warning, finding.Invalid, finding.Advice{}, "%s=%q is a value of %s alone. If the job runs that, say --rocm %s",
			s.Name, s.Text, other.In, other.In.List()[0])
	}
	if row != nil {
		message = sentences(message, capital(c.reader(row))+" "+Outcome(s.declared, row.Read(s.Text)))
	}
	advice := finding.Advice{Action: finding.Set, Name: s.Name, Value: repair(s.declared, s.Text)}
	switch taken := c.takenAs(s); {
	case advice.Value == "" && len(taken) == 0:
		advice = remove
	case advice.Value == "" && len(taken) == 1 && s.declared.Type == "bool":
		advice.Value = taken[0]
	case advice.Value == "":
		advice = finding.Advice{}
	}
	found := s.finding(severity, finding.Invalid, c.settled(advice), "%s", message)
	if !isOurs(s.Name) && c.reads(s.Name) {
		found = c.doubted(found)
	}
	return found
}

// takenAs returns the usable values, other than their defaults, that releases which
// the job may run make of a refused text. To remove the text would change those jobs.
func (c *judge) takenAs(s subject) []string {
	var values []string
	for _, row := range c.mayReadBy(s.Name) {
		r := row.Read(s.Text)
		_, err := s.declared.Canonical(r.Meaning)
		if err == nil && !r.Fatal && r.Meaning != "0" && r.Meaning != row.Unset().Meaning && !slices.Contains(values, r.Meaning) {
			values = append(values, r.Meaning)
		}
	}
	return values
}

// severityFor returns the severity of a fault in a value. That of a name which only
// another release reads may not matter.
func (c *judge) severityFor(name string) finding.Severity {
	if isOurs(name) || c.reads(name) {
		return finding.Error
	}
	return finding.Warning
}

// settled returns a guess that draws no finding itself: the advice as it is, or
// as the next finding would mend it, or none.
func (c *judge) settled(advice finding.Advice) finding.Advice {
	if advice.Action != finding.Set || c.settling {
		return advice
	}
	c.settling = true
	defer func() { c.settling = false }()
	for range 3 {
		s := given(advice.Name, advice.Value)
		found := slices.Concat(c.invalid(s), c.misread(s), c.unlikely(s), c.unfitForRCCL(s))
		if len(found) == 0 {
			return advice
		}
		if found[0].Advice.Action != finding.Set || found[0].Advice.Name != advice.Name {
			break
		}
		advice.Value = found[0].Advice.Value
	}
	return finding.Advice{}
}

func given(name, text string) subject {
	s := subject{Var: job.Var{Name: name, Value: job.Value{Text: text}}}
	s.declared, _ = Declared(name)
	return s
}

// respelling is the advice to write s as it was meant. There is none if that value
// draws a finding of its own, or if a release that the job may run takes only s.
func (c *judge) respelling(s subject, meant string) finding.Advice {
	next := given(s.Name, meant)
	if !c.settling && len(c.unlikely(next))+len(c.unfitForRCCL(next)) > 0 {
		return finding.Advice{}
	}
	for _, row := range c.mayReadBy(s.Name) {
		if was, is := row.Read(s.Text), row.Read(meant); is.Refused && !was.Refused || is.Fatal && !was.Fatal {
			return finding.Advice{}
		}
	}
	return finding.Advice{Action: finding.Set, Name: s.Name, Value: meant, Sure: true}
}

func (c *judge) misread(s subject) []finding.Finding {
	v, row := s.declared, c.rowFor(s.Name)
	meant, err := canonical(v, row, s.Text)
	if row != nil && row.Parser.Presence && s.Text == "" {
		meant, err = "0", nil
	}
	if err != nil || row == nil || row.Parser.Takes == "" || row.Parser.Presence && !c.reads(s.Name) {
		return nil
	}
	if !row.Misreads(s.Text, meant) {
		return c.misreadElsewhere(s, meant)
	}
	advice := c.respelling(s, meant)
	switch hopeless := row.Misreads(meant, meant); {
	case c.respelled && !hopeless:
		return nil
	case meant == "":
		advice = remove
	case row.Parser.Presence:
		advice = c.removal(s.Name)
	case hopeless:
		advice = finding.Advice{}
	}
	found := s.finding(c.misreadSeverity(s.Name), finding.Misread, advice, "%s=%q means %s, but %s %s",
		s.Name, s.Text, Describe(v, meant), c.reader(row), Outcome(v, row.Read(s.Text)))
	disputed := slices.ContainsFunc(release.Rows(s.Name), func(other *release.Row) bool { return !other.Misreads(s.Text, meant) })
	if disputed || !isOurs(s.Name) && c.reads(s.Name) {
		found = c.doubted(found)
	}
	return found
}

// misreadElsewhere notes, if no release is known, a spelling that the newest reads
// right and an older one does not, where another spelling suits both.
func (c *judge) misreadElsewhere(s subject, meant string) []finding.Finding {
	if c.Release != release.None || c.Target == Go || c.respelled || meant == "" {
		return nil
	}
	var misreaders release.Set
	var outcome string
	for _, row := range release.Rows(s.Name) {
		if !row.Misreads(s.Text, meant) || row.Misreads(meant, meant) {
			continue
		}
		if words := Outcome(s.declared, row.Read(s.Text)); outcome == "" || words == outcome {
			misreaders, outcome = misreaders|row.In, words
		}
	}
	if misreaders == 0 {
		return nil
	}
	return s.finding(finding.Note, finding.Misread, c.respelling(s, meant),
		"%s=%q means %s, but %s %s", s.Name, s.Text, Describe(s.declared, meant), libraryOf(misreaders), outcome)
}

// misreadUnit finds a unit after a number that is not known, as in ${N}G.
func (c *judge) misreadUnit(s subject) []finding.Finding {
	if s.Tail == "" || s.declared.Name == "" || len(s.Maybe) > 0 || strings.IndexAny(s.Tail, "0123456789") == 0 {
		return nil
	}
	example := s
	example.Text = "2" + s.Tail
	if s.declared.Type != "size" && s.declared.Type != "seconds" && s.declared.Type != "microseconds" {
		return nil
	}
	found := c.misread(example)
	if found == nil {
		return nil
	}
	return s.finding(found[0].Severity, finding.Misread, finding.Advice{},
		"%s ends in the unit %s, which %s ignores; multiply the number instead", s.Name, quote.Word(s.Tail), c.reader(c.rowFor(s.Name)))
}

func (c *judge) misreadSeverity(name string) finding.Severity {
	if c.Target == Go {
		return finding.Note
	}
	return c.severityFor(name)
}

// unlikely passes on what package config finds suspicious in one value, as far as
// it holds for the release.
func (c *judge) unlikely(s subject) []finding.Finding {
	row := c.rowFor(s.Name)
	if !isOurs(s.Name) {
		return slices.Concat(rounded(s, row), c.malformed(s, row))
	}
	empty, sure := strings.TrimSpace(s.Text) == "", c.Target != Go && c.Certain()
	if !c.thorough() || sure && (row == nil || empty && !row.EmptyAborts) {
		return nil
	}
	var found []finding.Finding
	for _, w := range config.Warnings(known([]job.Var{s.Var})) {
		if finding.Code(w.Code) != finding.Suspicious {
			continue
		}
		var advice finding.Advice
		switch name, text, ok := strings.Cut(w.Fix, "="); {
		case name == s.declared.Name: // under the name that was written, which its release reads
			advice = finding.Advice{Action: finding.Set, Name: s.Name, Value: text}
		case ok && c.reads(name):
			advice = finding.Advice{Action: finding.Set, Name: name, Value: text}
		case empty:
			advice = remove
		}
		found = append(found, s.finding(finding.Warning, finding.Suspicious, c.settled(advice), "%s", w.Message)...)
	}
	return found
}

func (c *judge) malformed(s subject, row *release.Row) []finding.Finding {
	if row == nil || row.Parser.Form == nil || row.Parser.Form().MatchString(s.Text) {
		return nil
	}
	return s.finding(finding.Warning, finding.Suspicious, finding.Advice{}, "%s=%q is not what %s takes, which is %s. %s",
		s.Name, s.Text, c.reader(row), row.Parser.Takes, row.Remark)
}

func rounded(s subject, row *release.Row) []finding.Finding {
	meant, err := s.declared.Canonical(s.Text)
	if err != nil || row == nil || row.Multiple == 0 {
		return nil
	}
	n, err := strconv.ParseUint(meant, 10, 64)
	if err != nil || n%row.Multiple == 0 {
		return nil
	}
	taken := strconv.FormatUint(n-n%row.Multiple, 10)
	return s.finding(finding.Warning, finding.Suspicious, finding.Advice{Action: finding.Set, Name: s.Name, Value: taken},
		"%s=%q is no multiple of %d, so the C++ library warns and takes %s", s.Name, s.Text, row.Multiple, Describe(s.declared, taken))
}

// notActedOn finds a variable that belongs to the other library, or to another build.
func (c *judge) notActedOn(s subject) []finding.Finding {
	why, advice := "", remove
	switch readBy, row := s.declared.Tag.Get("readBy"), c.Release.Row(s.Name); {
	case standsForAnother(s.Var):
	case readBy == "go" && c.Target != Go:
		why = " on the C++ library; only rocshmem-go acts on it (see --target)"
	case readBy == "cxx" && c.Target == Go && isOurs(s.Name):
		why = " on rocshmem-go; only the C++ library acts on it"
	case row != nil && c.Target != Go && c.Basis == release.Installed && c.Switches != nil:
		lacking := slices.DeleteFunc(row.Needs(), func(name string) bool { return slices.Contains(c.Switches, name) })
		if advice = (finding.Advice{}); len(lacking) > 0 {
			why = ": the installed library was built without " + strings.Join(lacking, " and ")
		}
	}
	if why == "" {
		return nil
	}
	return s.finding(finding.Warning, finding.NoEffect, advice, "%s has no effect%s", s.Name, why)
}

func (c *judge) unresolved(s subject) []finding.Finding {
	if s.Unresolved == "" || s.Checked || !isOurs(s.Name) && (s.declared.Name == "" || s.declared.Type == "string" || !c.reads(s.Name)) {
		return nil
	}
	return s.finding(finding.Note, finding.Unresolved, finding.Advice{}, "%s %s%s", s.Name, s.Unresolved, checkedValues(s.Maybe))
}

func checkedValues(maybe []job.Value) string {
	var texts []string
	for _, m := range maybe {
		if text := quote.Word(m.Text); !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	const most = 4
	switch {
	case len(texts) == 0:
		return ", so its value is not checked"
	case len(texts) > most:
		texts = append(texts[:most], fmt.Sprintf("and %d more", len(texts)-most))
	}
	return "; of its possible values, these are checked: " + strings.Join(texts, ", ")
}

func sentences(first, second string) string {
	if strings.HasSuffix(first, "?") || strings.HasSuffix(first, ".") {
		return first + " " + second
	}
	return first + ". " + second
}

func capital(text string) string { return strings.ToUpper(text[:1]) + text[1:] }
