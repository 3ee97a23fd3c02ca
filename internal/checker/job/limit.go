package job

import (
	"fmt"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// Error is the reason that a reader gave up on a file.
type Error struct {
	finding.Pos
	Err error
}

func (e *Error) Error() string { return e.Pos.String() + ": " + e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// Errorf returns an [*Error].
func Errorf(pos finding.Pos, format string, args ...any) error {
	return &Error{pos, fmt.Errorf(format, args...)}
}

// A syntax tree takes some hundred bytes for each token, so these keep a reader
// under 1 GiB.
const (
	MaxTokens   = 1_500_000
	maxMentions = 100_000
)

// Tokens counts the words of a text, and the marks between them.
func Tokens(text string) int {
	n, inWord := 0, false
	for _, c := range []byte(text) {
		word := c == '_' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
		if word && !inWord || !word && c > ' ' {
			n++
		}
		inWord = word
	}
	return n
}

// CheckSize refuses a file that is too large for a reader.
func CheckSize(f textfile.File, mentions int) error {
	start := finding.Pos{File: f.Name, Line: 1}
	switch {
	case mentions > maxMentions:
		return Errorf(start, "it names settings more often than the limit of %d times", maxMentions)
	case len(f.Text) > MaxTokens && Tokens(f.Text) > MaxTokens:
		return Errorf(start, "it has more than the limit of %d words and marks", MaxTokens)
	}
	return nil
}
