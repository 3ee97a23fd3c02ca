// Package release knows what each release of AMD's C++ library, and a fork of it,
// makes of a name and of a value.
//
// The facts are in the files table_*.go, and all else is a query of them. No code
// outside those files names a release, a date or the past of one variable.
package release

import (
	"slices"
	"strings"
	"sync"
)

// Unknown is a default, or a reading, that is not established.
const Unknown = "\x00unknown"

// PartOfName is the Quirk of releases that do not need the whole name of a NIC.
const PartOfName = "takes the first NIC that has the text in its name, or else the first of all"

// Row says how some releases read one name.
type Row struct {
	Name string
	// in lists the releases: "6.4", a range "7.0-7.1.0", or "7.2+" for that one and
	// all later ones of AMD's.
	in string
	// manual and inferred list those for which the row is known otherwise than the
	// release as a whole is.
	manual, inferred string
	needs            string // the build switches without which it does nothing
	use              use    // nil if the parsed value is used as it is

	Parser  *Parser
	Default string
	// Words are values that these releases take, and package config does not.
	Words []string
	// Multiple is what a value is rounded down to a multiple of, or 0.
	Multiple uint64
	// Most is the largest value that the library does not replace by one of its own, or 0.
	Most uint64
	// EmptyAborts means that the library tells an empty variable from an unset one, and ends.
	EmptyAborts bool
	// Quirk is what these releases do with a value that others do not. It completes
	// the sentence "The library ...".
	Quirk  string
	Remark string // in whole sentences

	In Set // made from in
}

// Firmness says how the row is known for one of its releases.
func (row *Row) Firmness(r Release) Firmness {
	switch {
	case parseSet(row.inferred).Has(r):
		return Inferred
	case parseSet(row.manual).Has(r):
		return Manual
	}
	return r.Firmness()
}

// Needs returns the build switches without which the name does nothing.
func (row *Row) Needs() []string { return strings.Fields(row.needs) }

// Set is a set of releases.
type Set uint64

// With returns s and r.
func (s Set) With(r Release) Set { return s | 1<<r.OrNewest() }

// Has reports whether r is in s. None stands for the newest.
func (s Set) Has(r Release) bool { return s&(1<<r.OrNewest()) != 0 }

// List returns the releases, oldest first.
func (s Set) List() []Release {
	return slices.DeleteFunc(All(), func(r Release) bool { return !s.Has(r) })
}

// String is for a sentence: "ROCm 6.4 and 7.1.1 to 7.12", "ROCm 7.13 onward".
func (s Set) String() string {
	var numbered, titled []string
	for all := s.List(); len(all) > 0; {
		n := 1
		for n < len(all) && all[n] == all[n-1]+1 && !all[n].IsFork() {
			n++
		}
		switch first, last := all[0], all[n-1]; {
		case first.about().title != "":
			titled = append(titled, first.Title())
		case last == Newest():
			numbered = append(numbered, first.String()+" onward")
		case n == 1:
			numbered = append(numbered, first.String())
		default:
			numbered = append(numbered, first.String()+" to "+last.String())
		}
		all = all[n:]
	}
	if len(numbered) > 0 {
		numbered[0] = "ROCm " + numbered[0]
	}
	return list(append(numbered, titled...), "and")
}

// parseSet panics on a fault in the table, which any test finds.
func parseSet(text string) Set {
	named := func(name string) Release {
		i := slices.IndexFunc(releases, func(a about) bool { return a.name == name })
		if i < 0 {
			panic("release: the table names " + name + ", which is no release")
		}
		return Release(i + 1)
	}
	var s Set
	for part := range strings.FieldsSeq(text) {
		from, to, isRange := strings.Cut(part, "-")
		from, open := strings.CutSuffix(from, "+")
		last := named(from)
		if open {
			last = Newest()
		} else if isRange {
			last = named(to)
		}
		for r := named(from); r <= last; r++ {
			s = s.With(r)
		}
	}
	return s
}

type index struct {
	names     []string          // that have a row or are former ones, in the table's order
	byName    map[string][]*Row // oldest first
	bySetting map[string][][]*Row
	former    map[string]formerName
}

var indexed = sync.OnceValue(func() *index {
	x := &index{byName: map[string][]*Row{}, bySetting: map[string][][]*Row{}, former: map[string]formerName{}}
	for _, f := range formerNames {
		x.names, x.former[f.name] = append(x.names, f.name), f
	}
	for _, row := range rows {
		row.In = parseSet(row.in)
		if _, former := x.former[row.Name]; !former && x.byName[row.Name] == nil {
			x.names = append(x.names, row.Name)
		}
		x.byName[row.Name] = append(x.byName[row.Name], &row)
		setting := x.current(row.Name)
		if x.bySetting[setting] == nil {
			x.bySetting[setting] = make([][]*Row, len(releases)+1)
		}
		for _, r := range row.In.List() {
			known := x.bySetting[setting]
			if row.Name == setting {
				known[r] = slices.Insert(known[r], 0, &row)
			} else {
				known[r] = append(known[r], &row)
			}
		}
	}
	return x
})

func (x *index) current(name string) string {
	if now := x.former[name].now; now != "" {
		return now
	}
	return name
}

// Rows returns the history of a name, oldest first. The caller must not change it.
func Rows(name string) []*Row { return indexed().byName[name] }

// Readers returns the releases that read a name.
func Readers(name string) Set {
	var s Set
	for _, row := range Rows(name) {
		s |= row.In
	}
	return s
}

// Row returns how r reads a name, or nil if it does not.
func (r Release) Row(name string) *Row {
	for _, row := range Rows(name) {
		if row.In.Has(r) {
			return row
		}
	}
	return nil
}

// Setting returns a row for each name under which r reads the setting that name
// stands for, the best first. The caller must not change it.
func (r Release) Setting(name string) []*Row {
	x := indexed()
	if known := x.bySetting[x.current(name)]; known != nil {
		return known[r.OrNewest()]
	}
	return nil
}
