package state

import "slices"

// guard is a condition on the path that control took: at each of some joins, it came by one of some ways.
// Guards keep values together that were assigned together:
//
//	if big; then n=4 unit=G; else n=4096 unit=; fi
//	size=$n$unit   # 4G or 4096, and never 4096G
//
// Its terms are in the order of their joins. Nil always holds.
type guard []term

type term struct {
	join int
	ways uint64
}

// maxTerms bounds a guard. To drop a term only loses precision.
const maxTerms = 8

func cameBy(join, way int) guard { return guard{{join, 1 << (way % 64)}} }

// allows reports whether both guards can hold.
func (g guard) allows(h guard) bool {
	for _, a := range g {
		for _, b := range h {
			if a.join == b.join && a.ways&b.ways == 0 {
				return false
			}
		}
	}
	return true
}

func (g guard) and(h guard) guard {
	if len(g) == 0 {
		return h
	}
	if len(h) == 0 {
		return g
	}
	both := make(guard, 0, len(g)+len(h))
	for len(g) > 0 && len(h) > 0 {
		switch {
		case g[0].join < h[0].join:
			both, g = append(both, g[0]), g[1:]
		case g[0].join > h[0].join:
			both, h = append(both, h[0]), h[1:]
		default:
			both, g, h = append(both, term{g[0].join, g[0].ways & h[0].ways}), g[1:], h[1:]
		}
	}
	both = append(append(both, g...), h...)
	return both[max(len(both)-maxTerms, 0):]
}

func (g guard) or(h guard) guard {
	if slices.Equal(g, h) {
		return g
	}
	var either guard
	for _, a := range g {
		for _, b := range h {
			if a.join == b.join {
				either = append(either, term{a.join, a.ways | b.ways})
			}
		}
	}
	return either
}
