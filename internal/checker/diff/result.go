package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/ranges"
)

// Result is the outcome of a comparison of sources.
type Result struct {
	Ranks       int // of all dumps
	Files       int // that are not dumps
	Differences []Difference
	// Findings has one for each difference, and the notes on what was not compared.
	Findings []finding.Finding

	noun fact.Noun // of all that Ranks counts
}

// Difference is a setting that has several values.
type Difference struct {
	Name      string  `json:"name"`
	MayDiffer bool    `json:"may_differ"`
	Groups    []Group `json:"groups"` // the largest first
}

// Group is those that agree on a setting.
type Group struct {
	Value   string   `json:"value"` // in words
	Members []Member `json:"members"`
}

// Member is a file, or some ranks of one.
type Member struct {
	File  string `json:"file"`
	Ranks string `json:"ranks,omitempty"` // "0-9,11"
	// Labels stand in place of Ranks for hosts, containers and nested ranks.
	Labels []string `json:"labels,omitempty"`
	Hosts  []string `json:"hosts,omitempty"` // of the ranks, as far as the dump names them
}

// count adds the parties of one source.
func (r *Result) count(parties []party) {
	switch noun := parties[0].Ranks.Noun; {
	case noun == "":
		r.Files++
		return
	case r.noun == "" || r.noun == noun:
		r.noun = noun
	default:
		r.noun = fact.Rank
	}
	for _, p := range parties {
		r.Ranks += p.size()
	}
}

func (r *Result) note(kind finding.Kind, at value.Span, message string) {
	r.Findings = append(r.Findings, rules.Unchecked(kind, "", at, message))
}

// add takes the differences of a table, and notes what it could not compare.
func (r *Result) add(t *table) {
	for _, col := range t.compared() {
		sides, _ := t.sides(col)
		if len(sides) > 1 {
			r.Findings = append(r.Findings, t.mismatch(col, sides))
			if !slices.ContainsFunc(r.Differences, func(d Difference) bool { return d.Name == col.Name }) {
				r.Differences = append(r.Differences, t.difference(col, sides))
			}
		}
		for _, c := range col.cells {
			if c.effect == unresolved {
				r.Findings = append(r.Findings, t.notCompared(c))
			}
		}
	}
	r.Findings = append(r.Findings, t.pastLimit()...)
}

func (t *table) difference(col *column, sides []side) Difference {
	d := Difference{Name: col.Name, MayDiffer: col.Severity == finding.Note, Groups: make([]Group, len(sides))}
	for i, s := range sides {
		d.Groups[i].Value = col.effects[s.first.effect].Words
		for _, m := range t.members(s) {
			d.Groups[i].Members = append(d.Groups[i].Members, m.exported())
		}
	}
	return d
}

func (m member) exported() Member {
	if m.ranks.Names == nil {
		return Member{File: m.file, Ranks: ranges.Format(m.ranks.Numbers), Hosts: m.ranks.OnHosts()}
	}
	labels := make([]string, len(m.ranks.Numbers))
	for i, number := range m.ranks.Numbers {
		labels[i] = m.ranks.Names[number]
	}
	return Member{File: m.file, Labels: labels, Hosts: m.ranks.OnHosts()}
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
	text, open := strings.Join(who, " and "), CountUnresolved(r.Findings)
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

// CountUnresolved returns how many findings say that something was not compared.
func CountUnresolved(all []finding.Finding) int {
	n := 0
	for _, f := range all {
		if f.Code == finding.Unresolved {
			n++
		}
	}
	return n
}
