package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/ranks"
	"github.com/rocshmem-go/rocshmem/internal/text/ranges"
)

// maxShown is how many values, and how many files for each, a message names.
const maxShown = 8

// Ranks is a list of ranks, which JSON has as "0-9,11".
type Ranks []int

// MarshalText implements [encoding.TextMarshaler].
func (r Ranks) MarshalText() ([]byte, error) { return []byte(ranges.Format(r)), nil }

func (d Difference) message(nameFiles bool) string {
	var parts []string
	for _, g := range d.Groups[:min(len(d.Groups), maxShown)] {
		var places []string
		for _, m := range g.Members[:min(len(g.Members), maxShown)] {
			places = append(places, m.place(nameFiles))
		}
		if more := len(g.Members) - maxShown; more > 0 {
			places = append(places, "in "+finding.Plural(more, "more file"))
		}
		parts = append(parts, g.Value+" "+strings.Join(places, " and "))
	}
	if more := len(d.Groups) - maxShown; more > 0 {
		parts = append(parts, "and "+finding.Plural(more, "more value"))
	}
	return d.Name + ": " + strings.Join(parts, "; ")
}

func (m Member) place(nameFile bool) string {
	if m.Ranks == nil {
		return "in " + m.File
	}
	text := "on "
	if m.source.noun == ranks.Printout || m.source.noun == ranks.Container {
		text = "in "
	}
	if text += m.source.noun.Name(slices.Sorted(slices.Values(m.Ranks)), m.source.names); nameFile {
		text += " of " + m.File
	}
	return text
}

// useLabels replaces the numbers that only stand for a label.
func (d Difference) useLabels() {
	for _, g := range d.Groups {
		for i := range g.Members {
			if m := &g.Members[i]; m.source.names != nil {
				for _, rank := range slices.Sorted(slices.Values(m.Ranks)) {
					m.Labels = append(m.Labels, m.source.names[rank])
				}
				m.Ranks = nil
			}
		}
	}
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
	text := strings.Join(who, " and ")
	errs, open := finding.Count(r.Findings, finding.Error), 0
	for _, f := range r.Findings {
		if f.Code == finding.Unresolved {
			open++
		}
	}
	switch {
	case errs > 0:
		text += " disagree on " + finding.Plural(errs, "setting")
	case finding.Count(r.Findings, finding.Warning) > 0:
		text += " may disagree on " + finding.Plural(finding.Count(r.Findings, finding.Warning), "setting")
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
