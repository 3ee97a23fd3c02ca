package python

import (
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/mention"
)

// use records that a string serves as a name, and so gives no value by itself.
func (r *reader) use(v value) {
	for _, choice := range v.choices() {
		if choice.origin > 0 {
			r.used[choice.origin] = true
		}
	}
}

// useNames takes a list that holds nothing but names for one of keys.
func (r *reader) useNames(items []value) {
	if !slices.ContainsFunc(items, func(v value) bool { return v.origin == 0 }) {
		for _, item := range items {
			r.use(item)
		}
	}
}

// claims returns the mentions that are mere text, or names in use. A claim covers
// a line, so none is made where the line has the name in another way too.
func (r *reader) claims(source string) []job.Claim {
	slices.SortFunc(r.shown, func(a, b mention.Span) int { return a.Start - b.Start })
	var claims []job.Claim
	other, shown := map[job.Claim]bool{}, r.shown
	for _, m := range mention.Scan(r.file, source) {
		for len(shown) > 0 && shown[0].End <= m.Start {
			shown = shown[1:]
		}
		switch c := (job.Claim{Name: m.Name, Pos: r.pos(m.Line)}); {
		case m.Role < mention.Bare:
		case len(shown) > 0 && shown[0].Start <= m.Start, m.Start > 0 && r.stored[m.Start], m.Role == mention.Bare && r.used[m.Start] && !r.spliced[m.Start]:
			claims = append(claims, c)
		default:
			other[c] = true
		}
	}
	return slices.DeleteFunc(claims, func(c job.Claim) bool { return other[c] })
}
