package lists

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/text/quote"
)

// Judge returns j with an expert for the names of the lists, beside the one that it has for rocSHMEM's.
func Judge(j rules.Judge) rules.Judge {
	if c, ok := j.Catalog.(*combined); ok {
		j.Expert = expert{c, j.Expert}
	}
	return j
}

// expert is a [rules.Expert] that knows what a schema says, and no more.
type expert struct {
	*combined
	rocshmem rules.Expert
}

// Value implements [rules.Expert].
func (e expert) Value(s rules.Subject) []finding.Finding {
	if e.owns(s.Name) {
		return nil
	}
	return e.rocshmem.Value(s)
}

// Understands implements [rules.Expert].
func (e expert) Understands(s rules.Subject) bool {
	if !e.owns(s.Name) {
		return e.rocshmem.Understands(s)
	}
	_, err := s.Declared.Canonical(s.Text)
	return err == nil
}

// Environment implements [rules.Expert].
func (e expert) Environment(env rules.Environment) []finding.Finding {
	found := e.afterGap(env)
	if slices.ContainsFunc(env.Vars, func(s rules.Subject) bool { return e.base.Identify(s.Name).Kind.Followed() }) {
		found = append(found, e.rocshmem.Environment(env)...)
	}
	for _, s := range env.Vars {
		if slices.Contains(s.Declared.Deprecated, s.Name) && e.owns(s.Name) {
			found = append(found, deprecated(s, env))
		}
	}
	return found
}

func deprecated(s rules.Subject, env rules.Environment) finding.Finding {
	v, current := rules.Verdict{Severity: finding.Warning, Code: finding.Renamed, Kind: "deprecated"}, s.Declared.Name
	if slices.Contains(s.Declared.Deprecated, current) {
		return s.AboutName(v, "%s is deprecated", s.Name)
	}
	v.Advice = finding.Advice{Action: finding.Rename, Name: current}
	if _, beside := env.Get(current); beside {
		v.Advice = finding.Advice{Action: finding.Remove}
	}
	return withoutValue(s.AboutName(v, "%s is deprecated; use %s", s.Name, current), s.Declared)
}

// withoutValue words the advice to rename a secret, since the usual fix repeats the statement.
func withoutValue(f finding.Finding, meant envvar.Var) finding.Finding {
	if meant.Secret && f.Advice.Action == finding.Rename {
		f.Advice, f.Fix = finding.Advice{}, "rename it to "+f.Advice.Name
	}
	return f
}

// afterGap finds the names of items that a load never gets to, such as DB_2_HOST where there is no DB_1_.
func (e expert) afterGap(env rules.Environment) []finding.Finding {
	var found []finding.Finding
	for _, l := range e.lists {
		if !l.structured || !env.Launch.Sealed || env.Launch.IsOpen() || len(env.Elsewhere) > 0 {
			continue
		}
		read := map[string]bool{}
		for _, setting := range l.Inspect(source(env.Vars)) {
			for _, name := range append(setting.Also, setting.Name) {
				read[name], read[name+"_FILE"] = true, true
			}
		}
		for _, s := range env.Vars {
			if owner, _ := e.listed(s.Name); owner == l && !read[s.Name] && strings.TrimSpace(s.Full()) != "" {
				v := rules.Verdict{Severity: finding.Warning, Code: finding.Unknown, Kind: "after a gap"}
				found = append(found, s.AboutName(v, "nothing reads %s, since items count from 0 and an earlier one is not set", s.Name))
			}
		}
	}
	return found
}

// Review implements [rules.Expert].
func (e expert) Review(f finding.Finding, s rules.Subject, env rules.Environment) []finding.Finding {
	if !e.owns(s.Name) {
		return e.rocshmem.Review(f, s, env)
	}
	switch f.Code {
	case finding.Invalid:
		f = s.Advise(f, mended(f.Advice, s))
	case finding.Conflict:
		if !e.loadConflicts(s, env) {
			return nil
		}
	case finding.Unknown:
		f = e.reviewUnknown(f, s)
	case finding.Unresolved:
		if v := s.Declared; v.Type == "text" || v.Type == "string" && v.Choices == nil {
			return nil // no value of it would be checked
		}
	}
	return []finding.Finding{f}
}

// mended improves the advice for a refused value. It is sure only of another spelling of the same
// value: a word in the wrong case, or a size with a unit where only digits are read.
func mended(advice finding.Advice, s rules.Subject) finding.Advice {
	v, text := s.Declared, strings.TrimSpace(s.Text)
	set := func(meant string, sure bool) finding.Advice {
		return finding.Advice{Action: finding.Set, Name: s.Name, Value: meant, Sure: sure}
	}
	takes := func(text string) bool {
		_, err := v.Canonical(text)
		return err == nil
	}
	sameWord := slices.DeleteFunc(slices.Clone(v.Choices), func(word string) bool { return !strings.EqualFold(word, text) })
	near, isNear := envvar.Nearest(text, v.Choices)
	var size envvar.Size
	isSize := size.UnmarshalText([]byte(text)) == nil
	switch bytes := strconv.FormatUint(uint64(size), 10); {
	case v.Secret || s.Whole != "":
	case len(sameWord) == 1 && takes(sameWord[0]):
		return set(sameWord[0], true)
	case isNear && takes(near):
		return set(near, false)
	case v.Type == "size" && isSize && takes(bytes):
		return set(bytes, true)
	}
	if advice.Action == finding.Remove && (v.Required || v.Secret) {
		return finding.Advice{}
	}
	return advice
}

// loadConflicts reports whether a load would find that the names of a variable disagree.
// It does not if one is empty and counts as unset, or if only the program can compare them.
func (e expert) loadConflicts(s rules.Subject, env rules.Environment) bool {
	l, _ := e.listed(s.Name)
	return slices.ContainsFunc(l.Inspect(source(env.Vars)), func(setting envvar.Setting) bool {
		return setting.Name == s.Declared.Name && setting.Err != nil && errors.Is(setting.Err, envvar.ErrConflict)
	})
}

// reviewUnknown claims less for a list that is not closed, since other programs and releases may have the name.
func (e expert) reviewUnknown(f finding.Finding, s rules.Subject) finding.Finding {
	name := e.Identify(s.Name)
	l, meant := e.listed(name.Meant)
	if name.Kind == catalog.Unknown && l != nil && !l.Closed {
		v := rules.Verdict{Severity: finding.Warning, Code: f.Code, Kind: f.Kind}
		v.Advice = finding.Advice{Action: finding.Rename, Name: name.Meant}
		f = s.AboutName(v, "%s is not a known variable; did you mean %s?", quote.Word(s.Name), name.Meant)
	}
	return withoutValue(f, meant)
}
