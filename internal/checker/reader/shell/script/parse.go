package script

import (
	"errors"
	"io"
	"regexp"
	"runtime"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/budget"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// standIn takes the place of a hole, which the parser would skip.
const standIn = "\x01"

// parse gives the parser a copy of the code in which the bytes that it reads otherwise than bash are
// masked. Literals are taken from the code itself, so a mask never shows.
func (s *Script) parse() error {
	s.parsed = maskLatin1(strings.ReplaceAll(s.code, value.Hole, standIn))
	err := s.parseOnce()
	if err != nil && !errors.Is(err, errTooDeep) {
		s.parsed = maskBrackets(s.parsed)
		err = s.parseOnce()
	}
	for n := 0; err == nil && n < 10 && s.maskCommentEnds(); n++ { // to mask one can uncover another
		err = s.parseOnce()
	}
	if err == nil {
		return nil
	}
	why := value.Reason{Cause: value.Syntax, At: s.span(0, 0)}
	at := func(pos syntax.Pos) value.Span {
		offset := min(int(pos.Offset()), len(s.code))
		return s.span(offset, offset)
	}
	if bad, ok := errors.AsType[syntax.ParseError](err); ok {
		why.Subject, why.At = value.WithoutQuotations(bad.Text), at(bad.Pos)
	} else if bad, ok := errors.AsType[syntax.LangError](err); ok {
		why.Subject, why.At = "bash has no "+bad.Feature, at(bad.Pos)
	} else {
		return budget.TooDeep(why.At)
	}
	return &fact.Error{Reason: why}
}

func (s *Script) parseOnce() (err error) {
	var code io.Reader = strings.NewReader(s.parsed)
	if len(s.parsed) > 16<<10 { // less cannot nest deeply enough, and to measure the stack costs as much as it is deep
		code = shallow{code}
	}
	s.Tree, err = syntax.NewParser(syntax.KeepComments(true)).Parse(code, "")
	if err == nil && tooDeep(s.Tree) {
		return errTooDeep
	}
	return err
}

// maskLatin1 is for the comments of old scripts. The parser refuses all but UTF-8.
func maskLatin1(code string) string {
	if utf8.ValidString(code) {
		return code
	}
	masked := []byte(code)
	for i, r := range code {
		if r == utf8.RuneError && !strings.HasPrefix(code[i:], "\uFFFD") {
			masked[i] = '?'
		}
	}
	return string(masked)
}

var (
	brackets   = regexp.MustCompile(`(?m)(\$\{[#!]?\w+|(?:^|[\s(])\w*)\[([^][\n'"]+)\](\+?=)?`)
	arithmetic = regexp.MustCompile(`^(?:[@*]|-?\$?\w+(?: ?[-+*/%] ?\$?\w+)*)$`)
)

// maskBrackets hides what the parser takes for arithmetic, and bash does not: the key of an associative
// array, as in [gfx9*]=8 and ${a[job.image]}, and a word of an array that starts with a bracket, as in ([0]*3).
func maskBrackets(code string) string {
	masked := []byte(code)
	for _, at := range brackets.FindAllStringSubmatchIndex(code, -1) {
		before, key := strings.TrimLeft(code[at[2]:at[3]], " \t\r\n("), code[at[4]:at[5]]
		switch isKey := at[6] >= 0 || strings.HasPrefix(before, "$"); {
		case isKey && !arithmetic.MatchString(key):
			copy(masked[at[4]:], strings.Repeat("_", len(key)))
		case !isKey && before == "" && key[0] != ' ' && key[0] != '\t':
			masked[at[3]] = '_'
		}
	}
	return string(masked)
}

// maskCommentEnds hides each backslash that ends a comment, and reports whether there was one.
// The parser lets it join the next line, which no shell does.
func (s *Script) maskCommentEnds() (found bool) {
	if !strings.Contains(s.parsed, "\\\n") && !strings.Contains(s.parsed, "\\\r\n") {
		return false
	}
	masked := []byte(s.parsed)
	for n := range syntax.Preorder(s.Tree) {
		if comment, ok := n.(*syntax.Comment); ok && strings.HasSuffix(strings.TrimRight(comment.Text, "\r\n"), `\`) {
			start := min(int(comment.Hash.Offset()), len(masked))
			line, _, _ := strings.Cut(s.parsed[start:], "\n")
			if line = strings.TrimSuffix(line, "\r"); strings.HasSuffix(line, `\`) {
				masked[start+len(line)-1], found = ' ', true
			}
		}
	}
	s.parsed = string(masked)
	return found
}

var errTooDeep = errors.New("too deep")

// shallow stops the parser, whose recursion has no limit, before it can exhaust the stack.
type shallow struct{ io.Reader }

func (s shallow) Read(p []byte) (int, error) {
	if runtime.Callers(50*budget.MaxNesting, make([]uintptr, 1)) > 0 {
		return 0, errTooDeep
	}
	return s.Reader.Read(p)
}

func tooDeep(tree *syntax.File) bool {
	depth, deep := 0, false
	syntax.Walk(tree, func(n syntax.Node) bool {
		switch {
		case n == nil:
			depth--
		case depth > 2*budget.MaxNesting: // a level is a statement and its command
			deep = true
			return false
		default:
			depth++
		}
		return true
	})
	return deep
}
