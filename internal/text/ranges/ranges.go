// Package ranges writes lists of ranks as "0-9,11".
package ranges

import (
	"slices"
	"strconv"
)

// Format returns ranks in ascending order, each once, with runs joined.
func Format(ranks []int) string {
	if !slices.IsSorted(ranks) {
		ranks = slices.Sorted(slices.Values(ranks))
	}
	var text []byte
	for i := 0; i < len(ranks); i++ {
		if i > 0 {
			text = append(text, ',')
		}
		first := ranks[i]
		for i+1 < len(ranks) && ranks[i+1]-ranks[i] <= 1 {
			i++
		}
		text = strconv.AppendInt(text, int64(first), 10)
		if ranks[i] != first {
			text = strconv.AppendInt(append(text, '-'), int64(ranks[i]), 10)
		}
	}
	return string(text)
}

// Named is Format for a message: "rank 3" or "ranks 0-9,11". Of a list that would
// not fit on a line it gives the start and the count.
func Named(noun string, ranks []int) string {
	const room = 60
	text := Format(ranks)
	if len(ranks) == 1 {
		return noun + " " + text
	}
	for i := room; i < len(text); i++ {
		if text[i] == ',' {
			return noun + "s " + text[:i] + ",... (" + strconv.Itoa(len(ranks)) + " in all)"
		}
	}
	return noun + "s " + text
}
