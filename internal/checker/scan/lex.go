package scan

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/language"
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
	marks := [256]bool{'"': true, '\'': true, '\\': true, '`': true}
	for _, sign := range slices.Concat(l.Comments, l.LineComments) {
		marks[sign[0]] = true
	}
	for _, signs := range slices.Concat(l.LongComments, l.LongStrings) {
		marks[signs[0][0]] = true
	}
	masked := []byte(text)
	for i := 0; i < len(text); i++ {
		if marks[text[i]] {
			kind, n := token(text[max(i-1, 0):i], text[i:], &l)
			if kind == quoted { // its quotes stay, and the loop steps over the second
				i += 1 + copy(masked[i+1:], strings.Repeat(kind, n-1))
			} else {
				copy(masked[i:], strings.Repeat(kind, n))
				i += n - 1
			}
		}
	}
	return string(masked)
}

// token returns the kind and the length of what starts a text after some byte, without a closing quote or line feed.
func token(previous, text string, l *language.Language) (kind string, n int) {
	program, lineStart := l.Quoting == language.Required, previous == "" || previous == "\n"
	// Outside a program, the # of a#b and the /* of a path start nothing.
	wordStart := lineStart || startsWithAny(previous, blanks) || program && startsWithAny(previous, ";,(){}")
	opens := func(sign string) bool { return strings.HasPrefix(text, sign) }
	between := func(kind, opener, closer string) (string, int) {
		inside, _, closed := strings.Cut(text[len(opener):], closer)
		if !closed && closer != "\n" { // so that it hides nothing
			kind = long
		}
		return kind, len(opener) + len(inside) + len(strings.TrimSuffix(closer, "\n"))
	}
	for _, signs := range l.LongComments {
		if wordStart && opens(signs[0]) {
			return between(comment, signs[0], signs[1])
		}
	}
	for _, signs := range l.LongStrings {
		if opens(signs[0]) {
			return between(long, signs[0], signs[1])
		}
	}
	switch i := slices.IndexFunc(l.Comments, opens); {
	case wordStart && i >= 0 && !language.IsDirective(text):
		return between(comment, l.Comments[i], "\n")
	case lineStart && i >= 0 && program: // the words of a directive are no identifiers
		return between(quoted, l.Comments[i], "\n")
	case lineStart && slices.ContainsFunc(l.LineComments, opens):
		return between(comment, "", "\n")
	case opens(`\`):
		return "", 2
	case opens("`#") && !program: // a comment among the arguments of a command
		return between(comment, "`", "`")
	case opens(`"`), opens("'") && (program || lastWord(previous) == ""): // not the ' of "it's"
		for n = 1; n < len(text) && text[n] != text[0] && text[n] != '\n'; n++ { // it ends with its line at the latest
			if text[n] == '\\' && n+1 < len(text) && text[n+1] != '\n' {
				n++
			}
		}
		if !program || opens(`"`) || strings.HasPrefix(text[n:], "'") { // else it is Rust's 'a, or C++'s 1'000
			return quoted, n
		}
	}
	return "", 1
}

// InCode returns a function that tells whether an offset of a file is outside its comments and its prose.
func InCode(f textfile.File, l language.Language) func(offset int) bool {
	if !l.HasProse() {
		masked := mask(f.Text, l)
		return func(offset int) bool { return !strings.HasPrefix(masked[offset:], comment) }
	}
	inBlock := make([]bool, len(f.Text)+1)
	for _, block := range l.Blocks(Whole(f)) {
		for _, p := range block.Text {
			copy(inBlock[p.At.Start:], slices.Repeat([]bool{true}, p.At.End-p.At.Start))
		}
	}
	return func(offset int) bool { return inBlock[offset] }
}
