package state

import (
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

const maxValues, maxUnreached = 32, 8 // of a set

// Set holds the values that something may have, of which there is at least one. It never changes.
type Set struct {
	Values []Binding
	Why    value.Reason // what picks among several

	// unreached holds the values that unreachable code has assigned, so that their uses can be checked:
	//
	//	[ "${BIG:-0}" = 1 ] && size=8GB
	//	export HEAP=$size
	unreached []Binding
	widened   bool
}

// Only returns the set of one value.
func Only(b Binding) *Set { return &Set{Values: []Binding{b}} }

// Any reports whether some value passes a test.
func (s *Set) Any(test func(Binding) bool) bool { return slices.ContainsFunc(s.Values, test) }

// May reports whether some value has all of some attributes.
func (s *Set) May(a Attributes) bool { return s.Any(func(b Binding) bool { return b.Has(a) }) }

// Must reports whether every value has them.
func (s *Set) Must(a Attributes) bool { return !s.Any(func(b Binding) bool { return !b.Has(a) }) }

// Map returns a set with each value edited.
func (s *Set) Map(edit func(*Binding)) *Set {
	mapped := &Set{Values: slices.Clone(s.Values), Why: s.Why, widened: s.widened}
	for i := range mapped.Values {
		edit(&mapped.Values[i])
	}
	return mapped
}

// Without leaves some values out, unless none would be left.
func (s *Set) Without(drop func(Binding) bool) *Set {
	if s.Any(drop) {
		if kept := slices.DeleteFunc(slices.Clone(s.Values), drop); len(kept) > 0 {
			return &Set{kept, s.Why, s.unreached, s.widened}
		}
	}
	return s
}

// Or returns the values of s and of t.
func (s *Set) Or(t *Set, why value.Reason) *Set {
	both := &Set{Values: slices.Clone(s.Values), Why: why, unreached: s.unreached}
	both.add(t, nil)
	return both
}

// add gives a set that is being built the values of t, for one path.
func (s *Set) add(t *Set, path guard) {
	for _, b := range t.on(path).Values {
		b.guard = b.guard.and(path)
		if i := slices.IndexFunc(s.Values, b.same); i < 0 {
			s.Values = append(s.Values, b)
		} else {
			old := &s.Values[i]
			old.Born, old.guard = min(old.Born, b.Born), old.guard.or(b.guard)
			old.add(b.Taint)
		}
	}
}

// on returns the values that a path allows.
func (s *Set) on(path guard) *Set {
	return s.Without(func(b Binding) bool { return path.excludes(b.guard) })
}

// widen keeps the n largest values of a set that is being built, and puts Top in the place of the rest.
// Of a list of options that grows in branches, the largest holds all the others.
func (s *Set) widen(n int) {
	top := Top(s.Values, s.Why)
	s.Values = s.Map(unguard).Values
	slices.SortStableFunc(s.Values, func(a, b Binding) int { return b.size() - a.size() })
	s.Values, s.widened = append(s.Values[:n:n], top), true
}

func unguard(b *Binding) { b.guard = nil }

func (s *Set) withUnreached(values []Binding) *Set {
	for _, b := range values {
		if len(s.unreached) < maxUnreached && b.size() > 0 && !s.Any(b.same) && !slices.ContainsFunc(s.unreached, b.same) {
			s = &Set{s.Values, s.Why, append(slices.Clip(s.unreached), b), s.widened}
		}
	}
	return s
}

// guard is a condition on the path that control took: at each of some joins, it came by one of some ways.
// Guards keep values together that were assigned together:
//
//	if big; then n=4 unit=G; else n=4096 unit=; fi
//	size=$n$unit   # 4G or 4096, and never 4096G
//
// Nil always holds. Only the terms of the latest joins are kept, which just loses precision.
type guard []term

// term excludes some ways to a join, each of which has a bit.
type term struct {
	join     int
	excluded uint64
}

const maxTerms = 8

func (g guard) excluded(join int) uint64 {
	for _, t := range g {
		if t.join == join {
			return t.excluded
		}
	}
	return 0
}

func (g guard) excludes(h guard) bool {
	return slices.ContainsFunc(h, func(t term) bool { return ^(t.excluded | g.excluded(t.join)) == 0 })
}

func (g guard) and(h guard) guard {
	if len(h) == 0 {
		return g
	}
	both := append(make(guard, 0, len(g)+len(h)), g...)
	for _, t := range h {
		if i := slices.IndexFunc(both, func(u term) bool { return u.join == t.join }); i >= 0 {
			both[i].excluded |= t.excluded
		} else {
			both = append(both, t)
		}
	}
	slices.SortFunc(both, func(a, b term) int { return a.join - b.join })
	return both[max(len(both)-maxTerms, 0):]
}

func (g guard) or(h guard) (either guard) {
	for _, t := range h {
		if t.excluded &= g.excluded(t.join); t.excluded != 0 {
			either = append(either, t)
		}
	}
	return either
}
