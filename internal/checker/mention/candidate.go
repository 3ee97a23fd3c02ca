package mention

import (
	"iter"
	"strings"
)

// needles are such that the prefix keeps one of them through any one typo, or in
// any case.
var needles = [...]string{"ROC", "RO_NET", "HMEM", "hmem_"}

// longest is the length of the longest word that can be a name.
const longest = 128

// candidates yields each word that holds a needle and an underscore.
func candidates(text string) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		var next [len(needles)]int // where each occurs again
		for i := range next {
			next[i] = -1
		}
		for from := 0; ; {
			hit := len(text)
			for i, needle := range needles {
				if next[i] < from {
					next[i] = len(text)
					if at := strings.Index(text[from:], needle); at >= 0 {
						next[i] = from + at
					}
				}
				hit = min(hit, next[i])
			}
			if hit == len(text) {
				return
			}
			word := Span{hit - len(lastWord(text[from:hit])), hit + len(firstWord(text[hit:]))}
			if word.End-word.Start <= longest && strings.Contains(text[word.Start:word.End], "_") && !yield(word) {
				return
			}
			from = word.End
		}
	}
}

// Possible reports whether text in UTF-8 can hold a mention. It costs one search
// of the bytes for each of a few needles.
func Possible(text string) bool {
	for _, needle := range needles {
		if strings.Contains(text, needle) {
			return true
		}
	}
	return false
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool { return c == '_' || isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z' }

// firstWord returns the letters, digits and underscores with which s starts.
func firstWord(s string) string {
	n := 0
	for n < len(s) && isWordByte(s[n]) {
		n++
	}
	return s[:n]
}

// lastWord returns those with which s ends.
func lastWord(s string) string {
	n := len(s)
	for n > 0 && isWordByte(s[n-1]) {
		n--
	}
	return s[n:]
}
