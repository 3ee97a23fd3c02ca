package diff

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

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

func (s Source) hasRanks() bool { return len(s.Launches) > 0 && s.Launches[0].Ranks.Noun != "" }

// ErrAlone is the error for sources that have only one environment in all.
var ErrAlone = errors.New("nothing to compare: diff needs a dump of at least two ranks, or two files")

// maxPaired bounds the launches of a file that are compared before its main one.
const maxPaired = 200

// Sources compares each rank of a dump, each printout of a log, and the main launch of a job file.
// If c is strict and all are job files, it also compares their first launches, their second, and so on.
func (c Comparator) Sources(sources []Source) (Result, error) {
	paired := c.Strict && !slices.ContainsFunc(sources, Source.hasRanks) &&
		slices.ContainsFunc(sources, func(s Source) bool { return s.HasChoice() })
	var r Result
	var parties []party
	for i, s := range sources {
		own := s.parties(i)
		parties = append(parties, own...)
		r.count(own)
	}
	if r.Ranks+r.Files < 2 {
		return r, ErrAlone
	}
	t := c.tabulate(parties)
	r.add(t)
	if paired {
		c.pair(&r, sources)
	}
	for _, s := range sources {
		r.Findings = append(r.Findings, t.unfollowed(s)...)
		if !paired && !s.hasRanks() && s.HasChoice() {
			main := s.Main()
			r.note("other launches", main.At, "only "+main.Label()+" is compared, and other launches in this file have other settings")
		}
	}
	r.Findings = finding.Tidy(r.Findings)
	return r, nil
}

func (s Source) parties(index int) []party {
	if !s.hasRanks() {
		return []party{s.party(index, s.Main())}
	}
	parties := make([]party, len(s.Launches))
	for i := range s.Launches {
		parties[i] = party{Launch: &s.Launches[i], file: s.Name, source: index}
	}
	sortByRank(parties)
	return parties
}

func (s Source) party(index int, launch fact.Launch) party {
	return party{Launch: &launch, file: s.Name, source: index, doubts: doubtsOf(s.Facts)}
}

// pair compares the launches before the main ones.
func (c Comparator) pair(r *Result, sources []Source) {
	major := make([][]fact.Launch, len(sources))
	for i, s := range sources {
		major[i] = s.Major()
		if len(major[i]) != len(major[0]) {
			r.Findings = append(r.Findings, Mismatch(finding.Error, "launches", "", s.Main().At, fmt.Sprintf(
				"the launches cannot be paired: %s has %d, but %s has %d", sources[0].Name, len(major[0]), s.Name, len(major[i]))))
			return
		}
	}
	for n := range len(major[0]) - 1 {
		if n == maxPaired {
			r.note("too many launches", major[0][n].At, fmt.Sprintf("past the limit of %d, launches are not compared", maxPaired))
			return
		}
		parties := make([]party, len(sources))
		for i, s := range sources {
			parties[i] = s.party(i, major[i][n])
		}
		r.add(c.tabulate(parties))
	}
}

// unfollowed notes all in a source that may change a setting, and that no party shows. While
// there is any, the sources are not said to agree.
func (t *table) unfollowed(s Source) []finding.Finding {
	var notes []finding.Finding
	isCompared := func(name string) bool {
		setting := t.Readings.Setting(name)
		return setting.Name != "" && (setting.Severity != "" || t.Strict)
	}
	for _, g := range s.Gaps {
		if g.Name == "" || len(s.Files) == 0 || isCompared(g.Name) {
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
		at := value.Span{File: cmp.Or(main.At.File, s.Name), Line: max(main.At.Line, 1)}
		notes = append(notes, rules.Unchecked("open", "", at,
			main.Label()+" may get settings from what is not read, so those that are not set here are not compared"))
	}
	// The launch may have the name, and yet lose it to a value that was not followed.
	told := map[string]bool{}
	for _, a := range s.Assignments {
		if a.Path != fact.Unseen || told[a.Name] || !isCompared(a.Name) {
			continue
		}
		if own, has := main.Get(a.Name); has && own.Value.Reason().Cause != value.NotFollowed && !sameVariable(own, a.Variable) {
			told[a.Name] = true
			subject := t.Readings.Subjects([]fact.Variable{a.Variable})[0]
			notes = append(notes, rules.Unchecked("other value", subject.Name, a.At,
				subject.Name+" is given another value here, which is not followed, so that is not compared"))
		}
	}
	return notes
}
