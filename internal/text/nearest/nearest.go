// Package nearest finds the word or the name that a misspelled one stands for.
package nearest

import (
	"slices"
	"strings"
)

// Word returns the candidate that word is most likely a misspelling of,
// ignoring case. It allows one slip (a letter added, dropped, changed or swapped
// with its neighbour) for each three letters, and three at most. Of equally near
// candidates the first wins.
func Word(word string, candidates []string) (string, bool) {
	word = strings.ToLower(word)
	best, found, fewest := "", false, 4
	for _, candidate := range candidates {
		allowed := min(fewest-1, (len(word)+len(candidate))/6)
		if gap := len(word) - len(candidate); gap > allowed || -gap > allowed {
			continue
		}
		if slips := distance(word, strings.ToLower(candidate)); slips <= allowed {
			best, found, fewest = candidate, true, slips
		}
	}
	return best, found
}

// Name is [Word] for names made of words between underscores, given
// without a prefix that they share. It does not take MAX_NUM_PES for a misspelling
// of MAX_NUM_TEAMS, but it does find a name that is a word or two longer or
// shorter: HEAP_SIZE for HEAP_SIZE_MB, or MAX_NUM_TEAMS for MAX_TEAMS.
func Name(name string, candidates []string) (string, bool) {
	have := wordsOf(name)
	if near, ok := Word(name, candidates); ok && !swapsAWord(have, wordsOf(near)) {
		return near, true
	}
	best, fewest := "", 3
	for _, candidate := range candidates {
		if gap := len(have) - 1 - strings.Count(candidate, "_"); max(gap, -gap) >= fewest {
			continue
		}
		short, long := have, wordsOf(candidate)
		if len(short) > len(long) {
			short, long = long, short
		}
		gap := len(long) - len(short)
		missing := slices.ContainsFunc(short, func(w string) bool { return !slices.Contains(long, w) })
		if !missing && gap <= len(short) {
			best, fewest = candidate, gap
		}
	}
	return best, best != ""
}

func wordsOf(name string) []string { return strings.Split(strings.ToLower(name), "_") }

// swapsAWord reports whether one name has a long word where the other has an unlike one.
func swapsAWord(have, want []string) bool {
	if len(have) != len(want) {
		return false
	}
	for i := range have {
		if _, similar := Word(have[i], want[i:i+1]); !similar && max(len(have[i]), len(want[i])) >= 5 {
			return true
		}
	}
	return false
}

// distance is the optimal string alignment distance, in bytes.
func distance(a, b string) int {
	n := len(b) + 1
	rows := make([]int, 3*n)
	older, previous, row := rows[:n], rows[n:2*n], rows[2*n:]
	for j := range row {
		row[j] = j
	}
	for i := 1; i <= len(a); i++ {
		older, previous, row = previous, row, older
		row[0] = i
		for j := 1; j < n; j++ {
			change := 1
			if a[i-1] == b[j-1] {
				change = 0
			}
			row[j] = min(previous[j]+1, row[j-1]+1, previous[j-1]+change)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], older[j-2]+1)
			}
		}
	}
	return row[len(b)]
}

// OneSlip reports whether two names differ by at most one letter that is added, dropped, changed
// or swapped with its neighbour, ignoring case.
func OneSlip(a, b string) bool {
	if len(a) < len(b) {
		a, b = b, a
	}
	if len(a)-len(b) > 1 {
		return false
	}
	a, b = strings.ToUpper(a), strings.ToUpper(b)
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a) <= 1 && len(b) <= 1 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
}
