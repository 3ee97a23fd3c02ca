package shell

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/word"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// source is parsed code: a file, or a string given to eval or bash -c.
type source struct {
	name    string
	code    string
	tree    *syntax.File
	foreign bool    // it is not the script that is being checked
	cost    int     // of a script: the work of all calls so far
	crlf    []bool  // of a file with CRLF: whether each line ended so
	ends    []int   // of each line, once they are needed
	spans   []span  // of a string: where each stretch of it was written
	lists   *bool   // see listsVariables
	holes   []piece // of a string: its unknown pieces
}

type span struct {
	offset int
	pos    finding.Pos
}

// firstHole is the private-use character that stands for holes[0] in code.
const firstHole = 0xF0000

func fileSource(f textfile.File) (*source, error) {
	src := &source{name: f.Name, code: f.Unix()}
	if len(src.code) != len(f.Text) {
		for line := range strings.Lines(f.Text) {
			src.crlf = append(src.crlf, strings.HasSuffix(line, "\r\n"))
		}
	}
	return src, src.parse()
}

func stringSource(t text, name string) (*source, error) {
	src := &source{name: name}
	var code strings.Builder
	for _, p := range t {
		if p.Why != "" {
			p.S = string(rune(firstHole + len(src.holes)))
			src.holes = append(src.holes, piece{S: hole, Pos: p.Pos, Why: p.Why, Location: p.Location})
		}
		for line := range strings.Lines(p.S) {
			src.spans = append(src.spans, span{code.Len(), p.Pos})
			code.WriteString(line)
			p.Pos.Line++
		}
	}
	src.code = code.String()
	return src, src.parse()
}

func (src *source) parse() error {
	// Old scripts have Latin-1 in their comments, which the parser refuses.
	if !utf8.ValidString(src.code) {
		src.code = strings.ToValidUTF8(src.code, "?")
	}
	// The parser lets a backslash at the end of a comment join the next line, which
	// no shell does. Blanking one can uncover another.
	for range 10 {
		if err := src.parseOnce(); err != nil || !src.blankBackslashes() {
			return err
		}
	}
	return src.parseOnce()
}

