// Package interpolate is what the readers of Dockerfiles, manifests and .env files share: their
// references to variables, and the limits on what those may come to.
package interpolate

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

const (
	maxValue = 1 << 20  // bytes that references may add to one value
	maxTotal = 64 << 20 // bytes that one source may produce
	maxDepth = 100
	// ItemSize is what a piece or a variable counts for, in bytes.
	ItemSize = 64
)

// Expander records the facts of one source, and expands its values within one budget. It keeps
// the first error, after which nothing more is expanded.
type Expander struct {
	*fact.Recorder
	err   error
	spent int
	said  map[place]bool
}

// place is what is said of a name at a span.
type place struct {
	name, what string
	at         value.Span
}

// New returns an Expander with a full budget.
func New(r *fact.Recorder) *Expander {
	return &Expander{Recorder: r, said: map[place]bool{}}
}

// Err returns the first error.
func (x *Expander) Err() error { return x.err }

// Keep keeps an error, if it is the first.
func (x *Expander) Keep(err error) {
	if x.err == nil {
		x.err = err
	}
}

// Fail gives up on the source.
func (x *Expander) Fail(cause value.Cause, subject string, at value.Span) {
	x.Keep(&fact.Error{Reason: value.Reason{Cause: cause, Subject: subject, At: at}})
}

// Spend counts bytes that the size of the source does not bound, and reports whether reading goes on.
func (x *Expander) Spend(bytes int, at value.Span) bool {
	x.spent += bytes
	if x.spent > maxTotal {
		x.Fail(value.Limit, "64 MiB for all that its variables expand to", at)
	}
	return x.err == nil
}

// Record records an entry of a followed name as an assignment, once however many containers get it.
func (x *Expander) Record(e Entry, path fact.Path) {
	if !x.Follows(e.Name) {
		return
	}
	if key := (place{e.Name, e.Text.String(), e.At}); !x.said[key] {
		x.said[key] = true
		x.Assign(fact.Assignment{Variable: e.Variable(), Path: path})
	}
}

// IsSetting reports whether some program reads a name.
func (x *Expander) IsSetting(name string) bool {
	return x.Catalog.Identify(name).Kind == catalog.Setting
}

// MayStartName reports whether a name with this start could be one of the catalog's.
func (x *Expander) MayStartName(head string) bool {
	return slices.ContainsFunc(x.Catalog.Prefixes(), func(prefix string) bool {
		return strings.HasPrefix(head, prefix) || strings.HasPrefix(prefix, head)
	})
}

// Lose records that a setting surely stops at a barrier.
func (x *Expander) Lose(e Entry, barrier fact.Barrier) {
	x.lose(fact.Loss{Variable: e.Variable(), Barrier: barrier})
}

// MayLose records that a setting stops at a barrier, unless another file uses it.
func (x *Expander) MayLose(e Entry, barrier fact.Barrier) {
	x.lose(fact.Loss{Variable: e.Variable(), Barrier: barrier, Perhaps: value.Reason{Cause: value.UsedElsewhere, At: e.At}})
}

func (x *Expander) lose(l fact.Loss) {
	if x.IsSetting(l.Name) {
		x.Losses = append(x.Losses, l)
	}
}

// Flaw records a flaw once, if it is about a followed name.
func (x *Expander) Flaw(f fact.Flaw) {
	if key := (place{f.Name, f.Kind.Name, f.At}); x.Follows(f.Name) && !x.said[key] {
		x.said[key] = true
		x.Flaws = append(x.Flaws, f)
	}
}

// Gap records something that was not followed, and returns the reason for a launch's Open.
func (x *Expander) Gap(kind fact.GapKind, at value.Span, why value.Reason) value.Reason {
	gap := fact.Gap{Kind: kind, At: at, Why: why}
	if n := len(x.Gaps); n == 0 || x.Gaps[n-1] != gap {
		x.Gaps = append(x.Gaps, gap)
	}
	return why
}

// Source returns the text of a file, with CRLF turned into LF.
func Source(f *fact.File) value.Text { return value.Align(f.Unix(), f.Text, Start(f)) }

// Start returns the empty span at the start of a file.
func Start(f *fact.File) value.Span { return value.Span{File: f.Name, Line: 1} }

// Placed gives an empty text the place at which a value would stand.
func Placed(t value.Text, at value.Span) value.Text {
	if len(t) > 0 {
		return t
	}
	at.Start = at.End
	return value.Computed("", at)
}

// plainReference matches one such as matrix.heap, and takes its last name.
var plainReference = regexp.MustCompile(`^\s*[\w.-]*?([\w-]+)\s*$`)

// Placeholders makes a hole of each stretch from open to end, which a tool has yet to fill in.
func (x *Expander) Placeholders(t value.Text, open, end string, cause value.Cause) value.Text {
	if !slices.ContainsFunc(t, func(p value.Piece) bool { return strings.Contains(p.S, open[:1]) }) {
		return t
	}
	var out value.Text
	for c := t.Cursor(); ; {
		before, after, found := strings.Cut(c.Rest(), open)
		out = append(out, c.Take(len(before))...)
		if !found {
			return out
		}
		inner, _, _ := strings.Cut(after, end)
		placeholder := c.Take(len(open) + len(inner) + len(end))
		x.ClaimAll(placeholder, fact.Reads)
		why := value.Reason{Cause: cause, At: placeholder.At()}
		if m := plainReference.FindStringSubmatch(inner); m != nil {
			why.Subject = m[1]
		}
		out = append(out, value.Unknown(why)...)
	}
}

// HasMention reports whether a text names anything that the scanner found.
func (x *Expander) HasMention(t value.Text) bool {
	return slices.ContainsFunc(t, func(p value.Piece) bool { return x.Mentions(p.At) })
}

// ClaimAll says what the mentions in a text are.
func (x *Expander) ClaimAll(t value.Text, claim fact.Claim) {
	for _, p := range t {
		if p.S != "" && !p.Has(value.Borrowed) {
			x.Claim(p.At, claim)
		}
	}
}
