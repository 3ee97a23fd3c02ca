package envvar

import "github.com/rocshmem-go/rocshmem/internal/text/nearest"

// Nearest returns the candidate that word is most likely a misspelling of,
// ignoring case. It allows one slip (a letter added, dropped, changed or swapped
// with its neighbour) for each three letters, and three at most. Of equally near
// candidates the first wins.
func Nearest(word string, candidates []string) (string, bool) { return nearest.Word(word, candidates) }