func (src *source) blankBackslashes() (found bool) {
	if !strings.Contains(src.code, "\\\n") {
		return false
	}
	code := []byte(src.code)
	syntax.Walk(src.tree, func(n syntax.Node) bool {
		if comment, ok := n.(*syntax.Comment); ok && strings.HasSuffix(strings.TrimSuffix(comment.Text, "\n"), `\`) {
			start := min(int(comment.Hash.Offset()), len(code))
			if end := start + strings.IndexByte(src.code[start:], '\n'); end > start && code[end-1] == '\\' {
				code[end-1], found = ' ', true
			}
		}
		return true
	})
	src.code = string(code)
	return found
}

// subscript matches the key of an associative array that is no arithmetic, as in
// ${a[job.image]}. The parser takes every subscript for arithmetic.
var subscript = lazy.Compile(`(?m)(?:\$\{[#!]?\w+|(?:^|[\s(])\w*)\[([^][\s?'"]+)\](?:\+?=|[}:#%/+,^-])`)

func (src *source) parseOnce() error {
	parse := func(code string) (*syntax.File, error) {
		return syntax.NewParser(syntax.KeepComments(true)).Parse(shallow{strings.NewReader(code)}, src.name)
	}
	tree, err := parse(src.code)
	if err != nil && !errors.Is(err, errNesting) {
		code := []byte(src.code)
		for _, at := range subscript().FindAllStringSubmatchIndex(src.code, -1) {
			if key := src.code[at[2]:at[3]]; key != "@" && strings.ContainsAny(key, ".:/@") {
				copy(code[at[2]:], strings.Repeat("_", len(key))) // the key is read from the source
			}
		}
		tree, err = parse(string(code))
	}
	src.tree = tree
	if syntaxErr, ok := errors.AsType[syntax.ParseError](err); ok {
		return job.Errorf(src.at(syntaxErr.Pos), "%s", word.Unquoted(syntaxErr.Text))
	}
	if langErr, ok := errors.AsType[syntax.LangError](err); ok {
		return job.Errorf(src.at(langErr.Pos), "bash has no %s", langErr.Feature)
	}
	if err == nil && tooDeep(tree) {
		err = errNesting
	}
	if err != nil {
		return &job.Error{Pos: finding.Pos{File: src.name}, Err: err}
	}
	return nil
}

var errNesting = fmt.Errorf("it is nested deeper than the limit of %d levels", maxNesting)

// shallow stops a parser whose recursion, which has no limit, could exhaust the stack.
type shallow struct{ io.Reader }

func (s shallow) Read(p []byte) (int, error) {
	if runtime.Callers(50*maxNesting, make([]uintptr, 1)) > 0 {
		return 0, errNesting
	}
	return s.Reader.Read(p)
}

func tooDeep(tree *syntax.File) bool {
	depth, deep := 0, false
	syntax.Walk(tree, func(n syntax.Node) bool {
		switch {
		case n == nil:
			depth--
		case depth > 2*maxNesting: // a level is a statement and its command
			deep = true
			return false
		default:
			depth++
		}
		return true
	})
	return deep
}

func (src *source) at(p syntax.Pos) finding.Pos {
	if len(src.spans) == 0 {
		return finding.Pos{File: src.name, Line: src.line(p)}
	}
	i := sort.Search(len(src.spans), func(i int) bool { return src.spans[i].offset > int(p.Offset()) })
	return src.spans[max(i-1, 0)].pos
}

// line counts for itself past 262,143, where the parser stops.
func (src *source) line(p syntax.Pos) int {
	if p.Line() > 0 {
		return int(p.Line())
	}
	if src.ends == nil {
		end := 0
		for line := range strings.Lines(src.code) {
			end += len(line)
			src.ends = append(src.ends, end)
		}
	}
	return 1 + sort.SearchInts(src.ends, int(p.Offset())+1)
}

// literal turns code back into text, with its unknown pieces.
func (src *source) literal(s string, at syntax.Pos) text {
	t := literal(s, src.at(at))
	if len(src.holes) == 0 {
		return t
	}
	var out text
	start := 0
	for i, r := range s {
		if n := int(r) - firstHole; n >= 0 && n < len(src.holes) {
			out = append(append(out, t.Slice(start, i)...), src.holes[n])
			start = i + utf8.RuneLen(r)
		}
	}
	return append(out, t.From(start)...)
}

func (src *source) written(n syntax.Node) string {
	end := min(int(n.End().Offset()), len(src.code))
	return src.code[min(int(n.Pos().Offset()), end):end]
}

// quoted names n for a message: a command by its program, and an expansion by its
// variable. Their arguments may hold a secret.
func (src *source) quoted(n syntax.Node) string {
	if src.foreign { // whoever checks the script has not asked to see it
		return "in " + src.at(n.Pos()).String()
	}
	switch n := n.(type) {
	case *syntax.CmdSubst:
		return "$(" + programOf(n.Stmts) + ")"
	case *syntax.ProcSubst:
		return n.Op.String() + programOf(n.Stmts) + ")"
	case *syntax.ParamExp:
		if n.Param != nil {
			return "${" + n.Param.Value + word.Elision + "}"
		}
	}
	return "an expression on line " + strconv.Itoa(src.at(n.Pos()).Line)
}

// programOf returns the first program of some statements, and an elision for all else.
func programOf(list []*syntax.Stmt) string {
	if len(list) == 0 {
		return ""
	}
	switch cmd := list[0].Cmd.(type) {
	case *syntax.BinaryCmd:
		return strings.TrimSuffix(programOf([]*syntax.Stmt{cmd.X}), " "+word.Elision) + " " + word.Elision
	case *syntax.CallExpr:
		if len(cmd.Args) == 0 || cmd.Args[0].Lit() == "" || strings.ContainsFunc(cmd.Args[0].Lit(), isHole) {
			break
		}
		name := shown(cmd.Args[0].Lit())
		if len(cmd.Args) > 1 || len(list) > 1 {
			name += " " + word.Elision
		}
		return name
	}
	return word.Elision
}

func isHole(r rune) bool { return r >= firstHole }

// endsInCR reports whether bash would take a carriage return as part of n.
func (src *source) endsInCR(n syntax.Node) bool {
	end := n.End()
	return src.line(end) <= len(src.crlf) && src.crlf[src.line(end)-1] && strings.HasPrefix(src.code[min(int(end.Offset()), len(src.code)):], "\n")
}
