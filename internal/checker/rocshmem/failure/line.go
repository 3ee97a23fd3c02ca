package failure

import (
	"bytes"
	"regexp"
	"strconv"
	"sync"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

func compileLater(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var (
	// fromSource matches an assertion or a failed call that names the library's source.
	fromSource = compileLater(`(?i)rocshmem.*assertion|\) at \S*rocshmem\S*/src/`)
	// stamp matches a time, and the labels of Ray and Compose.
	stamp = compileLater(`^(?:\([^()]*pid=[^()]*\) |[\w.-]+ +\| |\[[\d :.,/TZ+-]+\]|[\d :.,/TZ+-]*[ :])*`)
)

// line is one line of a log. The library has printed its messages in three ways:
//
//	E0003 ibv_reg_mr: Bad address (14) setup@/src/rocshmem/src/gda/backend_gda.cpp:612
//	Error: ibv_reg_mr: Bad address (14) at RocSHMEM::/src/rocshmem/src/gda/backend_gda.cpp:612
//	connect timeout
type line struct {
	text  []byte // after the tag, if there is one
	level byte   // the tag's letter, or 0
	pe    int    // the tag's number; negative if there is none, or the library has not started
}

// parse finds a tag, wherever it stands. Google's logging starts a line with a letter and a
// date, as in "E0612 10:15:00", so a tag that a digit follows is none.
func parse(text []byte) line {
	const longest = len("E000003w000001t0002 ") // a kernel adds its work-group and thread
	for i, c := range text {
		if c != 'E' && c != 'W' && c != 'I' && c != 'T' || i > 0 && (isDigit(text[i-1]) || isLetter(text[i-1])) {
			continue
		}
		word, _, spaced := bytes.Cut(text[i+1:min(i+longest, len(text))], []byte(" "))
		number, _, _ := bytes.Cut(word, []byte("w"))
		if !spaced || len(number) < len("0003") || !isDigit(number[1]) {
			continue
		}
		rest := text[i+len(word)+2:]
		if pe, err := strconv.Atoi(string(number)); err == nil && len(rest) > 0 && !isDigit(rest[0]) {
			return line{text: rest, level: c, pe: pe}
		}
	}
	return line{text: text, pe: -1}
}

// shows returns how a line shows that it holds a message, or 0 if it does not.
func (l line) shows(m *release.Message) fact.Evidence {
	start := find(l.text, m.Parts)
	if start < 0 || l.level == 'I' || l.level == 'T' || l.level == 'W' && m.Level == release.LevelOther {
		return 0
	}
	switch {
	case l.level != 0:
		if m.Form == release.FormAny || isAll(l.text, m.Parts) || isAll(withoutPlace(l.text), m.Parts) {
			return fact.Tagged
		}
	case m.Form == release.FormLine || m.Form == release.FormShort:
		text := l.text[bytes.LastIndexByte(l.text[:start], '\r')+1:] // after a progress bar
		if !isAll(text[len(stamp().Find(text)):], m.Parts) {
			return 0
		}
		if m.Form == release.FormShort {
			return fact.Ambiguous
		}
		return fact.Untagged
	case isQuoted(l.text[:start]):
	case bytes.Contains(l.text[start:], []byte(" at RocSHMEM")):
		return fact.Untagged
	case m.Form == release.FormAny || fromSource().Match(l.text):
		return fact.Worded
	}
	return 0
}

// find returns where the first part that is not empty starts, if text has all parts in order, and else -1.
func find(text []byte, parts []string) int {
	start, end := -1, 0
	for _, part := range parts {
		i := bytes.Index(text[end:], []byte(part))
		if i < 0 {
			return -1
		}
		if start < 0 && part != "" {
			start = end + i
		}
		end += i + len(part)
	}
	return start
}

// isAll reports whether a message is all of a text.
func isAll(text []byte, parts []string) bool {
	text, first, last := bytes.TrimRight(text, " "), parts[0], parts[len(parts)-1]
	return bytes.HasPrefix(text, []byte(first)) && bytes.HasSuffix(text, []byte(last)) && (len(parts) > 1 || len(text) == len(first))
}

// withoutPlace removes the "function@file:line" that ends a tagged line.
func withoutPlace(text []byte) []byte {
	at := bytes.LastIndexByte(text, '@')
	return text[:bytes.LastIndexByte(text[:at+1], ' ')+1]
}

// isQuoted reports whether the start of a line makes the rest a string, a comment or a traced command.
func isQuoted(start []byte) bool {
	if first := bytes.TrimLeft(start, " \t"); bytes.HasPrefix(first, []byte("#")) || bytes.HasPrefix(first, []byte("+")) {
		return true
	}
	return bytes.Count(start, []byte(`"`))%2 == 1 || bytes.HasSuffix(start, []byte("'")) || bytes.Contains(start, []byte("grep "))
}

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
