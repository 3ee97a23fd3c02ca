package scan

import (
	"regexp"
	"slices"
	"sort"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/language"
)

// stretch is a comment, or the inside of a string.
type stretch struct {
	start, end int
	kind       stretchKind
}

type stretchKind uint8

const (
	bare stretchKind = iota // in neither
	comment
	quoted
	long // a string that may have several lines
)

func find(all []stretch, offset int) stretch {
	i := sort.Search(len(all), func(i int) bool { return all[i].end > offset })
	if i < len(all) && all[i].start <= offset {
		return all[i]
	}
	return stretch{}
}

var (
	// directive matches a line for a scheduler, which only looks like a comment.
	directive = regexp.MustCompile(`^#((SBATCH|PBS|BSUB|MSUB|PJM|OAR|FLUX|flux|COBALT)\b|\$ -)`)
	// lastApplied matches the key under which kubectl records an earlier state of an object, with that state.
	lastApplied = regexp.MustCompile(`^/last-applied-configuration(: \|\r?\n.*|": ?"(\\.|[^"\\])*")`)
)

type lexer struct {
	language.Language
	text  string
	found []stretch
}

// lex returns the comments and strings of a text, in order.
func lex(text string, l language.Language) []stretch {
	x := lexer{Language: l, text: text}
	marks := [256]bool{'"': true, '\'': true, '\\': true, '`': true, '/': true}
	for _, sign := range slices.Concat(l.Comments, l.LineComments) {
		marks[sign[0]] = true
	}
	for _, signs := range slices.Concat(l.LongComments, l.LongStrings) {
		marks[signs[0][0]] = true
	}
	for i := 0; i < len(text); {
		if marks[text[i]] {
			i = x.token(i)
		} else {
			i++
		}
	}
	return x.found
}

// token records what starts at an offset, and returns its end.
func (x *lexer) token(i int) int {
	rest, program := x.text[i:], x.Quoting == language.Required
	lineStart := i == 0 || x.text[i-1] == '\n'
	// Outside a program, the # of a#b and the /* of a path start nothing.
	wordStart := lineStart || x.text[i-1] == ' ' || x.text[i-1] == '\t' || program && strings.IndexByte(";,(){}", x.text[i-1]) >= 0
	opens := func(sign string) bool { return strings.HasPrefix(rest, sign) }
	for _, signs := range x.LongComments {
		if wordStart && opens(signs[0]) {
			return x.until(i+len(signs[0]), signs[1], comment)
		}
	}
	for _, signs := range x.LongStrings {
		if opens(signs[0]) {
			return x.until(i+len(signs[0]), signs[1], long)
		}
	}
	switch c := rest[0]; {
	case wordStart && slices.ContainsFunc(x.Comments, opens) && !isDirective(rest),
		lineStart && slices.ContainsFunc(x.LineComments, opens):
		return x.until(i, "\n", comment)
	case c == '\\':
		return i + 2
	case opens("`#") && !program: // a comment among the arguments of a command
		return x.until(i+1, "`", comment)
	case opens("/last-applied"):
		end := i + len(lastApplied.FindString(rest))
		x.found = append(x.found, stretch{i, end, comment})
		return max(end, i+1)
	case c == '"', c == '\'' && (program || i == 0 || !isWordByte(x.text[i-1])): // not the ' of "it's"
		return x.quoted(i)
	}
	return i + 1
}

func isDirective(text string) bool {
	return len(text) > 1 && text[1] != ' ' && directive.MatchString(text[:min(len(text), 16)])
}

// until records a stretch that a closer ends. One that is never closed is a comment only if it is the last line.
func (x *lexer) until(start int, closer string, kind stretchKind) int {
	n := strings.Index(x.text[start:], closer)
	if n < 0 {
		n = len(x.text) - start
		if closer != "\n" {
			kind = long
		}
	}
	x.found = append(x.found, stretch{start, start + n, kind})
	return start + n + len(closer)
}

// quoted records a string, which ends with its line at the latest.
func (x *lexer) quoted(open int) int {
	i := open + 1
	for ; i < len(x.text) && x.text[i] != x.text[open] && x.text[i] != '\n'; i++ {
		if x.text[i] == '\\' && i+1 < len(x.text) && x.text[i+1] != '\n' {
			i++
		}
	}
	if x.Quoting == language.Required && x.text[open] == '\'' && !strings.HasPrefix(x.text[i:], "'") { // Rust's 'a, or C++'s 1'000
		return open + 1
	}
	if key := i - len("/last-applied-configuration"); key > open && strings.HasPrefix(x.text[key:], "/last-applied") {
		return key
	}
	x.found = append(x.found, stretch{open + 1, i, quoted})
	return i + 1
}
