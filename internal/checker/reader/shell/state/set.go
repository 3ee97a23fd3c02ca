package state

import (
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Abstract is a type of abstract value.
type Abstract[T any] interface {
	// Unify returns one value for two that say the same, and false for two that do not.
	Unify(T) (T, bool)
	// Top returns a value that stands for all of these, and for any other. It does not use its receiver.
	Top(all []T, why value.Reason) T
	// Size ranks values for widening, which keeps the largest. It is 0 for one that says nothing.
	Size() int
}

// Exact is a value that is never unknown, such as a flag.
type Exact[T comparable] struct{ Is T }

// Unify implements [Abstract].
func (e Exact[T]) Unify(other Exact[T]) (Exact[T], bool) { return e, e == other }

// Top implements [Abstract]. A script has few such values, so the last stands for them.
func (Exact[T]) Top(all []Exact[T], _ value.Reason) Exact[T] { return all[len(all)-1] }

// Size implements [Abstract].
func (Exact[T]) Size() int { return 0 }

const maxValues, maxUnreached = 32, 8 // of a set

// Set holds the values that something may have, of which there is at least one. It never changes.
type Set[T Abstract[T]] struct {
	Values []T
	Why    value.Reason // what picks among several

	guards []guard // for each value, if it has any: when it holds
	// unreached holds the values that unreachable code has assigned, so that their uses can be checked:
	//
	//	[ "${BIG:-0}" = 1 ] && size=8GB
	//	export HEAP=$size
	unreached []T
	widened   bool
}

// Only returns the set of one value.
func Only[T Abstract[T]](v T) *Set[T] { return &Set[T]{Values: []T{v}} }

// Any reports whether some value passes a test.
func (s *Set[T]) Any(test func(T) bool) bool { return slices.ContainsFunc(s.Values, test) }

// Map returns the set of what f makes of each value.
func (s *Set[T]) Map(f func(T) T) *Set[T] {
	mapped := &Set[T]{Values: make([]T, len(s.Values)), Why: s.Why, guards: s.guards, widened: s.widened}
	for i, v := range s.Values {
		mapped.Values[i] = f(v)
	}
	return mapped
}

// Or returns the values of s and of t. Drop, if it is not nil, leaves some of s out.
func (s *Set[T]) Or(t *Set[T], why value.Reason, drop func(T) bool) *Set[T] {
	both := &Set[T]{Why: why}
	for i, v := range s.Values {
		if drop == nil || !drop(v) {
			both.add(v, s.guard(i))
		}
	}
	for i, v := range t.Values {
		both.add(v, t.guard(i))
	}
	return both
}

func (s *Set[T]) guard(i int) guard {
	if s.guards == nil {
		return nil
	}
	return s.guards[i]
}

// add is for a set that is being built.
func (s *Set[T]) add(v T, g guard) {
	for i, old := range s.Values {
		if one, same := old.Unify(v); same {
			s.Values[i], s.guards[i] = one, s.guards[i].or(g)
			return
		}
	}
	s.Values, s.guards = append(s.Values, v), append(s.guards, g)
}

func holds[T Abstract[T]](values []T, v T) bool {
	return slices.ContainsFunc(values, func(w T) bool {
		_, same := w.Unify(v)
		return same
	})
}

// Possible returns the values of a set that the path so far allows.
func Possible[T Abstract[T]](m *Machine, s *Set[T]) *Set[T] { return s.on(m.path) }

func (s *Set[T]) on(path guard) *Set[T] {
	if !slices.ContainsFunc(s.guards, path.excludes) {
		return s
	}
	possible := &Set[T]{Why: s.Why, unreached: s.unreached, widened: s.widened}
	possible.Values, possible.guards = make([]T, 0, len(s.Values)-1), make([]guard, 0, len(s.Values)-1)
	for i, g := range s.guards {
		if !path.excludes(g) {
			possible.Values, possible.guards = append(possible.Values, s.Values[i]), append(possible.guards, g)
		}
	}
	if len(possible.Values) == 0 { // no run takes this path
		return s
	}
	return possible
}

// widen keeps the n largest values of a set that is being built, and puts Top in the place of the rest.
// Of a list of options that grows in branches, the largest holds all the others.
func (s *Set[T]) widen(n int) {
	top := s.Values[0].Top(s.Values, s.Why)
	slices.SortStableFunc(s.Values, func(a, b T) int { return b.Size() - a.Size() })
	s.Values, s.guards, s.widened = append(s.Values[:n:n], top), make([]guard, n+1), true
}

func (s *Set[T]) withUnreached(values []T) *Set[T] {
	for _, v := range values {
		if len(s.unreached) < maxUnreached && v.Size() > 0 && !holds(s.Values, v) && !holds(s.unreached, v) {
			more := *s
			more.unreached = append(slices.Clip(s.unreached), v)
			s = &more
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
// Nil always holds. Its terms are in the order of their joins. Only the latest are kept, which just loses precision.
type guard []term

type term struct {
	join int
	ways uint64
}

const maxTerms = 8

func cameBy(join, way int) guard { return guard{{join, 1 << (way % 64)}} }

// find returns the ways that g allows at a join. They are all if it has no term for that.
func (g guard) find(join int) uint64 {
	for _, t := range g {
		if t.join == join {
			return t.ways
		}
	}
	return ^uint64(0)
}

func (g guard) excludes(h guard) bool {
	for _, t := range h {
		if g.find(t.join)&t.ways == 0 {
			return true
		}
	}
	return false
}

func (g guard) and(h guard) guard {
	if len(h) == 0 {
		return g
	}
	both, rest := make(guard, 0, len(g)+len(h)), g
	for _, t := range h {
		for ; len(rest) > 0 && rest[0].join < t.join; rest = rest[1:] {
			both = append(both, rest[0])
		}
		if len(rest) > 0 && rest[0].join == t.join {
			t.ways, rest = t.ways&rest[0].ways, rest[1:]
		}
		both = append(both, t)
	}
	both = append(both, rest...)
	return both[max(len(both)-maxTerms, 0):]
}

func (g guard) or(h guard) (either guard) {
	for _, t := range h {
		if t.ways |= g.find(t.join); t.ways != ^uint64(0) {
			either = append(either, t)
		}
	}
	return either
}
