package diff

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Source is a job file, a dump or a log.
type Source struct {
	Name string
	*fact.Facts
}

// Result is the outcome of a comparison of sources.
type Result struct {
	Ranks       int // of all dumps
	Files       int // that are not dumps
	Differences []Difference
	// Findings has one for each difference, and the notes on what was not compared.
	Findings []finding.Finding

	noun fact.Noun // of the last dump
}

// Sources compares each rank of a dump, each printout of a log, and the main launch of a job file.
// If c is strict and all are job files, it also compares their first launches, their second, and so on.
func (c Comparator) Sources(sources []Source) (Result, error) {
	var r Result
	var parties []*party
	for _, s := range sources {
		parties = append(parties, partyOf(s.Facts, s.Main(), s.Name))
		if noun := s.Table.Ranks.Noun; noun != "" {
			r.Ranks, r.noun = r.Ranks+len(s.Table.Lines), noun
		} else {
			r.Files++
		}
	}
	if r.Ranks+r.Files < 2 {
		return r, errors.New("nothing to compare: diff needs a dump of at least two ranks, or two files; in a log, only PE 0 prints its settings")
	}
	c.record(&r, parties)
	paired := c.Strict && r.Ranks == 0 && slices.ContainsFunc(sources, func(s Source) bool { return s.HasChoice() })
	if paired {
		c.pair(&r, sources)
	}
	for _, s := range sources {
		r.Findings = append(r.Findings, c.unfollowed(s)...)
		if main := s.Main(); !paired && s.Table.Lines == nil && s.HasChoice() {
			r.Findings = append(r.Findings, rules.Unchecked("other launches", "", main.At,
				"only "+main.Label()+" is compared, and other launches in this file have other settings"))
		}
	}
	r.Findings = finding.Tidy(r.Findings)
	return r, nil
}

// record adds the differences between parties to a result, and notes what it could not compare.
func (c Comparator) record(r *Result, parties []*party) {
	for _, d := range c.compare(parties) {
		if len(d.Groups) > 1 {
			r.Findings = append(r.Findings, c.mismatch(d, len(parties) > 1))
			if !slices.ContainsFunc(r.Differences, func(old Difference) bool { return old.Name == d.Name }) {
				r.Differences = append(r.Differences, d)
			}
		}
		for _, s := range d.unresolved {
			r.Findings = append(r.Findings, NotCompared(s))
		}
	}
}

// pair compares the launches before the main ones.
func (c Comparator) pair(r *Result, sources []Source) {
	rounds := make([][]*party, len(sources[0].Major()))
	for _, s := range sources {
		major := s.Major()
		if len(major) != len(rounds) {
			text := fmt.Sprintf("the launches cannot be paired: %s has %d, but %s has %d",
				sources[0].Name, len(rounds), s.Name, len(major))
			r.Findings = append(r.Findings, Mismatch(finding.Error, "launches", "", s.Main().At, text))
			return
		}
		for i, launch := range major {
			rounds[i] = append(rounds[i], partyOf(s.Facts, launch, s.Name))
		}
	}
	for _, parties := range rounds[:len(rounds)-1] {
		c.record(r, parties)
	}
}

// unfollowed notes all in a source that may change a setting, and that no party shows. While
// there is any, the sources are not said to agree.
func (c Comparator) unfollowed(s Source) (notes []finding.Finding) {
	for _, g := range s.Gaps {
		if g.Name == "" || len(s.Files) == 0 || c.compares(c.setting(g.Name)) {
			notes = append(notes, rules.OfGap(g))
		}
	}
	for _, stored := range s.Stored {
		if f := rules.OfStored(stored); f.Code == finding.Unresolved {
			notes = append(notes, f)
		}
	}
	main := s.Main()
	if main.IsOpen() && len(notes) == 0 {
		notes = append(notes, rules.Unchecked("open", "", c.at(cell{party: partyOf(s.Facts, main, s.Name)}),
			main.Label()+" may get settings from what is not read, so those that are not set here are not compared"))
	}
	// The launch may have the name, and yet lose it to a value that was not followed.
	for _, a := range s.Assignments {
		if a.Path != fact.Unseen || !c.compares(c.setting(a.Name)) {
			continue
		}
		if own, has := main.Get(a.Name); has && !slices.EqualFunc(own.Value.Texts, a.Value.Texts, value.Text.Equal) {
			name := c.Subject(a.Variable).Name
			notes = append(notes, rules.Unchecked("other value", name, a.At,
				name+" is given another value here, which is not followed, so that is not compared"))
		}
	}
	return notes
}

// Summary is the closing line. It says "agree" only if nothing was left unread.
func (r Result) Summary() string {
	var who []string
	if r.Ranks > 0 {
		who = append(who, finding.Plural(r.Ranks, string(r.noun)))
	}
	if r.Files > 0 {
		who = append(who, finding.Plural(r.Files, "file"))
	}
	text, open := strings.Join(who, " and "), finding.Count(r.Findings, finding.Unresolved)
	switch errs, warnings := finding.Count(r.Findings, finding.Error), finding.Count(r.Findings, finding.Warning); {
	case errs > 0:
		text += " disagree on " + finding.Plural(errs, "setting")
	case warnings > 0:
		text += " may disagree on " + finding.Plural(warnings, "setting")
	case open > 0:
		text += " could not be compared in full"
	case len(r.Differences) > 0:
		text += " agree, except on " + finding.Plural(len(r.Differences), "setting") + " that may differ"
	default:
		text += " agree"
	}
	if open > 0 {
		text += fmt.Sprintf("; %d unresolved", open)
	}
	return text
}
