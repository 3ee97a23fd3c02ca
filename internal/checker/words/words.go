// Package words holds the sentences for the kinds that package fact and package value define.
//
// A sentence may hold placeholders in braces, which its table lists.
// A place is written "line 3", or "env.sh:3" if it is in another file.
package words

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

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
	return fill(cmp.Or(causes[why.Cause], "cannot be worked out"), "{subject}", why.Subject, "{at}", Place(why.At, here))
}

// OfGap returns the sentence for a gap.
func OfGap(g fact.Gap) string {
	return fill(gaps[g.Kind], "{name}", g.Name, "{subject}", g.Why.Subject, "{why}", Reason(g.Why, g.At))
}

// OfLoss returns the words for a loss.
func OfLoss(l fact.Loss) Row {
	return barriers[l.Barrier.Kind].fill("{name}", l.Name, "{who}", l.Barrier.Who, "{word}", asWord(l.Variable),
		"{at}", Place(l.Barrier.At, l.At), "{launch}", Place(l.Launch, l.At))
}

// OfFlaw returns the words for a flaw. shown is as much of its value as may be printed.
func OfFlaw(f fact.Flaw, shown string) Row {
	return flaws[f.Kind].fill("{name}", f.Name, "{subject}", f.Subject, "{value}", shown, "{as float}", asFloat(shown),
		"{related}", Place(f.Related, f.At))
}

// Place names a span for a reader who is at another.
func Place(at, here value.Span) string {
	if at.File == here.File {
		return "line " + strconv.Itoa(at.Line)
	}
	return finding.PosOf(at).String()
}

func fill(row string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(row) }
