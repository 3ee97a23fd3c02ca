package script

import (
	"errors"
	"io"
	"runtime"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/state"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

// standIn takes the place of a hole, which the parser would skip.
const standIn = "\x01"

// parse gives the parser a copy of the code in which the bytes that it reads otherwise than bash are
// masked. Literals are taken from the code itself, so a mask never shows.
func (s *Script) parse() error {
	masked := []byte(strings.ReplaceAll(s.code, value.Hole, standIn))
	for i, r := range s.code { // the comments of old scripts are Latin-1
		if r == utf8.RuneError && !strings.HasPrefix(s.code[i:], "\uFFFD") {
			masked[i] = '?'
		}
	}
	again, err := s.parseAs(masked)
	if err != nil && !errors.Is(err, errTooDeep) {
		maskBrackets(masked)
		again = true
	}
	for n := 0; again && n < 10; n++ { // to mask one comment's end can uncover another
		again, err = s.parseAs(masked)
	}
	if bad, ok := errors.AsType[syntax.LangError](err); ok {
		err = syntax.ParseError{Pos: bad.Pos, Text: "bash has no " + bad.Feature}
	}
	if bad, ok := errors.AsType[syntax.ParseError](err); ok {
		offset := min(int(bad.Pos.Offset()), len(s.code))
		return &fact.Error{Reason: value.Syntax.Of(value.WithoutQuotations(bad.Text), s.span(offset, offset))}
	}
	return err
}

// parseAs also masks each backslash that ends a comment, and reports whether there was one.
// The parser lets it join the next line, which no shell does.
func (s *Script) parseAs(masked []byte) (changed bool, err error) {
	s.parsed = string(masked)
	if s.Tree, err = syntax.NewParser(syntax.KeepComments(true)).Parse(&shallow{Reader: strings.NewReader(s.parsed)}, ""); err != nil {
		return false, err
	}
	depth := 0
	syntax.Walk(s.Tree, func(n syntax.Node) bool {
		depth++
		if n == nil {
			depth -= 2
		} else if depth > 2*state.MaxNesting { // a level is a statement and its command
			err = errTooDeep
		}
		if chain, ok := n.(*syntax.BinaryCmd); ok && chain.Op == syntax.AndStmt {
			nestRight(chain)
		}
		if comment, ok := n.(*syntax.Comment); ok && strings.HasSuffix(strings.TrimRight(comment.Text, "\r\n"), `\`) {
			start := min(int(comment.Hash.Offset()), len(masked))
			line, _, _ := strings.Cut(s.parsed[start:], "\n")
			line = strings.TrimSuffix(line, "\r")
			if strings.HasSuffix(line, `\`) {
				masked[start+len(line)-1], changed = ' ', true
			}
		}
		return err == nil
	})
	return changed, err
}

// nestRight turns (a && b) && c into a && (b && c). That does the same, but has no join between b and c.
func nestRight(c *syntax.BinaryCmd) {
	for {
		left, ok := c.X.Cmd.(*syntax.BinaryCmd)
		if !ok || left.Op != c.Op {
			return
		}
		rest := &syntax.BinaryCmd{Op: c.Op, X: left.Y, Y: c.Y}
		c.X, c.Y = left.X, &syntax.Stmt{Comments: c.X.Comments, Position: left.Y.Pos(), Cmd: rest}
	}
}

var errTooDeep error = state.Limit(state.MaxNesting, "levels")

// shallow stops the parser, whose recursion has no limit, before it can exhaust the stack.
type shallow struct {
	io.Reader
	unmeasured int // bytes since the stack was last measured, which costs as much as it is deep
}

func (s *shallow) Read(p []byte) (int, error) {
	s.unmeasured += len(p)
	if s.unmeasured > 16<<10 { // less cannot nest deeply enough
		s.unmeasured = 0
		if runtime.Callers(50*state.MaxNesting, make([]uintptr, 1)) > 0 {
			return 0, errTooDeep
		}
	}
	return s.Reader.Read(p)
}

var (
	brackets   = lazy.Regexp(`(?m)(\$\{[#!]?\w+|(?:^|[\s(])\w*)\[([^][\n'"]+)\](\+?=)?`)
	arithmetic = lazy.Regexp(`^(?:[@*]|-?\$?\w+(?: ?[-+*/%] ?\$?\w+)*)$`)
)

// maskBrackets hides what the parser takes for arithmetic, and bash does not: the key of an associative
// array, as in [gfx9*]=8 and ${a[job.image]}, and a word of an array that starts with a bracket, as in ([0]*3).
func maskBrackets(code []byte) {
	for _, at := range brackets().FindAllSubmatchIndex(code, -1) {
		before, key := strings.TrimLeft(string(code[at[2]:at[3]]), " \t\r\n("), code[at[4]:at[5]]
		switch isKey := at[6] >= 0 || strings.HasPrefix(before, "$"); {
		case isKey && !arithmetic().Match(key):
			copy(key, strings.Repeat("_", len(key)))
		case !isKey && before == "" && key[0] != ' ' && key[0] != '\t':
			code[at[3]] = '_'
		}
	}
}
