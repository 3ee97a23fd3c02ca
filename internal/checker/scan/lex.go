package scan

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

var pattern = lazy.Regexp

// In a text's mask, these stand for each byte of a comment and of the inside of a string. Code stands for itself.
const (
	comment = "\x01"
	quoted  = "\x02"
	long    = "\x03" // a string that may have several lines
)

// mask returns a text with its comments and strings blanked out.
func mask(text string, l language.Language) string {
	marks := `#"'\`
	for _, signs := range slices.Concat(l.Comments, l.LongStrings) {
		marks += strings.TrimPrefix(signs[0], "\n")[:1]
	}
	text = "\n" + text + "\n"
	masked := []byte(text)
	for i := 1; strings.ContainsAny(text[i:], marks); {
		i += strings.IndexAny(text[i:], marks)
		i += copy(masked[i:], maskToken(text[i-1:], &l))
	}
	return string(masked[1:])
}

// maskToken returns the mask of the token that follows the first byte of a text.
func maskToken(after string, l *language.Language) string {
	previous, text := after[:1], after[1:]
	// Outside a program, the # of a#b and the /* of a path start nothing.
	wordStart := strings.ContainsAny(previous, spaces) || l.Program && strings.ContainsAny(previous, ";,(){}")
	keepEnds := func(token string) string {
		return token[:1] + strings.Repeat(quoted, len(token)-2) + token[len(token)-1:]
	}
	if text[0] == '#' && wordStart && language.IsDirective(text) { // its words are no identifiers
		return keepEnds(text[:strings.IndexByte(text, '\n')+1])
	}
	for _, signs := range l.Comments {
		if (wordStart || signs[0][0] == '<') && strings.HasPrefix(text, signs[0]) || strings.HasPrefix(after, signs[0]) && signs[0][0] == '\n' {
			return blank(comment, text, strings.TrimPrefix(signs[0], "\n"), signs[1])
		}
	}
	for _, signs := range l.LongStrings {
		if strings.HasPrefix(text, signs[0]) {
			return blank(long, text, signs[0], signs[1])
		}
	}
	if text[0] == '\\' {
		return text[:2]
	} else if text[0] == '"' || text[0] == '\'' && (l.Program || lastWord(previous) == "") { // not the ' of "it's"
		n := 1
		for ; text[n] != text[0] && text[n] != '\n'; n++ { // it ends with its line at the latest
			if text[n] == '\\' && text[n+1] != '\n' {
				n++
			}
		}
		if text[0] == '"' || text[n] == '\'' { // else it is Rust's 'a, or the like
			return keepEnds(text[:n+1])
		}
	}
	return text[:1]
}

// blank returns the mask of a comment or a long string. One that is never closed hides nothing.
func blank(kind, text, opener, closer string) string {
	inside, _, closed := strings.Cut(text[len(opener):], cmp.Or(closer, "\n"))
	if !closed {
		return strings.Repeat(long, len(text))
	}
	return strings.Repeat(kind, len(opener+inside+closer))
}

// InCode returns a function that tells whether an offset of a file is outside its comments and its prose.
func InCode(f textfile.File, l language.Language) func(offset int) bool {
	masked := []byte(mask(f.Text, l))
	if l.HasProse() {
		masked = bytes.Repeat([]byte(comment), len(masked))
	}
	for _, block := range l.Blocks(value.Whole(f.Name, f.Text)) {
		for _, p := range block.Text {
			clear(masked[p.At.Start:p.At.End])
		}
	}
	return func(offset int) bool { return masked[offset] != comment[0] }
}
