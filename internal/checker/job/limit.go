package job

import (
	"fmt"
	"strings"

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
	maxNames    = 10_000 // each is compared with all real ones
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
	case hasManyNames(f.Text):
		return Errorf(start, "it has more than the limit of %d names like a setting's", maxNames)
	case len(f.Text) > MaxTokens && Tokens(f.Text) > MaxTokens:
		return Errorf(start, "it has more than the limit of %d words and marks", MaxTokens)
	}
	return nil
}

func hasManyNames(text string) bool {
	names := map[string]bool{}
	for rest := range strings.SplitSeq(text, "SHMEM") {
		after := strings.TrimLeft(rest, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_")
		if names[rest[:len(rest)-len(after)]] = true; len(names) > maxNames {
			return true
		}
	}
	return false
}
