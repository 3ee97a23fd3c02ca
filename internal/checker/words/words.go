// Package words holds the sentences for the kinds that package fact and package value define.
//
// Each reader has a table in a file of its own. A sentence may hold placeholders in braces,
// which each kind of row lists. A place is written "line 3", or "env.sh:3" if it is in another file.
package words

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// table holds the rows for one reader's kinds.
type table struct {
	causes   map[value.Cause]string   // each follows a variable's name, and may hold {subject} and {at}
	gaps     map[fact.GapKind]string  // {name}, {subject}, {why}
	barriers map[fact.BarrierKind]Row // each follows "NAME does not reach the job: "; {name}, {who}, {at}, {launch}, {word}
	flaws    map[fact.FlawKind]Row    // {name}, {subject}, {value}, {as float}, {related}
}

var tables = []*table{&common, &shell, &formats, &ranks, &text}

// Row is what is said of a barrier or a flaw.
type Row struct {
	Text string
	// Cure is the fix, such as "-e {name}". It may be empty.
	Cure string
	// Quote means that the cure is to put a flaw's verbatim value in quotes, which --fix may do.
	Quote bool
}

func (r Row) fill(pairs ...string) Row {
	r.Text, r.Cure = fill(r.Text, pairs...), fill(r.Cure, pairs...)
	return r
}

// Reason completes a sentence that starts with a variable's name, for a reader who is at a place.
func Reason(why value.Reason, here value.Span) string {
	row := find(why.Cause, func(t *table) map[value.Cause]string { return t.causes })
	return fill(cmp.Or(row, "cannot be worked out"), "{subject}", why.Subject, "{at}", Place(why.At, here))
}

// OfGap returns the sentence for a gap.
func OfGap(g fact.Gap) string {
	row := find(g.Kind, func(t *table) map[fact.GapKind]string { return t.gaps })
	return fill(row, "{name}", g.Name, "{subject}", g.Why.Subject, "{why}", Reason(g.Why, g.At))
}

// OfLoss returns the words for a loss.
func OfLoss(l fact.Loss) Row {
	row := find(l.Barrier.Kind, func(t *table) map[fact.BarrierKind]Row { return t.barriers })
	return row.fill("{name}", l.Name, "{who}", l.Barrier.Who, "{word}", asWord(l.Variable),
		"{at}", Place(l.Barrier.At, l.At), "{launch}", Place(l.Launch, l.At))
}

// OfFlaw returns the words for a flaw. shown is as much of its value as may be printed.
func OfFlaw(f fact.Flaw, shown string) Row {
	row := find(f.Kind, func(t *table) map[fact.FlawKind]Row { return t.flaws })
	return row.fill("{name}", f.Name, "{subject}", f.Subject, "{value}", shown, "{as float}", asFloat(shown),
		"{related}", Place(f.Related, f.At))
}

// Place names a span for a reader who is at another.
func Place(at, here value.Span) string {
	if at.File == here.File {
		return "line " + strconv.Itoa(at.Line)
	}
	return finding.PosOf(at).String()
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

// common has the kinds that several readers meet.
var common = table{
	causes: map[value.Cause]string{
		value.Outside:       "depends on ${subject}, which this file does not set",
		value.Argument:      "depends on {subject}",
		value.Command:       "depends on the command {subject}",
		value.Branch:        "depends on the condition at {at}",
		value.Loop:          "depends on the loop at {at}",
		value.UnreadFile:    "depends on {subject}, which is not read",
		value.UnreadCode:    "depends on code at {at}, which is not followed",
		value.Template:      "is filled in by a template",
		value.Expression:    "is given a value that is computed or filled in later",
		value.NotFollowed:   "may be set at {at}, which is not followed",
		value.NotUnderstood: "is named here in a way that is not understood",
		value.Syntax:        "has an error of syntax: {subject}",
		value.Limit:         "passes the limit of {subject}",
	},
	gaps: map[fact.GapKind]string{
		fact.WholeFile: "this file is not followed, since it {why}. Each literal is checked, but not what reaches a launch",
		fact.NamedFile: "{subject} is not read, so what it sets is not checked",
	},
}
