// Package words holds the sentences for the kinds that package fact and package value define.
//
// Each reader has a table in a file of its own. A sentence may hold placeholders in braces,
// which each kind of row lists. A place is written "line 3", or "env.sh:3" if it is in another file.
package words

import (
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// table holds the rows for one reader's kinds.
type table struct {
	// causes complete a sentence that starts with a variable's name: "depends on {subject}".
	// They may hold {subject} and {at}.
	causes   map[value.Cause]string
	barriers map[fact.BarrierKind]Barrier
	gaps     map[fact.GapKind]string // whole sentences, which may hold {name}, {subject} and {why}
	flaws    map[fact.FlawKind]Flaw
}

var tables = []*table{&common, &shell, &formats, &helm, &ranks, &text}

// Barrier is the row for a kind of barrier. Its texts may hold {name}, {who}, {at}, {launch} and {word}.
type Barrier struct {
	// Why follows "NAME does not reach the job: ", as in "at {at}, {who} passes on only what is named".
	Why string
	// Cure is the fix, such as "-e {name}". It may be empty.
	Cure string
}

// Flaw is the row for a kind of flaw. Its texts may hold {name}, {subject}, {value}, {as float} and {related}.
type Flaw struct {
	Code     finding.Code
	Severity finding.Severity
	Message  string
	// Cure is the fix. It may be empty.
	Cure string
	// Quote means that the cure is to put the flaw's verbatim value in quotes, which --fix may do.
	Quote bool
}

// Reason completes a sentence that starts with a variable's name, for a reader who is at a place.
func Reason(why value.Reason, here value.Span) string {
	row := find(why.Cause, func(t *table) map[value.Cause]string { return t.causes })
	if row == "" {
		row = "cannot be worked out"
	}
	return fill(row, "{subject}", why.Subject, "{at}", Place(why.At, here))
}

// OfLoss returns the words for a loss.
func OfLoss(l fact.Loss) Barrier {
	row := find(l.Barrier.Kind, func(t *table) map[fact.BarrierKind]Barrier { return t.barriers })
	with := []string{
		"{word}", asWord(l.Variable), "{name}", l.Name, "{who}", l.Barrier.Who, "{at}", Place(l.Barrier.At, l.At), "{launch}", Place(l.Launch, l.At),
	}
	return Barrier{Why: fill(row.Why, with...), Cure: fill(row.Cure, with...)}
}

// OfGap returns the sentence for a gap.
func OfGap(g fact.Gap) string {
	row := find(g.Kind, func(t *table) map[fact.GapKind]string { return t.gaps })
	return fill(row, "{name}", g.Name, "{subject}", g.Why.Subject, "{why}", Reason(g.Why, g.At))
}

// OfFlaw returns the words for a flaw. shown is as much of its value as may be printed.
func OfFlaw(f fact.Flaw, shown string) Flaw {
	row := find(f.Kind, func(t *table) map[fact.FlawKind]Flaw { return t.flaws })
	with := []string{"{name}", f.Name, "{subject}", f.Subject, "{value}", shown, "{related}", Place(f.Related, f.At)}
	with = append(with, "{as float}", asFloat(shown))
	row.Message, row.Cure = fill(row.Message, with...), fill(row.Cure, with...)
	return row
}

// Place names a span for a reader who is at another.
func Place(at, here value.Span) string {
	return finding.PosOf(at).From(finding.PosOf(here))
}

func find[Kind comparable, Row any](kind Kind, rows func(*table) map[Kind]Row) (none Row) {
	for _, t := range tables {
		if row, ok := rows(t)[kind]; ok {
			return row
		}
	}
	return none
}

func fill(row string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(row) }
